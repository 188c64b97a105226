"""A checksum of a row that survives a spreadsheet, which respells numbers and rounds away their last digits.

The exact cells together add their CRC-32. Each other cell adds its own or, if it is a number, its value in millionths
or less. So rounding moves the sum by a unit or two, and any other change moves it far. Stored datasets hold these sums,
so the terms may never change.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import repeat
from typing import Any

import numpy as np
from deflate import crc32
from numpy.typing import NDArray

# Here 007 is not 7, and every digit of a seed counts. The same goes for the columns that end in _name.
_EXACT = frozenset({"text", "logical_text", "text_set", "alphabet", "font_file", "noise_seed"})
_WORD, _UNITS, _LARGEST = 2**32, 2**20, 1e9
_TRUTHS = {"true": "True", "false": "False"}


def row_sums(
    columns: Mapping[str, Sequence[str]], count: int, values: Mapping[str, Sequence[Any]] | None = None
) -> NDArray[np.int64]:
    """A column has a cell for each row, or one that all share. The `values` that they spell spare parsing them."""
    exact = [
        cells if len(cells) == count else [cells[0]] * count for n, cells in sorted(columns.items()) if _is_exact(n)
    ]
    total = np.zeros(count)
    if exact:
        total += np.fromiter(map(crc32, map(str.encode, map("\t".join, zip(*exact, strict=True)))), float, count)
    for name, cells in columns.items():
        if not _is_exact(name):
            total += _terms(name, cells, (values or columns)[name])
    return np.rint(total).astype(np.int64) % _WORD


def agree(found: NDArray[np.int64], recorded: NDArray[np.int64]) -> NDArray[np.bool_]:
    return (found - recorded + 2) % _WORD <= 4


def respelled(name: str, cell: str) -> str:
    """A spreadsheet writes TRUE, and 1.5E+3 or 1500.0 for a seed."""
    if name == "noise_seed" and re.fullmatch(r"\d{1,15}\.0+|\d\.\d+[eE]\+0?1[0-4]", cell):
        return str(round(float(cell)))
    return cell if _is_exact(name) else _TRUTHS.get(cell.lower(), cell)


def _is_exact(name: str) -> bool:
    return name in _EXACT or name.endswith("_name")


def _terms(name: str, cells: Sequence[str], values: Sequence[Any]) -> float | NDArray[np.float64]:
    salt = crc32(name.encode())
    zero, scale = salt + _WORD / 2, _UNITS * (1 + salt / _WORD)

    def term(cell: str) -> float:
        if cell.rstrip().rstrip(".")[-1:].isdigit():  # which spares most texts the cost of an exception
            with suppress(ValueError):
                if abs(number := float(cell)) <= _LARGEST:
                    return zero + number * scale
        return float(crc32(respelled(name, cell).encode(), salt))

    if len(cells) == 1:
        return term(cells[0])
    # The same terms, faster, for a column of lists and for one of plain numbers.
    if all(map(str.startswith, cells, repeat("["))):
        return np.fromiter(map(crc32, map(str.encode, cells), repeat(salt)), float, len(cells))
    with suppress(ValueError, OverflowError):
        floats = values if set(map(type, values)) <= {int, float} else map(float, cells)
        if abs(numbers := np.fromiter(floats, float, len(cells))).max() <= _LARGEST:
            return zero + numbers * scale
    return np.fromiter(map({cell: term(cell) for cell in set(cells)}.__getitem__, cells), float, len(cells))
