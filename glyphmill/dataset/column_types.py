"""The types of label columns. Each turns the text of a cell into its value, of which `str` gives a cell again."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from glyphmill.values import Colour, Numbers, Vector

# As Python spells them, so that 007, +49 and 1_000 are no numbers.
_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]{0,19})")
_NUMBER = re.compile(r"-?(?:(?:0|[1-9][0-9]{0,39})(\.[0-9]+)?([eE][-+]?[0-9]{1,3})?|(inf|nan))")
_COLOUR = re.compile(r"\(([0-9]{1,3}), ([0-9]{1,3}), ([0-9]{1,3})\)")
_EXACT_AS_FLOAT = 2**53


@dataclass(frozen=True)
class ColumnType:
    name: str  # in the manifest
    dtype: str  # of a value, or of each number of a list, as Arrow calls it
    value: Callable[[str], Any] = field(compare=False, repr=False)  # of a filled cell. It raises ValueError.
    list_of: Callable[[Iterable[Any]], Any] | None = field(default=None, compare=False, repr=False)
    length: int | None = None  # of a list, if all have the same

    def values(self, cells: Iterable[str]) -> dict[str, Any]:
        """By cell. An empty one is None."""
        return {cell: self.value(cell) if cell else None for cell in set(cells)}

    def holds(self, cells: Iterable[str]) -> bool:
        try:
            self.values(() if self.value is str else cells)
        except ValueError:
            return False
        return True


Types = Mapping[str, ColumnType]  # by column


def _truth(cell: str) -> bool:
    if cell not in ("True", "False"):
        raise ValueError(cell)
    return cell == "True"


def _whole(least: int, cell: str) -> int:
    if not (_WHOLE.fullmatch(cell) and least <= (number := int(cell)) < least + 2**64):
        raise ValueError(cell)
    return number


def _float(cell: str) -> float:
    if not (match := _NUMBER.fullmatch(cell)) or not (match.lastindex or abs(int(cell)) <= _EXACT_AS_FLOAT):
        raise ValueError(cell)
    return float(cell)


def _colour(cell: str) -> Colour:
    if not (match := _COLOUR.fullmatch(cell)):
        raise ValueError(cell)
    return Colour._make(map(int, match.groups()))


def _numbers(kind: type[tuple[float, ...]], length: int | None, cell: str) -> tuple[float, ...]:
    numbers = kind(map(float, cell[1:-1].replace(",", " ").split()))
    if cell[0] + cell[-1] not in ("[]", "()") or length not in (None, len(numbers)):
        raise ValueError(cell)
    return numbers


TEXT = ColumnType("text", "string", str)
JSON = ColumnType("json", "string", str)  # It stays text, since what it holds has no fixed shape.
BOOL = ColumnType("bool", "bool", _truth)
WHOLE = ColumnType("int", "int64", partial(_whole, -(2**63)))
SEED = ColumnType("uint", "uint64", partial(_whole, 0))
FLOAT = ColumnType("float", "float64", _float)
COLOUR = ColumnType("colour", "int64", _colour, Colour._make, 3)
NUMBERS = ColumnType("float[]", "float64", partial(_numbers, Numbers, None), Numbers)
_NAMED = {own.name: own for own in (TEXT, JSON, BOOL, WHOLE, SEED, FLOAT, COLOUR, NUMBERS)}
# What a column may be if nothing declares its type, the narrowest first.
_GUESSES = (BOOL, WHOLE, SEED, FLOAT, COLOUR)


@cache
def vector(length: int) -> ColumnType:
    return ColumnType(f"float[{length}]", "float64", partial(_numbers, Vector, length), Vector, length)


def types_named(names: Mapping[str, str]) -> dict[str, ColumnType]:
    """The reverse of `names_of`. Raises KeyError for a name that no type has."""
    return {
        column: vector(int(match[1])) if (match := re.fullmatch(r"float\[([0-9]{1,3})\]", name)) else _NAMED[name]
        for column, name in names.items()
    }


def names_of(types: Types) -> dict[str, str]:
    return {column: own.name for column, own in types.items()}


class Narrowing:
    """Finds a column's type: the first that holds every cell, of the declared ones and then of the guesses.

    So no cell is ever lost to a type. A column that nothing else holds is text, and so is an empty, undeclared one.
    """

    def __init__(self, *declared: ColumnType | None) -> None:
        self._left = [own for own in dict.fromkeys(declared) if own]
        self._has_guesses = False
        self._decimals: dict[float, str] | None = None if FLOAT in self._left else {}  # how each is spelled

    @property
    def is_settled(self) -> bool:
        return self.type.value is str and bool(self._left or self._has_guesses)

    @property
    def type(self) -> ColumnType:
        return self._left[0] if self._left else TEXT

    def add(self, cells: Iterable[str]) -> "Narrowing":
        if not self.is_settled and (filled := set(cells) - {""}):
            guesses, self._has_guesses = () if self._has_guesses else _GUESSES, True
            self._left = [own for own in dict.fromkeys([*self._left, *guesses]) if own.holds(filled)]
            if FLOAT in self._left and self._merges_decimals(filled):
                self._left.remove(FLOAT)
        return self

    def _merges_decimals(self, cells: Iterable[str]) -> bool:
        """Where nothing says that they are numbers, 1.1 and 1.10 may be two sections or versions."""
        seen = self._decimals
        return seen is not None and any(seen.setdefault(float(cell), cell) != cell for cell in cells if "." in cell)
