"""What a recipe holds for a value that differs from image to image.

A distribution has no randomness of its own: it turns fractions, which `Draws` supplies, into values.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Fractions = NDArray[np.floating]


class Distribution:
    def quantile(self, fractions: "Fractions") -> list[Any]:
        """The value that lies so far through the distribution, for each fraction in [0, 1)."""
        raise NotImplementedError


class Uniform(tuple[Any, Any], Distribution):
    """A range, with both ends included if they are whole. Manifests, TOML and plug-ins see it as the pair it is."""

    def quantile(self, fractions: "Fractions") -> list[Any]:
        low, high = self
        if isinstance(low, int):
            return (low + (fractions * (high - low + 1)).astype("int64")).tolist()
        return (low + (high - low) * fractions).tolist()


class Levels(Distribution):
    """A distribution over a few values, which can be listed and tried in turn."""

    @property
    def levels(self) -> Sequence[Any]:
        raise NotImplementedError

    def positions(self, fractions: "Fractions") -> "NDArray[np.int64]":
        """Which of the levels each fraction falls on."""
        raise NotImplementedError

    def quantile(self, fractions: "Fractions") -> list[Any]:
        return list(map(self.levels.__getitem__, self.positions(fractions).tolist()))


class OneOf(tuple[Any, ...], Levels):
    """Values that are equally likely."""

    @property
    def levels(self) -> Sequence[Any]:
        return self

    def positions(self, fractions: "Fractions") -> "NDArray[np.int64]":
        return (fractions * len(self)).astype("int64")


class Weighted(Levels):
    """Values, each as likely as its weight says."""

    def __init__(self, weights: Mapping[Any, float]) -> None:
        self._weights = weights

    @property
    def levels(self) -> Sequence[Any]:
        return list(self._weights)

    def positions(self, fractions: "Fractions") -> "NDArray[np.int64]":
        *limits, total = accumulate(self._weights.values())
        return (fractions[:, None] * total >= limits).sum(axis=1, dtype="int64")


class Chance(float, Levels):
    """True for this share of the images."""

    levels = (True, False)

    def positions(self, fractions: "Fractions") -> "NDArray[np.int64]":
        return (fractions >= self).astype("int64")


def bounds(wanted: Any) -> tuple[Any, Any]:
    """The least and the greatest value of a number or a range."""
    return (wanted[0], wanted[1]) if isinstance(wanted, Uniform) else (wanted, wanted)


def middle(wanted: Any) -> float:
    return float(sum(bounds(wanted)) / 2)
