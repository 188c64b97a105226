"""A row as a user's program gives it: its names however they are spelled, and its cells as text or as values."""

from collections.abc import Iterable, Mapping
from typing import Any

from glyphmill.errors import GlyphmillError
from glyphmill.recipes.core_options import CORE_COLUMNS
from glyphmill.recipes.layers import all_options, find_option
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.sampling.label_rules import check_seed
from glyphmill.values import Row

_EMPTY = ("None", "nan", "<NA>", "NaT")  # as Python, NumPy and pandas hold an empty cell


def as_text(cell: Any) -> str:
    """As a file would hold it. An array, which is how pandas reads a list from Parquet, prints only some digits."""
    if getattr(cell, "ndim", 0):
        return str(cell.tolist())
    return cell if type(cell) is str else "" if (text := str(cell)) in _EMPTY and not isinstance(cell, str) else text


class CellReader:
    def __init__(self, pipeline: Pipeline, other_columns: Iterable[str]) -> None:
        self._options = column_options(pipeline)
        columns = (*CORE_COLUMNS, *other_columns, *(name for transform in pipeline for name in transform.own_columns))
        self._columns = {name: name for name in columns}
        self._columns |= {option.name: option.column for option in all_options(pipeline).values() if option.flag.column}

    def row(self, given: Mapping[str, Any]) -> Row:
        if not hasattr(given, "items"):
            raise GlyphmillError(f"A row is a dict, such as a sample's row, not a {type(given).__name__}.")
        row = {
            self._columns[find_option(name, self._columns, "There is no column")]: own for name, own in given.items()
        }
        check_seed(str(row.get("noise_seed")), "The row")
        for name, value in row.items():
            if (cell := as_text(value)) and name in self._options:
                row[name] = self._options[name].read_cell(cell, f"Column {name}")
            elif not cell and (not isinstance(value, str) or name in self._options.keys() - CORE_COLUMNS):
                row[name] = None
        return row
