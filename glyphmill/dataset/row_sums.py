"""A checksum of a row that survives a spreadsheet, which respells numbers and rounds away their last digits.

Each cell adds a term: a text its CRC-32, and a number its value, scaled. So rounding moves the sum by a unit at most,
while any other change moves it far. Stored datasets hold these sums, so the terms may never change.
"""

from collections.abc import Mapping, Sequence
from itertools import repeat

import numpy as np
from deflate import crc32
from numpy.typing import NDArray

# Here 007 is not 7, and every digit of a seed counts. The same goes for the columns that end in _name.
_EXACT = frozenset({"text", "logical_text", "text_set", "alphabet", "font_file", "noise_seed"})
_WORD, _UNITS, _LARGEST = 2**32, 2**20, 1e12
_TRUTHS = {"true": "True", "false": "False"}


def row_sums(columns: Mapping[str, Sequence[str]], count: int) -> NDArray[np.int64]:
    """A column has a cell for each row, or one that all share."""
    total = np.zeros(count)
    for name, cells in columns.items():
        total += _terms(name, cells)
    return np.rint(total).astype(np.int64) % _WORD


def agree(found: NDArray[np.int64], recorded: NDArray[np.int64]) -> NDArray[np.bool_]:
    return (found - recorded + 2) % _WORD <= 4


def as_python_spells(name: str, cell: str) -> str:
    """A spreadsheet writes TRUE."""
    return cell if _is_exact(name) else _TRUTHS.get(cell.lower(), cell)


def _is_exact(name: str) -> bool:
    return name in _EXACT or name.endswith("_name")


def _terms(name: str, cells: Sequence[str]) -> float | Sequence[float] | NDArray[np.float64]:
    salt = crc32(name.encode())
    if _is_exact(name):
        return list(map(crc32, map(str.encode, cells), repeat(salt)))

    def term(cell: str) -> float:
        if cell[-1:].isdigit():
            try:
                return salt + _WORD / 2 + max(-_LARGEST, min(float(cell), _LARGEST)) * scale % _WORD
            except ValueError:
                pass
        return float(crc32(_TRUTHS.get(cell.lower(), cell).encode(), salt))

    scale = _UNITS * (1 + salt / _WORD)
    if len(cells) == 1:
        return term(cells[0])
    try:  # The same terms, faster, for a column of plain numbers.
        if abs(numbers := np.array(list(map(float, cells)))).max() <= _LARGEST:
            return salt + _WORD / 2 + numbers * scale % _WORD
    except ValueError:
        pass
    return list(map({cell: term(cell) for cell in set(cells)}.__getitem__, cells))
