"""A table's column, held as its distinct values and each row's position among them."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[Any]  # of whole numbers, where a mask may stand for 0 and 1
Mask = NDArray[np.bool_]
EMPTY, OFF, GIVEN = 0, 1, 2  # positions. The first two levels are None, and the values follow.


class Column(NamedTuple):
    title: str  # in the table
    levels: list[Any]
    positions: Positions

    @classmethod
    def of_cells(cls, title: str, cells: Sequence[str]) -> "Column":
        places = {cell: at for at, cell in enumerate(filter(None, dict.fromkeys(cells)), GIVEN)}
        levels, places[""] = [None, None, *places], EMPTY
        return cls(title, levels, np.fromiter(map(places.__getitem__, cells), np.int32, len(cells)))

    @classmethod
    def of_values(cls, title: str, values: Sequence[Any], positions: Positions) -> "Column":
        """`positions` are among these values, of which None is an empty cell."""
        kept = np.array([value is not None for value in values])
        places = ((kept.cumsum() + GIVEN - 1) * kept).astype(np.int32)
        return cls(title, [None, None, *compress(values, kept)], places[positions])

    @property
    def is_filled(self) -> Mask:
        """With a value, or with `off`."""
        return self.positions != EMPTY

    @property
    def has_value(self) -> Mask:
        return self.positions >= GIVEN

    def at(self, rows: Positions) -> list[Any]:
        return list(map(self.levels.__getitem__, self.positions[rows].tolist()))

    def cell(self, row: int) -> Any:
        return self.levels[self.positions[row]]

    def only(self, kept: Mask) -> "Column":
        return self._replace(positions=self.positions * kept)

    def over(self, other: "Column | None") -> "Column":
        """With the other's cells where its own are empty."""
        if other is None:
            return self
        theirs = other.positions + other.has_value * (len(self.levels) - GIVEN)
        positions = np.where(self.is_filled, self.positions, theirs)
        return Column(self.title, self.levels + other.levels[GIVEN:], positions)

    def laid_over(self, cells: Sequence[Any], rows: Positions) -> list[Any]:
        """These cells, where the rows leave it empty."""
        if (positions := self.positions[rows]).all():
            return self.at(rows)
        return [self.levels[at] if at else cell for at, cell in zip(positions.tolist(), cells, strict=True)]


def combinations(columns: Iterable[Positions], count: int) -> tuple[Positions, Positions]:
    """The first row with each combination of these positions, in order; and for each row, which it has."""
    codes = np.zeros(count, np.int64)
    for positions in columns:
        if int(codes.max()) * (size := int(positions.max()) + 1) >= 2**62:
            codes = np.unique(codes, return_inverse=True)[1]
        codes = codes * size + positions
    _, firsts, which = np.unique(codes, return_index=True, return_inverse=True)
    return np.sort(firsts), firsts.argsort().argsort()[which]
