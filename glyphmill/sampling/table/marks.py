"""The column `eased` of a table's rows: it names the cells that do not hold what the table gave, and no others."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from glyphmill.easing import EASED, with_names
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.sampling.label_rules import LABEL_COLUMNS
from glyphmill.sampling.table.columns import Column, Mask, Positions
from glyphmill.sampling.table.given import GivenTable
from glyphmill.values import Row


class Marks:
    def __init__(self, table: GivenTable, pipeline: Pipeline, has_another_text: Mask) -> None:
        self._table, self._has_another_text, options = table, has_another_text, all_options(pipeline)
        drawn_by = (column_options(pipeline).keys() | table.flags.keys()) - (LABEL_COLUMNS - {"font_weight"})
        self._compared = table.cells.keys() & drawn_by - table.only_flags
        # A flag that is no column cannot be compared, so the marks on the columns that it fills are believed.
        self._filled_by: dict[str, list[Column]] = defaultdict(list)
        for flag in table.only_flags:
            for own in pipeline:
                if any(option.name in (flag, *options[flag].flag.beats) for option in own.flags):
                    for name in own.own_columns:
                        self._filled_by[name].append(table.flags[flag])

    def put(self, rows: Sequence[Row], places: Positions) -> None:
        """`places` are their rows in the table."""
        changed = [(at, "text") for at in np.flatnonzero(self._has_another_text[places]).tolist()]
        for name in self._compared:
            if (given := self._table.column(name, places)) != (found := [row.get(name) for row in rows]):
                changed += [(at, name) for at, is_other in enumerate(map(_is_other, given, found)) if is_other]
        for at, row in enumerate(rows):
            for name in (row.get(EASED) or "").split():
                changed += [(at, name) for flag in self._filled_by.get(name, ()) if flag.cell(places[at]) is not None]
            row[EASED] = (self._table.eased[places[at]] or None) if self._table.eased else None
        for at, name in changed:
            rows[at][EASED] = with_names(rows[at][EASED], [name])


def _is_other(given: Any, found: Any) -> bool:
    """No word is eased, but one may be respelled, as a colour is."""
    return given not in (None, found) and (found is None or type(given) is not str)
