"""A source of samples, made ready to be written: workers draw blocks and save their files, and rows follow in order."""

import copy
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from glyphmill.dataset import tables
from glyphmill.dataset.arrangement import choose_arrangement, file_endings
from glyphmill.dataset.column_types import ColumnType, names_of
from glyphmill.dataset.encoding import ENCODERS
from glyphmill.dataset.manifest import Manifest, with_arrangement
from glyphmill.dataset.schema import types_of_run
from glyphmill.dataset.stores.formats import check_installed
from glyphmill.dataset.stores.parquet_store import ParquetStore
from glyphmill.dataset.write.appending import Block, Progress, Saver, Tally, Written, append_blocks
from glyphmill.distributions import bounds
from glyphmill.drawing.sample import Sample, boxes_of
from glyphmill.easing import EASED
from glyphmill.recipes.output_options import BOX_LEVELS
from glyphmill.system.workers import in_order

# A block is large enough to share out the cost of sampling, and small enough that Ctrl-C is quick.
_BLOCK_PIXELS, BLOCK_ROWS = 2**22, 512

# Given a block, its samples and their encoded images: for each that differs from an earlier one, the cause.
Compare = Callable[[Any, Sequence[Sample], Sequence[bytes]], Iterable[str]]


class Source(Protocol):
    """Samples of a recipe, or of the rows of a stored dataset."""

    count: int

    def manifest(self) -> Manifest: ...

    def own_types(self) -> Mapping[str, ColumnType | None]:
        """Of the columns that the user brings, in a table, a design or the options of plug-ins."""

    def trials(self) -> list[Sample]:
        """Drawn before anything is written. Between them they have every column."""

    def blocks(self, start: int, size: int, stop: int | None = None) -> Iterator[tuple[int, Any]]:
        """The first index of each block from `start` on, and what `samples` needs to draw the block."""

    def samples(self, block: Any, /) -> list[Sample]: ...


class Job:
    def __init__(self, source: Source, name: str, options: Mapping[str, Any], compare: Compare | None = None) -> None:
        check_installed(format := options.get("format", "folder"))
        trials = source.trials()
        ENCODERS["image_name"](trials[:1], options["extension"])
        files = file_endings(options)
        self.source, self.options, self.block_size = source, options, block_size(trials, options)
        self._compare = compare
        columns = tables.ordered([*files, *(column for trial in trials for column in trial.row)])
        if format == "parquet":
            ParquetStore.check_columns(columns, bool(options.get("output_boxes")))
        self.arrangement = choose_arrangement(format, source.count * len(files), self.block_size)
        measured = sorted({column for trial in trials for column in trial.measured})
        types = names_of(types_of_run(columns, [trial.row for trial in trials], source.own_types()))
        self._manifest = {"name": name} | source.manifest()
        self._manifest |= {"columns": columns, "measured_columns": measured, "column_types": types}

    @property
    def manifest(self) -> Manifest:
        return with_arrangement(self._manifest, self.arrangement)

    def arranged(self, **changes: Any) -> "Job":
        other = copy.copy(self)
        other.arrangement = self.arrangement._replace(**changes)
        return other

    def write(self, folder: Path, resume: bool, workers: int, progress: Progress | None) -> Written:
        def blocks(saver: Saver, left: range) -> Generator[tuple[Block, Tally], None, None]:
            tasks = self.source.blocks(left.start, self.block_size, left.stop)
            return in_order(partial(self._draw, saver), tasks, min(workers, -(-len(left) // self.block_size)))

        return append_blocks(blocks, folder, self.manifest, self.options, resume, progress)

    def _draw(self, saver: Saver, block: tuple[int, Any]) -> tuple[Block, Tally]:
        samples, tally = self.source.samples(block[1]), Tally()
        rows = [sample.row for sample in samples]
        files = {column: ENCODERS[column](samples, self.options["extension"]) for column in saver.endings}
        levels = self.options.get("box_levels") or BOX_LEVELS
        boxes = boxes_of(samples, levels) if self.options.get("output_boxes") else []
        tally.images, tally.fonts = len(rows), {row["font_file"] for row in rows}
        tally.redrawn = sum(sample.redrawn for sample in samples)
        tally.eased.update(name for sample in samples if sample.eased for name in set(sample.eased))
        tally.marked.update(cell for row in rows if (cell := row.get(EASED)))
        if self._compare:
            tally.differing.update(self._compare(block[1], samples, files["image_name"]))
        return saver.save(block[0], rows, files, boxes), tally


def block_size(trials: Sequence[Sample], options: Mapping[str, Any]) -> int:
    """In rows, by the largest image that the trials lead one to expect."""
    _, tallest = bounds(options.get("size", 0))
    pixels = max(trial.area * max(tallest / trial.row["image_height_resolution"], 1) ** 2 for trial in trials)
    return int(min(max(1, _BLOCK_PIXELS // pixels), BLOCK_ROWS))
