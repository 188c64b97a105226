"""The columns of a dataset as ways to part its images into a few groups."""

import hashlib
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.dataset.cells import GREY_WEIGHTS, LENGTH, neutral_values
from glyphmill.dataset.columns import holds_text
from glyphmill.dataset.reading import StoredDataset
from glyphmill.dataset.stores.common import FIELDS, Cells
from glyphmill.recipes.recipe import all_options
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.scoring.evidence import Codes
from glyphmill.scoring.gathering import Floats, Gathered, anything, colour, number
from glyphmill.text.document_splits import END, START
from glyphmill.values import FONT_DESCRIPTIONS

FONT, LEVEL = "font_file", "_level"
COLOURS = TEXT_COLOUR, GROUND_COLOUR = "stroke_fill", "background_color"
_NO_FACTORS = {*FIELDS, *FONT_DESCRIPTIONS, "noise_seed", "unicode_code_point", "logical_text", "spans", START, END}
_MEASURED_ON_THE_WAY = re.compile(
    r"offset_(horizontal|vertical)|original_image_\w+|perspective_params"
    r"|(foreground|background|outline|texture)_(tone|image_(crop|original|resized)_\w+)"
)
MOST_LEVELS, _MOST_BINS = 12, 10
_HUES = ("red", "yellow", "green", "cyan", "blue", "magenta", "grey")
_LEAST_CHROMA = 32  # of a colour that has a hue


@dataclass
class Grouping:
    name: str
    columns: Sequence[str]  # that it is read from
    codes: Codes  # each image's group
    groups: list[dict[str, Any]]  # Each has a `name`; and `value`, or `low` and `high`, where those tell its cells.
    is_ordered: bool = False
    is_designed: bool = False  # by a grid or a tie
    same_as: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        used, self.codes = np.unique(self.codes, return_inverse=True)
        self.groups = [self.groups[at] for at in used.tolist()]

    def fingerprint(self) -> bytes:
        """The same for any that parts the images alike."""
        firsts = np.unique(self.codes, return_index=True)[1]
        return hashlib.sha256(firsts[self.codes].tobytes()).digest()


