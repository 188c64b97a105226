"""Label columns as values, arrays and classes: numbers become numbers, and text stays exactly as it is."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.dataset.column_types import ColumnType, Narrowing
from glyphmill.dataset.reading import StoredDataset, open_dataset
from glyphmill.dataset.schema import recorded_types
from glyphmill.dataset.tables import as_cells
from glyphmill.errors import GlyphmillError, some, suggestion
from glyphmill.page import is_page
from glyphmill.recipes.core_options import CORE_INPUTS
from glyphmill.recipes.layers import find_option
from glyphmill.sampling.page_rows import page_spans
from glyphmill.values import SPAN_COLUMNS, Row, Span, Spans, all_spans

Names = str | Iterable[str]
MAX_CLASSES = 200_000
TEXT_COLUMNS = ("text", "logical_text")  # where 007 is no number


def read_labels(dataset: str | PathLike[str], columns: Names | None = None) -> list[Row]:
    """Read the label table of a stored dataset, with each value in the type of its column.

    Texts such as `NA` and `007` stay text. A colour is a tuple of three numbers, and an empty cell is None.

    Args:
        dataset: This is the dataset's folder.
        columns: These are the columns to read. Without it, all are read.

    Returns:
        A list with a dict for each image, which `pandas.DataFrame` takes.

    Example:
        >>> glyphmill.read_labels("out/codes", ["text", "rotation"])[0]
        {'text': '007', 'rotation': 10.0}
    """
    stored = open_dataset(dataset)
    cells: dict[str, list[str]] = {name: [] for name in known_names(columns, stored.columns) or stored.columns}
    for row in stored.rows():
        for name, column in cells.items():
            column.append(row[name])
    names = list(cells)
    typed_columns = [_typed(cells.pop(name), recorded_types(name, stored.parts))[1] for name in names]
    return [dict(zip(names, values, strict=True)) for values in zip(*typed_columns, strict=True)]


def as_array(cells: Sequence[Any], *declared: ColumnType | None) -> NDArray[Any]:
    """From a file's cells or a sample's values alike. Lists of numbers make a second axis.

    An empty cell is '' among texts. Elsewhere it is NaN, which also fills up the shorter lists.
    """
    kind, values = _typed(as_cells(cells), declared)
    if kind.dtype == "string":
        return np.array([value or "" for value in values], str)
    if not kind.list_of:
        return np.array(values, float if None in values else kind.dtype)
    lists = [value or () for value in values]
    length = kind.length or max(map(len, lists))
    dtype = kind.dtype if min(map(len, lists)) == length else float
    return np.array([own + (np.nan,) * (length - len(own)) for own in lists], dtype)


def _typed(cells: Sequence[str], declared: Iterable[ColumnType | None]) -> tuple[ColumnType, list[Any]]:
    kind = Narrowing(*declared).add(cells).type
    return kind, list(map(kind.values(cells).__getitem__, cells))


def find_column(typed: str, dataset: StoredDataset, flag: str, others: Iterable[str] = ()) -> str:
    known = dict.fromkeys([*others, *dataset.columns])
    return find_option(typed, known, f"{flag}: the dataset has no column")


def classes_of(dataset: StoredDataset, column: str) -> list[str]:
    """Its values, sorted as numbers if all are. One that is empty or has several lines is no class."""
    values = set()
    for row in dataset.rows():
        values.add(row[column])
        if len(values) > MAX_CLASSES:
            raise GlyphmillError(f"The column {column} makes more than {MAX_CLASSES:,} classes. Give --label_name.")
    return in_class_order((value for value in values if value.splitlines() == [value]), column)


def in_class_order(values: Iterable[str], column: str) -> list[str]:
    classes = sorted(values)
    return sorted(classes, key=float) if column not in TEXT_COLUMNS and all(map(is_number, classes)) else classes


def spans_in(row: Mapping[str, str], column: str) -> Spans | None:
    try:
        return CORE_INPUTS[column].parse([cell]) if (cell := row.get(column)) else None
    except ValueError as error:
        raise GlyphmillError(f"The {column} of {row['image_name']}: {error}.") from None


def font_spans(row: Mapping[str, str]) -> list[Span]:
    """The parts of a stored row's text that are not in its own font."""
    if is_page(row):
        return page_spans(row)
    return [span for span in all_spans(*(spans_in(row, column) for column in SPAN_COLUMNS)) if span.file]


def is_number(cell: str) -> bool:
    try:
        return math.isfinite(float(cell))
    except ValueError:
        return False


def listed(names: Names | None) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(dict.fromkeys(names))


def known_names(names: Names | None, known: Collection[str]) -> list[str]:
    for name in (wanted := listed(names)):
        if name not in known:
            hint = suggestion(str(name), known) or f" The columns are {some(list(known), 60)}."
            raise GlyphmillError(f"There is no column {name}.{hint}")
    return wanted
