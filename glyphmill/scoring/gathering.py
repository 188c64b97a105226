"""A column of a large table, gathered block by block into one small array."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from glyphmill.dataset.cells import COLOUR
from glyphmill.dataset.columns import MAX_CLASSES

Floats = NDArray[np.float64]
_MOST_SPELLED = 2000  # numbers or colours that are kept as text


def number(cell: str) -> float:
    if not math.isfinite(value := float(cell)):
        raise ValueError(cell)
    return value


def colour(cell: str) -> float:
    """Its three bytes as one number."""
    if not (found := COLOUR.fullmatch(cell)):
        raise ValueError(cell)
    return int(found[1]) << 16 | int(found[2]) << 8 | int(found[3])


def anything(cell: str) -> float:
    return 0


class Gathered:
    """Its cells are numbered while they are few. Past that, it keeps their amounts, or only which are filled."""

    def __init__(self, is_text: bool) -> None:
        self.cells: dict[str, int] | None = {}
        self._readers: list[Callable[[str], float]] = [anything] if is_text else [number, colour, anything]
        self._amounts: list[float] = []  # of `cells`
        self._blocks: list[NDArray[np.generic]] = []

    @property
    def kind(self) -> Callable[[str], float]:
        """The first of `number`, `colour` and `anything` that reads every cell."""
        return self._readers[0]

    def add(self, cells: Sequence[str]) -> None:
        if self.cells is None:
            self._blocks.append(np.array(self._read(cells)))
            return
        new = [cell for cell in dict.fromkeys(cells) if cell not in self.cells]
        self.cells.update(zip(new, range(len(self.cells), len(self.cells) + len(new)), strict=True))
        self._amounts += self._read(new)
        codes = np.fromiter(map(self.cells.__getitem__, cells), np.min_scalar_type(len(self.cells)), len(cells))
        self._blocks.append(codes)
        if len(self.cells) > (MAX_CLASSES if self.kind is anything else _MOST_SPELLED):
            self._blocks, self.cells, self._amounts = [self.amounts()], None, []

    def codes(self) -> NDArray[np.intp]:
        """Each row's place among `cells`."""
        return np.concatenate(self._blocks).astype(np.intp)

    def amounts(self) -> Floats:
        """What `kind` reads in each row, and NaN in an empty cell."""
        if self.cells is None:
            return np.concatenate(self._blocks).astype(float, copy=False)
        return np.array(self._amounts, float)[self.codes()]

    def _read(self, cells: Sequence[str]) -> list[float]:
        while True:
            try:
                read = self.kind
                return [read(cell) if cell else math.nan for cell in cells]
            except ValueError:
                # Cells that were read as one kind are not of the other.
                was_filled = self.cells is None or not all(map(math.isnan, self._amounts))
                self._readers = [anything] if was_filled else self._readers[1:]