class Factors:
    """Add the rows, and then ask for their groupings."""

    def __init__(self, dataset: StoredDataset) -> None:
        names = [n for n in dataset.columns if n not in _NO_FACTORS and not _MEASURED_ON_THE_WAY.fullmatch(n)]
        # Of columns that repeat each other, the first is shown.
        names = sorted({*names, LENGTH}, key=lambda name: (name != "text", name != FONT, name != LENGTH, name))
        self._columns = {name: Gathered(holds_text(name)) for name in names}
        self._neutral, self._known = neutral_values(dataset), dataset.parts[0].known_columns
        options = all_options(load_pipeline())
        self._levels = {}  # the column of level numbers, by that of their values
        for name in (name.removesuffix(LEVEL) for name in names if name.endswith(LEVEL)):
            valued = FONT if name == "font" else options[name].column if name in options else name
            self._levels[valued if valued in names else name + LEVEL] = name + LEVEL

    def add(self, rows: Sequence[Cells]) -> None:
        for name, column in self._columns.items():
            column.add([row[name] for row in rows])

    def groupings(self, kept: NDArray[np.bool_]) -> Iterator[Grouping]:
        """Of the rows that are kept. They come one at a time, and those that were designed come first."""
        names = [name for name in self._columns if name in self._levels or name not in self._levels.values()]
        for name in sorted(names, key=lambda name: name not in self._levels):
            yield from self._of_column(name, kept)
        if all(name in self._columns and self._columns[name].kind is colour for name in COLOURS):
            text, ground = (_greys(self._columns[name].amounts()[kept]) for name in COLOURS)
            yield _binned(f"{TEXT_COLOUR} less {GROUND_COLOUR} (grey)", COLOURS, text - ground, "(empty)")

    def by_value(self, name: str, kept: NDArray[np.bool_]) -> Grouping | None:
        """A group for each value. None if there is no such column, or its values are too many to have been kept."""
        if (column := self._columns.get(name)) is None or column.cells is None:
            return None
        codes, cells = column.codes()[kept], list(column.cells)
        if column.kind is number:  # 7 and 7.0 are one.
            values, codes = np.unique(column.amounts()[kept], return_inverse=True)
            cells = ["" if math.isnan(value) else f"{value:.15g}" for value in values.tolist()]
            ranks = np.nan_to_num(values, nan=self._neutral.get(name, -math.inf))
        elif name in self._levels:
            ranks = np.full(len(cells), math.inf)
            np.fmin.at(ranks, codes, self._columns[self._levels[name]].amounts()[kept])
        else:
            ranks = np.array(cells, object)
        order = np.argsort(ranks, kind="stable")
        groups = [{"name": cells[at] or self._empty(name), "value": cells[at]} for at in order.tolist()]
        is_ordered = column.kind is number and name != "writer"
        return Grouping(name, [name], np.argsort(order)[codes], groups, is_ordered, name in self._levels)

    def _of_column(self, name: str, kept: NDArray[np.bool_]) -> Iterator[Grouping]:
        column, plain, most = self._columns[name], self.by_value(name, kept), MOST_LEVELS
        if name in self._levels:
            most = max(most, len(self._columns[self._levels[name]].cells or ()))
        amounts, empty = column.amounts()[kept], self._empty(name)
        # Values that hardly recur, as lines of text do, are no groups.
        if column.kind is anything or name == "writer":
            most = len(amounts) if name == FONT else max(most, np.count_nonzero(~np.isnan(amounts)) // 2)
        if plain and len(plain.groups) <= most:
            yield plain
        elif column.kind is number and name != "writer":
            yield _binned(name, [name], amounts, empty, is_the_cell=True)
        elif column.kind is colour:
            yield _binned(f"{name} (grey)", [name], _greys(amounts), empty, is_the_cell=True)
            yield _by_hue(name, amounts, empty)
        else:
            yield Grouping(name, [name], ~np.isnan(amounts), [{"name": empty, "value": ""}, {"name": "(any)"}])

    def _empty(self, name: str) -> str:
        return "(off)" if name in self._known else "(empty)"


def _binned(name: str, columns: Sequence[str], amounts: Floats, empty: str, is_the_cell: bool = False) -> Grouping:
    """Into groups of about equal size, after that of the empty cells."""
    filled = np.sort(amounts[~np.isnan(amounts)])
    bins = min(max(round(math.sqrt(len(filled) / 5)), 2), _MOST_BINS)
    cuts = filled[np.arange(1, bins) * len(filled) // bins] if len(filled) else filled
    common = cuts[1:][cuts[1:] == cuts[:-1]]  # Such a value gets a bin to itself.
    places = [[0], np.searchsorted(filled, cuts), np.searchsorted(filled, common, "right"), [len(filled)]]
    ends = np.unique(np.concatenate(places))
    lows, highs = filled[ends[:-1]].tolist(), filled[ends[1:] - 1].tolist()
    digits = next(n for n in count(3) if len({_spelled(low, n) for low in lows}) == len(lows))
    groups: list[dict[str, Any]] = [{"name": empty} | ({"value": ""} if is_the_cell else {})]
    for low, high in zip(lows, highs, strict=True):
        spelled = " to ".join(dict.fromkeys([_spelled(low, digits), _spelled(high, digits)]))
        groups.append({"name": spelled} | ({"low": low, "high": high} if is_the_cell else {}))
    return Grouping(
        name, columns, np.where(np.isnan(amounts), 0, np.searchsorted(lows, amounts, "right")), groups, True
    )


def _spelled(amount: float, digits: int) -> str:
    return np.format_float_positional(amount, None if amount.is_integer() else digits, fractional=False, trim="-")


def _channels(colours: Floats) -> Floats:
    return colours[:, None] // [1 << 16, 1 << 8, 1] % 256


def _greys(colours: Floats) -> Floats:
    return (_channels(colours) @ GREY_WEIGHTS + 500) // 1000


def _by_hue(name: str, colours: Floats, empty: str) -> Grouping:
    red, green, blue = (channels := _channels(np.nan_to_num(colours))).T
    turns = np.arctan2(math.sqrt(3) * (green - blue), 2 * red - green - blue) / math.tau
    hues = np.where(np.ptp(channels, axis=1) < _LEAST_CHROMA, 6, np.round(6 * turns) % 6).astype(np.intp)
    groups = [{"name": own} for own in (*_HUES, empty)]
    return Grouping(f"{name} (hue)", [name], np.where(np.isnan(colours), len(_HUES), hues), groups)
