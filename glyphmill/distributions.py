"""What a recipe holds for a value that differs from image to image.

A distribution has no randomness of its own: it turns fractions, which `Draws` supplies, into values.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Fractions = NDArray[np.floating]


class Distribution:
    @property
    def bounds(self) -> tuple[Any, Any]:
        """The least and the greatest of its numbers."""
        raise NotImplementedError

    def quantile(self, fractions: "Fractions") -> list[Any]:
        """The value that lies so far through the distribution, for each fraction in [0, 1)."""
        raise NotImplementedError


class Uniform(tuple[Any, Any], Distribution):
    """A range, with both ends included if they are whole. Manifests, TOML and plug-ins see it as the pair it is."""

    @property
    def bounds(self) -> tuple[Any, Any]:
        return self[0], self[1]

    def quantile(self, fractions: "Fractions") -> list[Any]:
        low, high = self
        if isinstance(low, int):
            return (low + (fractions * (high - low + 1)).astype("int64")).tolist()
        return (low + (high - low) * fractions).tolist()


class Spelled(str, Distribution):
    """One that is written as a call, such as normal(0,10). Manifests, TOML and messages see it as that text."""

    def __new__(cls, spelling: str, *_: Any) -> Self:
        return super().__new__(cls, spelling)


class Curve(Spelled):
    """Over the numbers between two ends. If those are whole, so are its values."""

    def __init__(self, spelling: str, first: float, last: float) -> None:
        self.first, self.last = first, last

    @property
    def bounds(self) -> tuple[Any, Any]:
        return min(self.first, self.last), max(self.first, self.last)

    def quantile(self, fractions: "Fractions") -> list[Any]:
        low, high = self.bounds
        values = self._exact(fractions)
        if isinstance(low, int):
            return [min(max(math.floor(value + 0.5), low), high) for value in values]
        # Rounded, because the last bits of logarithms differ between processors.
        return [min(max(float(f"{value:.10g}"), low), high) for value in values]

    def _exact(self, fractions: "Fractions") -> list[float]:
        raise NotImplementedError

    @property
    def _edges(self) -> tuple[float, float]:
        """Of all that rounds to its values, so that a whole end is as likely as its neighbours."""
        low, high = self.bounds
        return (low - 0.5, high + 0.5) if isinstance(low, int) else (low, high)


class Normal(Curve):
    """Cut off at its ends, where nothing piles up."""

    def __init__(self, spelling: str, low: float, high: float, mean: float, deviation: float) -> None:
        super().__init__(spelling, low, high)
        self.mean, self.deviation = mean, deviation

    def _exact(self, fractions: "Fractions") -> list[float]:
        from statistics import NormalDist

        # Floats are dense near 0 and not near 1, so an upper tail is worked out as the lower one.
        sign = -1 if self.first > self.mean else 1
        start, stop = (math.erfc(sign * (self.mean - edge) / self.deviation / math.sqrt(2)) / 2 for edge in self._edges)
        shares = (start + (stop - start) * fractions).clip(1e-300, 1 - 2**-53).tolist()
        return [self.mean + sign * self.deviation * own for own in map(NormalDist().inv_cdf, shares)]


class LogUniform(Curve):
    def _exact(self, fractions: "Fractions") -> list[float]:
        low, high = self._edges
        return (low * (high / low) ** fractions).tolist()


class Ramp(Curve):
    """Its fractions are not random: they run from 0 at the first image to 1 at the last."""

    def _exact(self, fractions: "Fractions") -> list[float]:
        return (self.first + (self.last - self.first) * fractions).tolist()


class Levels(Distribution):
    """A distribution over a few values, which can be listed and tried in turn. A level of None turns its flag off."""

    @property
    def levels(self) -> Sequence[Any]:
        raise NotImplementedError

    @property
    def bounds(self) -> tuple[Any, Any]:
        numbers = [level for level in self.levels if level is not None]
        return min(numbers), max(numbers)

    def positions(self, fractions: "Fractions") -> "NDArray[np.int64]":
        """Which of the levels each fraction falls on."""
        raise NotImplementedError

    def quantile(self, fractions: "Fractions") -> list[Any]:
        return self.at(self.positions(fractions))

    def at(self, positions: "NDArray[np.int64]") -> list[Any]:
        return list(map(self.levels.__getitem__, positions.tolist()))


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
        self.weights = weights

    @cached_property
    def levels(self) -> Sequence[Any]:
        return list(self.weights)

    @cached_property
    def running_total(self) -> "Fractions":
        import numpy as np

        return np.cumsum(list(self.weights.values()), dtype=float)

    def positions(self, fractions: "Fractions") -> "NDArray[np.int64]":
        return self.running_total[:-1].searchsorted(fractions * self.running_total[-1], "right")


class Choices(Spelled, Weighted):
    """choice(...) and steps(...)."""

    def __init__(self, spelling: str, weights: Mapping[Any, float]) -> None:
        Weighted.__init__(self, weights)


class Chance(float, Levels):
    """True for this share of the images."""

    levels = (True, False)

    def positions(self, fractions: "Fractions") -> "NDArray[np.int64]":
        return (fractions >= self).astype("int64")


def bounds(wanted: Any) -> tuple[Any, Any]:
    """The least and the greatest value of a number or a distribution."""
    return wanted.bounds if isinstance(wanted, Distribution) else (wanted, wanted)


def middle(wanted: Any) -> float:
    return float(wanted.mean if isinstance(wanted, Normal) else sum(bounds(wanted)) / 2)
