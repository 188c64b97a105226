"""The rows that `--where` chooses."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from glyphmill.dataset.cells import columns_of, level, neutral_values, numbered_rows
from glyphmill.dataset.columns import TEXT_COLUMNS, find_column, is_number
from glyphmill.dataset.reading import StoredDataset
from glyphmill.dataset.stores.common import Cells
from glyphmill.errors import GlyphmillError

_CONDITION = re.compile(r"\s*([^=!<>≤≥~]+?)(\s*)(==|!=|<=|>=|[=<>≤≥~])\2?(.*)", re.DOTALL)
_ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge, "≤": operator.le, "≥": operator.ge}
Test = Callable[[str], bool]


class Subset:
    """A row must meet every condition, except that one of several `=` on a column will do."""

    def __init__(self, dataset: StoredDataset, conditions: Sequence[str]) -> None:
        self._dataset, neutral = dataset, neutral_values(dataset)
        self._tests: dict[tuple[str, int | None], list[Test]] = {}
        for at, condition in enumerate(conditions):
            if not (parts := _CONDITION.fullmatch(condition)):
                raise GlyphmillError(
                    f"--where: {condition!r} is not a condition such as text=7, 'rotation<5' or font_file~noto. "
                    "In a shell, < and > need quotes."
                )
            column, sign = find_column(parts[1], dataset, "--where", columns_of(dataset)), parts[3].replace("==", "=")
            test = _test(column, sign, parts[4], neutral.get(column))
            self._tests.setdefault((column, None if sign == "=" else at), []).append(test)

    def __contains__(self, row: Cells) -> bool:
        return all(any(test(row[column]) for test in tests) for (column, _), tests in self._tests.items())

    def __iter__(self) -> Iterator[tuple[int, Cells]]:
        return ((number, row) for number, row in numbered_rows(self._dataset) if row in self)


def _test(column: str, sign: str, value: str, neutral: float | None) -> Test:
    if sign == "~":
        return lambda cell: _caseless(value) in _caseless(cell)
    if sign == "!=":
        equal = _test(column, "=", value, neutral)
        return lambda cell: not equal(cell)
    is_text = column in TEXT_COLUMNS
    if not is_number(value) and (sign != "=" or (neutral is not None and value)):
        hint = f" Write decimals with a point: {value.replace(',', '.')}." * is_number(value.replace(",", ".", 1))
        raise GlyphmillError(f"--where: {column}{sign} takes a number, not {value!r}.{hint}")
    if sign == "=" and (is_text or not is_number(value)):
        return partial(operator.eq, value)
    holds, wanted = _ORDERS.get(sign, operator.eq), float(value)
    return lambda cell: (number := level(cell) if cell else neutral) is not None and holds(number, wanted)


def _caseless(text: str) -> str:
    return unicodedata.normalize("NFC", text.upper())
