"""Which columns of a dataset are factors, and how each is grouped."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from glyphmill.dataset.cells import LENGTH, neutral_values
from glyphmill.dataset.column_types import TEXT
from glyphmill.dataset.reading import StoredDataset
from glyphmill.dataset.schema import recorded_types
from glyphmill.dataset.stores.common import FIELDS, Cells
from glyphmill.distribution_syntax import spelled_level
from glyphmill.easing import EASED
from glyphmill.page import BLOCKS, TEXTS
from glyphmill.recipes import kinds
from glyphmill.recipes.design_options import GROUP
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.scoring.design import FONT, Designed, designed_factors
from glyphmill.scoring.evidence import Codes
from glyphmill.scoring.gathering import Gathered, anything, colour, number
from glyphmill.scoring.groupings import MOST_LEVELS, Grouping, binned, by_hue, greys, spelled_apart
from glyphmill.text.document_splits import END, START
from glyphmill.values import BOOKKEEPING, FONT_DESCRIPTIONS, WRITER

COLOURS = TEXT_COLOUR, GROUND_COLOUR = "stroke_fill", "background_color"
_NO_FACTORS = {*FIELDS, *FONT_DESCRIPTIONS, "noise_seed", "unicode_code_point", "logical_text", "spans", START, END}
_NO_FACTORS |= {TEXTS, BLOCKS}
Kept = NDArray[np.bool_]  # of the rows that were added


class Factors:
    """Add the rows, and then ask for their groupings."""

    def __init__(self, dataset: StoredDataset) -> None:
        # Of columns that repeat each other, the first in this order is shown.
        order = dict.fromkeys(
            ["text", WRITER, FONT, kinds.COLUMN, LENGTH, *column_options(load_pipeline()), *dataset.columns]
        )
        names = (name for name in order if name == LENGTH or name in dataset.columns)
        self._columns = {
            name: Gathered(TEXT in recorded_types(name, dataset.parts) or name == WRITER)
            for name in names
            if name not in _NO_FACTORS and not re.fullmatch(BOOKKEEPING, name)
        }
        self._neutral, self._known = neutral_values(dataset), dataset.parts[0].known_columns
        self._measured = {n for part in dataset.parts if part.manifest for n in part.manifest["measured_columns"]}
        self._designed = designed_factors(dataset)

    def add(self, rows: Sequence[Cells]) -> None:
        for name, column in self._columns.items():
            column.add([row[name] for row in rows])

    def groupings(self, kept: Kept) -> Iterator[Grouping]:
        designed = [replace(own, is_designed=True) for f in self._designed if (own := self._by_level(f, kept))]
        yield from designed
        taken = {GROUP, *(own.levels for own in self._designed), *(own.columns[0] for own in designed)}
        for name in (name for name in self._columns if name not in taken):
            for own in self._of_column(name, kept):
                own.is_measured = name in self._measured or name == EASED
                yield own
        if all(name in self._columns and self._columns[name].kind is colour for name in COLOURS):
            text, ground = (greys(self._columns[name].amounts()[kept]) for name in COLOURS)
            yield binned(f"{TEXT_COLOUR} less {GROUND_COLOUR} (grey)", COLOURS, text - ground, "(empty)")

    def by_factor(self, name: str, kept: Kept) -> Grouping | None:
        """One of a grid or a tie: by its levels, or by its values where the levels are too many or do not tell."""
        factor = next((own for own in self._designed if own.name == name), None)
        return factor and (self._by_level(factor, kept) or self.by_value(factor.values, kept))

    def siblings(self, kept: Kept) -> Codes | None:
        """The same code for images that differ only in a grid's factors."""
        column = self._columns.get(GROUP)
        return np.unique(column.amounts()[kept], return_inverse=True, equal_nan=False)[1] if column else None

    def by_value(self, name: str, kept: Kept) -> Grouping | None:
        """A group for each value. None if there is no such column, or its values are too many to have been kept."""
        if (column := self._columns.get(name)) is None or column.cells is None:
            return None
        if column.kind is not number:
            groups = [{"name": cell or self._empty(name), "value": cell} for cell in column.cells]
            grouping = Grouping(name, [name], column.codes()[kept], groups)
            return grouping.sorted_by(np.array([own["name"] for own in grouping.groups], object))
        values, codes = np.unique(column.amounts()[kept], return_inverse=True)  # 7 and 7.0 are one, and NaN is last.
        filled = values[~np.isnan(values)].tolist()
        groups = [{"name": own, "value": str(value)} for own, value in zip(spelled_apart(filled), filled, strict=True)]
        grouping = Grouping(name, [name], codes, [*groups, {"name": self._empty(name), "value": ""}], is_ordered=True)
        return grouping.sorted_by(np.nan_to_num(values, nan=self._neutral.get(name, -math.inf)))

    def _by_level(self, factor: Designed, kept: Kept) -> Grouping | None:
        levels, values = self.by_value(factor.levels, kept), self.by_value(factor.values, kept)
        if not (levels and levels.is_ordered):
            return None
        if values and values.fingerprint() == levels.fingerprint():
            return values if values.is_ordered else values.sorted_by(levels.codes[values.firsts])
        if not factor.asked:  # In a merged dataset, one level number may stand for several values.
            return None if factor.values in self._columns else levels
        # No one column holds its values, or some of them were eased.
        numbers = [level for level in factor.asked if type(level) in (int, float)]
        brief = dict(zip(numbers, spelled_apart(numbers), strict=True)) | {None: "(off)"}
        named = {str(at): brief.get(level) or spelled_level(level) for at, level in enumerate(factor.asked)}
        groups = [own | {"name": named.get(own["name"], own["name"])} for own in levels.groups]
        return replace(levels, name=factor.name, groups=groups)

    def _of_column(self, name: str, kept: Kept) -> Iterator[Grouping]:
        column, plain, most = self._columns[name], self.by_value(name, kept), MOST_LEVELS
        amounts, empty = column.amounts()[kept], self._empty(name)
        if column.kind is anything:  # Values that hardly recur, as lines of text do, are no groups.
            most = len(amounts) if name == FONT else max(most, int((~np.isnan(amounts)).sum()) // 2)
        if plain and len(plain.groups) <= most:
            yield plain
        elif column.kind is number:
            yield binned(name, [name], amounts, empty, self._neutral.get(name, -math.inf))
        elif column.kind is colour:
            yield binned(f"{name} (grey)", [name], greys(amounts), empty)
            yield by_hue(name, amounts, empty)
        else:
            yield Grouping(name, [name], ~np.isnan(amounts), [{"name": empty, "value": ""}, {"name": "(any)"}])

    def _empty(self, name: str) -> str:
        return "(off)" if name in self._known else "(empty)"
