"""What reports and scores read into a dataset's cells. report/filters.js reads them in the same way."""

import re
from collections.abc import Iterator
from operator import mul

from glyphmill.dataset.columns import is_number
from glyphmill.dataset.reading import StoredDataset
from glyphmill.dataset.stores.common import Cells
from glyphmill.recipes.transform_files import load_pipeline

ROW, LENGTH = "row", "label_length"
COLOUR = re.compile(r"\((\d+), (\d+), (\d+)\)")
GREY_WEIGHTS = (299, 587, 114)  # in thousandths
# Amounts that have no default to tell it, and that are 0 when their effect is off.
_ZERO_WHEN_OFF = re.compile(r"morph_\w+_(kernel_size|iterations)|outline_size|texture")


def label_column(dataset: StoredDataset) -> str:
    """That of the texts in logical order."""
    return "logical_text" if "logical_text" in dataset.columns else "text"


def columns_of(dataset: StoredDataset) -> list[str]:
    return list(dict.fromkeys([ROW, *dataset.columns, LENGTH]))


def numbered_rows(dataset: StoredDataset) -> Iterator[tuple[int, Cells]]:
    label = label_column(dataset)
    for number, row in enumerate(dataset.rows()):
        row.setdefault(ROW, str(number))
        row.setdefault(LENGTH, str(len(row[label])))
        yield number, row


def neutral_values(dataset: StoredDataset) -> dict[str, float]:
    """By column, the number that an empty cell stands for. An angle or the pen's width has no such number."""
    plugins = [plugin for part in dataset.parts if part.manifest for plugin in part.manifest["plugins"].values()]
    taken = {column for plugin in plugins for column in plugin.get("columns", ())}
    neutral = {}
    for option in (option for transform in load_pipeline() for option in transform.columns if option.takes_range):
        if option.default in (0, 1, option.flag.most) and not option.column.endswith("_angle"):
            neutral[option.column] = option.default
        elif _ZERO_WHEN_OFF.fullmatch(option.column):
            neutral[option.column] = 0
    return {column: value for column, value in neutral.items() if column not in taken}


def level(cell: str) -> float | None:
    """A number, or the grey level of a colour."""
    if colour := COLOUR.fullmatch(cell):
        return (sum(map(mul, map(int, colour.groups()), GREY_WEIGHTS)) + 500) // 1000
    return float(cell) if is_number(cell) else None
