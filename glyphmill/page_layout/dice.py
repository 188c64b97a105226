"""The random numbers of one page, which follow from its key alone."""

import hashlib
import random
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from glyphmill.distributions import Distribution, Ramp

Item = TypeVar("Item")


class Dice:
    def __init__(self, key: str, progress: float = 0) -> None:
        """`progress` is how far through the run the page is, for ramps."""
        self.key, self._progress = key, progress
        self._held: dict[str, float] = {}
        self.fraction = random.Random(_bits(key)).random  # Python promises that this one method never changes.

    def between(self, low: Any, high: Any) -> Any:
        """Between whole numbers it is whole, and may be either of them."""
        if isinstance(low, int) and isinstance(high, int):
            return low + int(self.fraction() * (high - low + 1))
        return low + self.fraction() * (high - low)

    def one_of(self, items: Sequence[Item]) -> Item:
        return items[int(self.fraction() * len(items))]

    def chance(self, share: float) -> bool:
        return self.fraction() < share

    def held(self, name: str) -> float:
        """A fraction that is the same whenever this page asks for it, whatever else it has chosen."""
        if name not in self._held:
            self._held[name] = (_bits(f"{self.key} {name}") >> 11) * 2.0**-53
        return self._held[name]

    def value(self, wanted: Any, name: str | None = None) -> Any:
        """From a distribution, and held for the page if it has a name. Anything else comes back as it is."""
        if not isinstance(wanted, Distribution):
            return wanted
        fraction = self._progress if isinstance(wanted, Ramp) else self.held(name) if name else self.fraction()
        return wanted.quantile(np.array([fraction]))[0]


def _bits(key: str) -> int:
    return int.from_bytes(hashlib.blake2b(key.encode(errors="replace"), digest_size=8).digest())
