"""`--like_failures`: a table of fresh rows, the recipe beside it, and the command that draws them."""

import os
import random
import shlex
from pathlib import Path

import tomlkit

from glyphmill.dataset.columns import font_spans, is_number
from glyphmill.dataset.links import check_place
from glyphmill.dataset.manifest import MANIFEST
from glyphmill.dataset.reading import StoredDataset
from glyphmill.easing import LEGIBILITY
from glyphmill.errors import GlyphmillError, counted, warn
from glyphmill.page import TEXTS
from glyphmill.scoring.fresh_recipe import plugins_of, recipe_for_a_table
from glyphmill.scoring.fresh_rows import FreshRows
from glyphmill.scoring.results import Score
from glyphmill.system.replacing import drafted
from glyphmill.text.table_files import SEPARATOR_OF_SUFFIX
from glyphmill.text.titled_tables import write_table

_NOT_OF_ONE_RECIPE = ("merged_from", "rendered_from", "table")  # keys of a manifest
_BLANK = 0.05  # the legibility under which next to nothing is left of a text


class LikeFailures:
    """It refuses at once what it could not write later."""

    def __init__(self, dataset: StoredDataset, path: Path) -> None:
        if path.suffix.lower() not in SEPARATOR_OF_SUFFIX:
            raise GlyphmillError(f"--like_failures: {path} must end in .csv or .tsv.")
        if not dataset.manifest:
            raise GlyphmillError(f"--like_failures needs a dataset with one {MANIFEST}, which holds its recipe.")
        if TEXTS in dataset.columns:
            raise GlyphmillError("--like_failures writes rows for --table, which is for images of one text, not pages.")
        self._dataset, self._manifest = dataset, dataset.manifest
        self._table, self._recipe = path, path.with_suffix(".toml")
        check_place(path, dataset.folder, "--like_failures")
        if taken := next(filter(os.path.lexists, (self._table, self._recipe)), None):
            raise GlyphmillError(f"--like_failures: {taken} exists. Delete it, or name another table.")

    def write(self, score: Score, label_column: str, count: int, seed: int) -> str | None:
        """The command that draws them, if any failure is worth learning from."""
        if not (failed := self._worth_learning(score)):
            warn(f"No image {'that shows its text ' * bool(score.failures)}failed, so {self._table} is not written.")
            return None
        chooser = random.Random(f"{self._manifest['seed']} {seed}")
        wanted = set(chooser.sample(failed, min(count, len(failed))))
        failures = [row for at, row in enumerate(self._dataset.rows()) if at in wanted]
        chooser.shuffle(failures)
        causes = {label_column}.union(*([*own.columns, *own.same_as] for own in score.factors if own.stands_out))
        has_a_recipe = self._manifest.keys().isdisjoint(_NOT_OF_ONE_RECIPE)
        is_unguarded = LEGIBILITY in self._dataset.columns  # so an effect that is drawn anew could hide the text
        fresh = FreshRows(self._dataset, causes, keeps_all=is_unguarded or not has_a_recipe)
        fonts = {name for row in failures for name in (row["font_file"], *(span.file for span in font_spans(row)))}
        recipe = {"random_seed": chooser.getrandbits(32)} | recipe_for_a_table(self._manifest, fonts, has_a_recipe)
        self._table.parent.mkdir(parents=True, exist_ok=True)
        with (
            drafted(self._table, f".{self._table.name}.{os.getpid()}.part") as table,
            drafted(self._recipe, f".{self._recipe.name}.{os.getpid()}.part") as toml,
            table.open("w", encoding="utf-8", newline="") as file,
        ):
            separator = SEPARATOR_OF_SUFFIX[self._table.suffix.lower()]
            write_table(file, fresh.columns, fresh.like(failures, count, chooser), separator)
            toml.write_bytes(tomlkit.dumps(recipe).encode(errors="backslashreplace"))
        plugins = ["--plugin", *own] if (own := plugins_of(self._manifest)) else []
        return shlex.join(["glyphmill", "--config", _typable(self._recipe), "--table", _typable(self._table), *plugins])

    def _worth_learning(self, score: Score) -> list[int]:
        """The rows of the failures. One that was drawn as asked may be blank, and its like would teach guessing."""
        failed = [failure.row for failure in score.failures]
        if LEGIBILITY not in self._dataset.columns:
            return failed
        cells = (row[LEGIBILITY] for row in self._dataset.rows())
        blank = {at for at, cell in enumerate(cells) if is_number(cell) and float(cell) < _BLANK}
        shown = [at for at in failed if at not in blank]
        if 0 < len(shown) < len(failed):
            left_out = counted(len(failed) - len(shown), "failure")
            warn(f"--like_failures leaves out {left_out} with next to no text to see: a legibility under {_BLANK}.")
        return shown


def _typable(path: Path) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)
