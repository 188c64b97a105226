"""Random values as hashes of a key and a counter, so that none depends on what was drawn before."""

import copy
import hashlib
import math
import struct
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from glyphmill.distributions import Distribution, Levels, Ramp, Uniform

Floats = NDArray[np.floating]
Given = Mapping[str, NDArray[Any]]
PROGRESS = "progress of the run"  # the name under which the fractions of ramps are given
_GOLDEN, _WORD = 0x9E3779B97F4A7C15, 2**64 - 1
_SIGNED, _UNSIGNED = np.dtype("<i2"), np.dtype("<u2")
_FEW = 16  # For so few values of one image, Python is quicker than setting up calls to NumPy.


class Draws:
    """The random values for a block of images, which the hook `sample` is given. Its length is their number.

    Each value depends only on the seed, the image's index and the name that you ask for it by.

    Example:
        def sample(draws: Draws, *, dimming: float = 0.5) -> dict:
            return {"dim": 1 - dimming * draws.uniform("dim")}

        def transform(picture: Picture, *, dim: float = 1.0) -> Picture:
            return picture.recoloured(picture.pixels * dim)
    """

    def __init__(self, key: str, indices: NDArray[np.int64], given: Given | None = None) -> None:
        self.key, self.indices, self.given = key, indices, {} if given is None else given
        self._counter = _mix(indices.item() * _GOLDEN & _WORD) if len(indices) == 1 else None

    def __len__(self) -> int:
        return len(self.indices)

    def only(self, positions: NDArray[np.int64]) -> "Draws":
        some = Draws(self.key, self.indices[positions], {name: own[positions] for name, own in self.given.items()})
        some._counters = self._counters[positions]
        return some

    def anew(self, key: str, indices: NDArray[np.int64] | None = None) -> "Draws":
        """Other random values for the same images, which keep what is given."""
        return Draws(key, self.indices if indices is None else indices, self.given)

    def giving(self, given: Given) -> Self:
        """The same values, but for these choices too."""
        other = copy.copy(self)
        other.given = {**self.given, **given}
        return other

    def uniform(self, name: str, *shape: int) -> Floats:
        """Give an array of uniform numbers from 0 up to 1, whose first axis is the images.

        Args:
            name: Another name gives other numbers.
            *shape: These are the lengths of any further axes.
        """
        offsets = _offsets(self.key, name, math.prod(shape))
        if (counter := self._counter) is not None and len(offsets) <= _FEW:
            fractions = np.array([(_mix(counter + offset & _WORD) >> 11) * 2.0**-53 for offset in offsets])
            return fractions.reshape(1, *shape) if shape else fractions
        return ((_mix(self._counters + np.array(offsets, np.uint64)) >> 11) * 2.0**-53).reshape(len(self), *shape)

    @cached_property
    def _counters(self) -> NDArray[np.uint64]:
        return _mix(self.indices.astype(np.uint64)[:, None] * _GOLDEN)

    def normal(self, name: str, *shape: int) -> Floats:
        radius, turn = self.uniform(name, 2, *shape).swapaxes(0, 1)
        # Rounded, because the last bits of log and cos differ between processors.
        return (np.sqrt(-2 * np.log1p(-radius)) * np.cos(2 * np.pi * turn)).round(6)

    def below(self, name: str, count: int | NDArray[np.int64]) -> NDArray[np.int64]:
        """Give an array with a whole number for each image.

        Args:
            name: Another name gives other numbers.
            count: The numbers go from 0 to count - 1.
        """
        return self.given[name] if name in self.given else (self.uniform(name) * count).astype(np.int64)

    def positions(self, name: str, among: Levels) -> NDArray[np.int64]:
        return self.given[name] if name in self.given else among.positions(self.uniform(name))

    def among(self, name: str, choices: list[Any] | tuple[Any, ...]) -> list[Any]:
        """Give a list with one of some choices for each image.

        Args:
            name: Another name gives other picks.
            choices: These are equally likely.
        """
        return [choices[position] for position in self.below(name, len(choices)).tolist()]

    def value(self, name: str, wanted: Any) -> Any:
        """Give a list with each image's value of a flag. A flag with one plain value comes back as it is.

        Args:
            name: Another name gives other values.
            wanted: This is the flag's value, which may be a distribution or a pair of bounds.
        """
        wanted = Uniform(wanted) if type(wanted) is tuple else wanted
        if not isinstance(wanted, Distribution):
            return wanted
        if isinstance(wanted, Levels):
            return wanted.at(self.positions(name, wanted))
        is_ramp = PROGRESS in self.given and isinstance(wanted, Ramp)
        return wanted.quantile(self.given[PROGRESS] if is_ramp else self.uniform(name))


def progress(indices: NDArray[np.int64], count: int) -> Given:
    """From 0 at the first of so many images to 1 at the last. Indices past the count, as in a stream, start again."""
    return {PROGRESS: indices % count / max(count - 1, 1)}


def each_image(chosen: Any, count: int) -> list[Any]:
    """A list or array holds one value for each image; anything else is the same for all."""
    return chosen if type(chosen) is list else chosen.tolist() if isinstance(chosen, np.ndarray) else [chosen] * count


@lru_cache(maxsize=1024)
def _offsets(key: str, name: str, count: int) -> tuple[int, ...]:
    return struct.unpack(f"<{count}Q", hashlib.shake_128(f"{key} {name}".encode()).digest(8 * count))


def _mix(bits: Any) -> Any:
    """The finalizer of SplitMix64, for a number or an array."""
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _WORD
    return bits ^ bits >> 31


class Noise:
    """The random numbers of one transform for one image. A parameter of this type is given one.

    The row's `noise_seed` fixes them, so the image can be drawn again.

    Example:
        def transform(picture: Picture, *, speckle: float = 8.0, noise: Noise) -> Picture:
            return picture.recoloured(picture.pixels + speckle * noise.normal(*picture.pixels.shape))
    """

    __slots__ = ("_calls", "_seed", "_transform")

    def __init__(self, seed: int, transform: str) -> None:
        self._seed, self._transform, self._calls = seed, transform, 0

    def signed(self, *shape: int, bound: float | Floats = 1.0) -> Floats:
        """Give an array of uniform numbers round 0.

        Args:
            *shape: These are the lengths of its axes.
            bound: The numbers lie between -bound and bound.
        """
        return self._of_16_bits(shape, _SIGNED) * (bound / 32768)

    def fractions(self, count: int) -> list[float]:
        """Give a list of uniform numbers from 0 up to 1.

        Args:
            count: This is its length.
        """
        return [bits / 65536 for bits in struct.unpack(f"<{count}H", self._bytes(2 * count))]

    def normal(self, *shape: int) -> NDArray[np.float32]:
        """Give an array of standard normal numbers.

        Args:
            *shape: These are the lengths of its axes.
        """
        return _normal_quantiles().take(self._of_16_bits(shape, _UNSIGNED) >> 4)

    def seed(self) -> int:
        """Give a seed for another library's generator, as in `default_rng(noise.seed())`."""
        return int.from_bytes(self._bytes(4), "little")

    def _of_16_bits(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
        return np.ndarray(shape, dtype, self._bytes(2 * math.prod(shape)))

    def _bytes(self, count: int) -> bytes:
        self._calls += 1
        return hashlib.shake_128(f"{self._seed} {self._transform} {self._calls}".encode()).digest(count)


@cache
def _normal_quantiles() -> NDArray[np.float32]:
    from statistics import NormalDist

    return np.array([NormalDist().inv_cdf((step + 0.5) / 4096) for step in range(4096)], np.float32)
