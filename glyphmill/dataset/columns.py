"""Label columns: finding one that the user names, and reading classes, fonts and numbers from them."""

import math
from collections.abc import Iterable, Mapping

from glyphmill.dataset.reading import StoredDataset
from glyphmill.errors import GlyphmillError
from glyphmill.recipes.recipe import find_option
from glyphmill.values import FallbackFonts, fallback_fonts

MAX_CLASSES = 200_000
TEXT_COLUMNS = ("text", "logical_text")  # where 007 is no number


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
    classes = sorted(value for value in values if value.splitlines() == [value])
    return sorted(classes, key=float) if column not in TEXT_COLUMNS and all(map(is_number, classes)) else classes


def fallback_spans(row: Mapping[str, str]) -> FallbackFonts:
    try:
        return fallback_fonts([cell]) if (cell := row.get("fallback_fonts")) else FallbackFonts()
    except ValueError as error:
        raise GlyphmillError(f"The fallback_fonts of {row['image_name']}: {error}.") from None


def is_number(cell: str) -> bool:
    try:
        return math.isfinite(float(cell))
    except ValueError:
        return False
