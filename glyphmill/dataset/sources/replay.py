"""A stored dataset as a source of samples."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from itertools import groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from glyphmill.data_generator import Generator
from glyphmill.dataset import manifest as manifests
from glyphmill.dataset.column_types import ColumnType
from glyphmill.dataset.moved_files import check_transforms, is_found, renamed_columns, renamed_in
from glyphmill.dataset.reading import whole_parts
from glyphmill.dataset.safe_manifest import PLACES, safe_value
from glyphmill.dataset.schema import types_of_plugins, types_of_rows
from glyphmill.dataset.sources.stored_fonts import StoredFonts, replaces_fonts
from glyphmill.dataset.sources.stored_photos import StoredFolder, StoredPhotos
from glyphmill.dataset.sources.stored_table import StoredRow, StoredTable
from glyphmill.dataset.sources.true_rows import TrueRows
from glyphmill.dataset.stores.common import Cells
from glyphmill.dataset.write.job import BLOCK_ROWS, block_size
from glyphmill.drawing.sample import Sample
from glyphmill.drawing.standards import LEAST_EM_OF_STORED, Standards
from glyphmill.errors import GlyphmillError, warn
from glyphmill.page import is_page, page_of
from glyphmill.randomness import Draws, progress
from glyphmill.recipes.core_options import CORE_OPTIONS, MOVED_FILES
from glyphmill.recipes.design_options import GROUP
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.output_options import FILES, WRITING
from glyphmill.recipes.recipe import Recipe, column_options
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.rows import Rows
from glyphmill.sampling.alternatives import Trials
from glyphmill.sampling.changes import Changes
from glyphmill.sampling.classes import classes_of_a_run
from glyphmill.sampling.design.edited_levels import EditedLevels
from glyphmill.sampling.page_rows import as_a_slip, page_spans
from glyphmill.sampling.sampler import run_key, writers_key
from glyphmill.system.workers import in_order, usable_cores
from glyphmill.values import PHOTO_COLUMN, SPAN_COLUMNS, Row, drawn_text, whole_cell
from glyphmill.version import __version__

RENDER_OPTIONS = {option.name: option for option in WRITING} | {
    "format": replace(CORE_OPTIONS["format"], help="Store the images in this format, instead of the dataset's."),
    "extension": replace(CORE_OPTIONS["extension"], default=None, help="Save the images as this type of file."),
    **{option.name: option for option in FILES if option.name.startswith(("output_", "box_"))},
    **{option.name: option for option in MOVED_FILES},
    "font_verdicts": replace(CORE_OPTIONS["font_verdicts"], help="Accept or reject fonts as this file says."),
}
Block = Sequence[StoredRow]
T = TypeVar("T")


class Replay:
    _has_warned = False

    def __init__(
        self, dataset: Path, changes: Mapping[str, Any], options: Mapping[str, Any], as_new: bool = False
    ) -> None:
        """`options` are those of RENDER_OPTIONS. Rows that are to be written `as_new` must meet today's rules."""
        parts = whole_parts(dataset)
        stored = parts[0].manifest
        if stored is None or not (parts[0].folder == dataset.absolute() or parts[0].arrangement.shards):
            raise GlyphmillError(f"{dataset} is not a glyphmill dataset: it has no {manifests.MANIFEST}.")
        self._stored, self._key = stored, run_key(stored["seed"], stored["texts_sha256"])
        pipeline = load_pipeline([Path(path) for path in options.get("plugin") or ()])
        check_transforms(files := stored["plugins"] | stored.get("transforms", {}), pipeline, stored[PLACES])
        renamed = renamed_columns(files, pipeline)
        self._changes = Changes(changes, renamed_in(stored["recipe"], renamed), pipeline)
        self.stored_extension: str = self._changes.recipe.get("extension", CORE_OPTIONS["extension"].default)
        self.recipe = Recipe(self._changes.recipe, pipeline)
        self._settle_recipe(
            {"format": parts[0].arrangement.format} | {n: v for n, v in options.items() if v is not None}
        )
        self.table = StoredTable(dataset, parts, pipeline, renamed)
        self._levels = EditedLevels(self.recipe, {})
        self.other_makers = manifests.other_makers(stored)

        texts, classes, fonts, photos = self._survey()
        self._fonts = StoredFonts(stored, fonts, options.get("font_dir") or (), self._changes, texts)
        self._photos = StoredPhotos(stored, photos, options.get("image_dir") or ())
        is_older = as_new and manifests.versions(stored) != {__version__}
        self._rules = TrueRows(self.table, stored, self._fonts, self._changes, pipeline, is_older)
        self._left_out = self._rules.left_out() if as_new else set()
        self.count, self._trials = self._count_and_trials()
        is_new = bool(is_older or self._changes or self.table.has_edits)
        self.generator = Generator(
            pipeline, self._fonts.files, self._photos, Standards(classes, LEAST_EM_OF_STORED, is_new)
        )
        self._for_kept_shapes = self.generator.with_standards(classes="")
        self._choosers = [*self._changes.choosers(self._photos), self._fonts.choose] if self._changes else []
        self._trial_rows()
        if self.table.has_edits or self._changes.may_mislabel:  # Every row is checked before anything is written.
            for _, block in self.blocks(0, BLOCK_ROWS):
                self.rows(block)

    def _settle_recipe(self, options: Mapping[str, Any]) -> None:
        """Only the user's options say where to read and write. The dataset's own files are known by their hashes."""
        values = self.recipe.values
        for option in (option for transform in self.recipe.transforms for option in transform.flags):
            if option.is_folder and option.name in values.keys() - self._changes.flags.keys():
                values[option.name] = StoredFolder(values[option.name])
                values[option.name].option = option.name
        values.pop("font_verdicts", None)
        for file in filter(is_found, manifests.assets(self._stored, "verdicts").values()):
            values["font_verdicts"] = str(file.path)
        taken = (*(option.name for option in FILES), "format", "output_dir", "font_verdicts")
        values |= {name: options[name] for name in taken if name in options}
        values.setdefault("extension", self.stored_extension)

    def manifest(self) -> manifests.Manifest:
        stored, options = self._stored, all_options(self.recipe.transforms)
        made = manifests.describe(self.recipe, stored["seed"], self.count, stored["texts_sha256"], self.generator)
        for folder in (value for value in self.recipe.values.values() if isinstance(value, StoredFolder)):
            for name in made["photos"].keys() & self._photos.listed_for(folder.option):
                made["photos"][name]["options"] = sorted({*made["photos"][name]["options"], folder.option})
        given = self._changes.flags | self._changes.columns
        changes = {name: str(value and safe_value(value, options.get(name))) for name, value in given.items()}
        return made | {"rendered_from": {"labels_sha256": self.table.sha256, "set": changes}}

    def own_types(self) -> dict[str, ColumnType | None]:
        """The columns that are copied keep their types."""
        table, plugins = self.table, types_of_plugins(self.recipe.transforms)
        remade = {"", *column_options(self.recipe.transforms), *self._stored["measured_columns"]}
        copied = [name for name in table.header if name not in remade]
        return {**plugins, **types_of_rows(map(table.cells, table), copied, table.parts)}

    def trials(self) -> list[Sample]:
        trials = self.generator.sketcher().samples(self._trial_rows())
        if not self._changes:  # Measured columns that no row happened to fill stay in the table.
            for name in self._stored["measured_columns"]:
                trials[0].measured.setdefault(name, trials[0].row.setdefault(name, None))
        return trials

    def samples(self, block: Block) -> list[Sample]:
        """A character whose shape nobody has changed has been told from the classes of its own run already."""
        samples = []
        for is_edited, alike in groupby(block, attrgetter("is_edited")):
            generator = self.generator if is_edited or self._changes.reshapes else self._for_kept_shapes
            samples += generator.samples(self._rows_of(list(alike)))
        return samples

    def each_block(self, work: Callable[[Block], T], nb_processes: int | None) -> AbstractContextManager[Iterator[T]]:
        """For drawing every row in workers without writing any."""
        size = block_size(self.trials(), self.recipe.values)
        workers = min(nb_processes or usable_cores(), -(-self.count // size))
        return closing(in_order(work, (block for _, block in self.blocks(0, size)), workers))

    def blocks(self, start: int, size: int, stop: int | None = None) -> Iterator[tuple[int, Block]]:
        stop = self.count if stop is None else stop
        rows = islice(self._kept(), start, stop)
        for first in range(start, stop, size):
            yield first, list(islice(rows, size))

    def rows(self, block: Block) -> list[Row]:
        return [row for _, alike in groupby(block, attrgetter("is_edited")) for row in self._rows_of(list(alike))]

    def _rows_of(self, alike: Block) -> list[Row]:
        """All of them have been edited, or none. A row that nobody has touched is drawn as it is."""
        rows, is_edited = list(map(self._rules.before_changes, alike, self.table.values(alike))), alike[0].is_edited
        if not (is_edited or self._changes):
            return rows
        rows = list(map(self._levels.checked, rows)) if is_edited else rows
        numbers = np.array(list(map(self.table.number, alike)))
        # The cells of a grid go on sharing all but its factors.
        indices = _numbers_in(rows, GROUP, numbers)
        draws = Draws(self._key, indices, progress(numbers, max(self._stored["count"], 1)))
        return self._built(rows, self._rules.still_to_check(rows[0]) if is_edited else (), draws)

    def _kept(self) -> Iterator[StoredRow]:
        return (row for row in self.table if row.position not in self._left_out)

    def _trial_rows(self) -> list[Row]:
        first, *others = [self.rows([row])[0] for row in self._trials]
        rows = [first, *map(as_a_slip, others)]
        if self._changes.flags:
            trials = self._changes.trials(self._key)
            rows += self._built([as_a_slip(first)] * len(trials), (), trials)
        return rows

    def _built(self, rows: list[Row], edited: Iterable[str], draws: Draws) -> list[Row]:
        writers = draws
        if "writer" in rows[0] and not isinstance(draws, Trials):
            writers = draws.anew(writers_key(self._key), _numbers_in(rows, "writer", ~draws.indices))
        given = Rows.given(rows, edited, draws, writers)
        built = self._rules.builder.build(given, self._choosers, self._warn_once)
        return [self._changes.in_every_text(row, given.chosen) if is_page(row) else row for row in built]

    def _warn_once(self, doubt: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            warn(doubt)

    def _survey(self) -> tuple[set[str], str, set[str], set[str]]:
        """Gather the texts for new fonts, the classes if all are characters, the fonts and the photos."""
        texts, fonts, photos, has_words = set[str](), set[str](), set[str](), False
        options, text_sets = column_options(self.recipe.transforms), set[str | None]()
        photo_columns = [name for name in self.table.header if name.endswith(PHOTO_COLUMN) and name in options]
        for stored in self.table:
            row = self.table.cells(stored)
            fonts.add(row["font_file"])
            text_sets.add(row.get("text_set"))
            has_words = has_words or len(drawn_text(row)) > 1 or is_page(row)
            if is_page(row):
                self._survey_page(row, self.table.where(stored.position), texts, fonts, photos)
            elif not has_words or replaces_fonts(self._changes):
                texts.add(drawn_text(row))
            for column in filter(row.get, SPAN_COLUMNS):
                spans = options[column].read_cell(row[column], f"{self.table.where(stored.position)}, {column}")
                fonts.update(span.file for span in spans if span.file)
            photos.update(filter(None, map(row.get, photo_columns)))
        if not fonts:
            raise GlyphmillError(f"{self.table.path} has no rows.")
        for kind, names in (("fonts", fonts), ("photos", photos)):
            if unknown := sorted(names - self._stored[kind].keys()):
                raise GlyphmillError(f"{self.table.path} names {unknown[0]}, which is not among the manifest's {kind}.")
        return texts, "" if has_words else classes_of_a_run(texts, text_sets), fonts, photos

    def _survey_page(self, row: Cells, where: str, texts: set[str], fonts: set[str], photos: set[str]) -> None:
        self._changes.check_for_pages()
        try:
            page = page_of(row)
            fonts.update(span.file for span in page_spans(row | page.cells))
        except GlyphmillError as error:
            raise GlyphmillError(f"{where}: {error}") from None
        if self._changes.may_choose_spans:
            texts.update(own.text for own in page.texts)
        photos.update(page.photos)

    def _count_and_trials(self) -> tuple[int, list[StoredRow]]:
        """The first row to fill a column is tried before anything is written."""
        count, trials, unfilled = 0, list[StoredRow](), set(range(len(self.table.header)))
        for row in self._kept():
            count += 1
            if new := [at for at in unfilled if row.cells[at]]:
                unfilled.difference_update(new)
                trials.append(row)
        return count, trials


def _numbers_in(rows: Sequence[Row], column: str, otherwise: NDArray[np.int64]) -> NDArray[np.int64]:
    """In a merged dataset, a row may have none."""
    numbers = (whole_cell(str(row.get(column) or "")) for row in rows)
    return np.array([other if number is None else number for number, other in zip(numbers, otherwise, strict=True)])
