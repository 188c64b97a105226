"""Ways to part the images into a few groups: by value, into bins, and by hue."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.dataset.cells import GREY_WEIGHTS
from glyphmill.scoring.evidence import Codes
from glyphmill.scoring.gathering import Floats

MOST_LEVELS, _MOST_BINS = 12, 10
_HUES = ("red", "yellow", "green", "cyan", "blue", "magenta", "grey")
_LEAST_CHROMA = 32  # of a colour that has a hue


@dataclass
class Grouping:
    name: str
    columns: Sequence[str]  # that it is read from
    codes: Codes  # each image's group
    groups: list[dict[str, Any]]  # Each has a `name`; and `value`, or `low` and `high`, where those tell its cells.
    is_ordered: bool = False  # by number
    is_designed: bool = False  # by a grid or a tie
    is_measured: bool = False  # while drawing, and so an outcome of other factors
    same_as: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        used, self.codes = np.unique(self.codes, return_inverse=True)
        self.groups = [self.groups[at] for at in used.tolist()]

    @property
    def firsts(self) -> Codes:
        """The first image of each group."""
        return np.unique(self.codes, return_index=True)[1]

    def fingerprint(self) -> bytes:
        """The same for any that parts the images alike."""
        return hashlib.sha256(self.firsts[self.codes].tobytes()).digest()

    def is_decided_by(self, codes: Codes) -> bool:
        """Whether images that share one of these codes always share a group."""
        own = np.zeros(codes.max() + 1, np.intp)
        own[codes] = self.codes
        return bool((own[codes] == self.codes).all())

    def is_empty(self) -> NDArray[np.bool_]:
        """For each image, whether its cell is."""
        return np.array([own.get("value") == "" for own in self.groups])[self.codes]

    def sorted_by(self, ranks: Any) -> "Grouping":
        """`ranks` has one for each group."""
        order = np.argsort(ranks, kind="stable")
        return replace(self, codes=np.argsort(order)[self.codes], groups=[self.groups[at] for at in order.tolist()])


def binned(name: str, columns: Sequence[str], amounts: Floats, empty: str, neutral: float = -math.inf) -> Grouping:
    """Into groups of about equal size. That of the empty cells stands where their `neutral` value would."""
    filled = np.sort(amounts[~np.isnan(amounts)])
    bins = min(max(round(math.sqrt(len(filled) / 5)), 2), _MOST_BINS)
    cuts = filled[np.arange(1, bins) * len(filled) // bins] if len(filled) else filled
    common = cuts[1:][cuts[1:] == cuts[:-1]]  # Such a value gets a bin to itself.
    ends = np.unique([0, *np.searchsorted(filled, cuts), *np.searchsorted(filled, common, "right"), len(filled)])
    lows, highs = filled[ends[:-1]].tolist(), filled[ends[1:] - 1].tolist()
    groups: list[dict[str, Any]] = [{"name": empty, "value": ""}]
    for low, high, *spelled in zip(lows, highs, spelled_apart(lows), spelled_apart(highs), strict=True):
        groups.append({"name": " to ".join(dict.fromkeys(spelled)), "low": low, "high": high})
    codes = np.where(np.isnan(amounts), 0, np.searchsorted(lows, amounts, "right"))
    grouping = Grouping(name, columns, codes, groups, is_ordered=True)
    return grouping.sorted_by([(own["low"] + own["high"]) / 2 if "low" in own else neutral for own in grouping.groups])


def spelled_apart(amounts: Sequence[float]) -> list[str]:
    """To three digits, or as many as tell them apart."""
    spellings = ([_spelled(float(amount), digits) for amount in amounts] for digits in count(3))
    return next(own for own in spellings if len(set(own)) >= len(set(amounts)))


def _spelled(amount: float, digits: int) -> str:
    return np.format_float_positional(amount, None if amount.is_integer() else digits, fractional=False, trim="-")


def _channels(colours: Floats) -> Floats:
    return colours[:, None] // [1 << 16, 1 << 8, 1] % 256


def greys(colours: Floats) -> Floats:
    return (_channels(colours) @ GREY_WEIGHTS + 500) // 1000


def by_hue(name: str, colours: Floats, empty: str) -> Grouping:
    red, green, blue = (channels := _channels(np.nan_to_num(colours))).T
    turns = np.arctan2(math.sqrt(3) * (green - blue), 2 * red - green - blue) / math.tau
    hues = np.where(np.ptp(channels, axis=1) < _LEAST_CHROMA, 6, np.round(6 * turns) % 6).astype(np.intp)
    groups = [{"name": own} for own in (*_HUES, empty)]
    return Grouping(f"{name} (hue)", [name], np.where(np.isnan(colours), len(_HUES), hues), groups)
