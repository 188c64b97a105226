"""How the values of a column are spread, counted exactly in one pass and in bounded memory."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from glyphmill.dataset.cells import COLOUR, GREY_WEIGHTS

MOST_VALUES = 5_000  # that are counted one by one
_MOST_BARS, _MOST_NAMED_BARS, _MOST_FINE_BINS = 40, 12, 4_000


class Bins:
    """Narrow bins whose width is a power of ten, and grows tenfold whenever the values span too many."""

    def __init__(self) -> None:
        self._exponent, self._counts = -12, Counter[int]()
        self.least, self.most, self._whole = math.inf, -math.inf, True

    def add(self, values: np.ndarray) -> None:
        self.least, self.most = min(self.least, values.min()), max(self.most, values.max())
        self._whole &= bool((values == values.round()).all())
        # The second term keeps a bin's number within the digits of a float.
        while max(self.most - self.least, max(self.most, -self.least) * 1e-5) > _MOST_FINE_BINS * 10.0**self._exponent:
            self._exponent, self._counts = self._exponent + 1, _merged(self._counts, 10)
        # Rounded first, or 0.3 would fall just short of the bin that starts there.
        bins, counts = np.unique(np.floor((values / 10.0**self._exponent).round(6)), return_counts=True)
        self._counts.update(dict(zip(map(int, bins), counts.tolist(), strict=True)))

    def bars(self) -> dict[str, Any]:
        """Bar k holds the values from edge k up to, but without, the next."""
        first, last = min(self._counts), max(self._counts)
        factors = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
        least = 10**-self._exponent if self._whole else 0
        factor = next(f for f in factors if f >= least and last // f - first // f < _MOST_BARS)
        counts = _merged(self._counts, factor)
        numbers = range(first // factor, last // factor + 2)
        return {
            "edges": [float(f"{number * factor}e{self._exponent}") for number in numbers],
            "counts": [counts[number] for number in numbers[:-1]],
            "least": float(self.least),
            "most": float(self.most),
        }


def _merged(counts: Counter[int], factor: int) -> Counter[int]:
    merged = Counter[int]()
    for number, count in counts.items():
        merged[number // factor] += count
    return merged


class Histogram:
    def __init__(self, name: str, *, is_text: bool = False) -> None:
        self.name, self.filled, self.empty = name, 0, 0
        self.values: Counter[str] | None = Counter()
        # Each is given up at the first cell that is not of its kind.
        self._numbers: Bins | None = None if is_text else Bins()
        self._greys: Bins | None = None if is_text else Bins()

    def add(self, cells: Sequence[str]) -> None:
        self.empty += cells.count("")
        if not (cells := list(filter(None, cells))):
            return
        self.filled += len(cells)
        if self.values is not None:
            self.values.update(cells)
            if len(self.values) > MOST_VALUES:
                self.values = None
        self._numbers = _added(self._numbers, _as_numbers, cells)
        self._greys = _added(self._greys, _as_greys, cells)

    def described(self) -> dict[str, Any]:
        """With `bars` for a spread of numbers, `values` for the commonest values, or neither if there are too many."""
        about: dict[str, Any] = {"name": self.name, "empty": self.empty, "numeric": bool(self._numbers and self.filled)}
        about["distinct"] = distinct = None if self.values is None else len(self.values)
        if distinct not in (0, 1) and self._numbers:
            return about | {"bars": self._numbers.bars()}
        if self._greys and (distinct is None or distinct > _MOST_NAMED_BARS):
            return about | {"bars": self._greys.bars(), "of": "grey level"}
        return about if self.values is None else about | {"values": self.values.most_common(_MOST_NAMED_BARS)}


def _added(bins: Bins | None, read: Callable[[Sequence[str]], np.ndarray | None], cells: Sequence[str]) -> Bins | None:
    if bins is None or (values := read(cells)) is None:
        return None
    bins.add(values)
    return bins


def _as_numbers(cells: Sequence[str]) -> np.ndarray | None:
    try:
        values = np.fromiter(map(float, cells), float, len(cells))
    except ValueError:
        return None
    return values if (abs(values) < 1e100).all() else None


def _as_greys(cells: Sequence[str]) -> np.ndarray | None:
    if len(colours := COLOUR.findall("".join(cells))) != len(cells):
        return None
    return (np.array(colours, float) @ GREY_WEIGHTS + 500) // 1000
