"""Rows for `--table` that keep what made the failures fail, and leave the rest to be drawn anew."""

import random
from collections.abc import Collection, Iterator, Sequence
from itertools import cycle, islice
from typing import Any

from glyphmill.dataset.cells import neutral_values
from glyphmill.dataset.reading import StoredDataset
from glyphmill.dataset.stores.common import Cells
from glyphmill.options import OFF
from glyphmill.recipes import kinds
from glyphmill.recipes.design_options import held_column, level_column
from glyphmill.recipes.transform_files import Transform, load_pipeline
from glyphmill.scoring.factors import COLOURS
from glyphmill.value_types import fields
from glyphmill.values import SPAN_COLUMNS, WRITER, drawn_text

LIKE = "like_image"  # the column that names the failure
_OF_THE_TEXT = ("font_file", "font_face", "font_axes", "font_weight", "language", "styles", *SPAN_COLUMNS)
# A recipe may leave nothing to chance, so each row is also slanted and stretched a little, by so much either way.
_SLANT, _STRETCH, _MATRIX = "shear_x", "scale_x", "linear_transform"
_NUDGE = (0.02, 0.06)


class FreshRows:
    def __init__(self, dataset: StoredDataset, causes: Collection[str], keeps_all: bool) -> None:
        """`causes` are columns. With `keeps_all`, no recipe is trusted to draw the other factors as they were."""
        self._dataset, self._neutral = dataset, neutral_values(dataset)
        owners = {tuple(own.own_columns): own for own in load_pipeline()}
        plugins = [plugin for part in dataset.parts if part.manifest for plugin in part.manifest["plugins"].values()]
        effects = [columns for columns, own in owners.items() if keeps_all or _is_a_cause(own, causes)]
        effects += [own["columns"] for own in plugins if keeps_all or not set(own["columns"]).isdisjoint(causes)]
        self._effects = [own for columns in effects if (own := [name for name in columns if name in dataset.columns])]
        self._of_the_text = [
            name for name in (*_OF_THE_TEXT, "image_mode" if keeps_all else kinds.COLUMN) if name in dataset.columns
        ]
        nudged = [_SLANT, _STRETCH] + [_MATRIX] * (_MATRIX in dataset.columns)
        kept = [name for own in self._effects for name in own]
        self.columns = list(dict.fromkeys(["text", *self._of_the_text, *kept, *nudged, LIKE]))

    def like(self, failures: Sequence[Cells], count: int, chooser: random.Random) -> Iterator[dict[str, Any]]:
        """The failures take turns."""
        for failure in islice(cycle(failures), count):
            row: dict[str, Any] = {"text": drawn_text(failure), LIKE: failure["image_name"]}
            row |= {name: failure[name] for name in self._of_the_text}
            for columns in self._effects:
                row |= self._as_it_was(columns, failure)
            yield row | _nudged(failure, chooser)

    def _as_it_was(self, columns: Sequence[str], failure: Cells) -> dict[str, Any]:
        """The recipe would fill a cell that is left empty."""
        if _MATRIX in columns and failure[_MATRIX]:
            return {}
        if _SLANT not in columns and _STRETCH not in columns and not any(map(failure.get, columns)):
            return {columns[0]: OFF}
        return {name: failure[name] or self._neutral.get(name) for name in columns}


def _is_a_cause(transform: Transform, causes: Collection[str]) -> bool:
    if WRITER in causes and transform.per_writer:
        return True
    # One colour without the other could hide the text.
    if any(name in causes for name in COLOURS) and any(name in transform.own_columns for name in COLOURS):
        return True
    return any(own in causes for name in transform.names for own in (name, level_column(name), held_column(name)))


def _nudged(failure: Cells, chooser: random.Random) -> dict[str, Any]:
    slant, stretch = (chooser.choice([-1, 1]) * chooser.uniform(*_NUDGE) for _ in range(2))
    if numbers := list(map(float, fields([failure.get(_MATRIX, "")]))):
        # In each of its spellings, the second number slants and the fourth stretches.
        numbers[1], numbers[3] = round(numbers[1] + slant, 4), round(numbers[3] * (1 + stretch), 4)
        return {_MATRIX: numbers}
    return {
        _SLANT: round(float(failure.get(_SLANT) or 0) + slant, 4),
        _STRETCH: round(float(failure.get(_STRETCH) or 1) * (1 + stretch), 4),
    }
