"""The entries of a recipe's lists laid end to end: the classes, and which of them each image shows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.errors import GlyphmillError
from glyphmill.randomness import Draws
from glyphmill.text.sources.common import Source, weighted
from glyphmill.text.sources.text_list import TextList
from glyphmill.value_types import checked_shares
from glyphmill.values import TEXT

Positions = NDArray[np.int64]


class Entries:
    def __init__(self, lists: Sequence[TextList], shares: Sequence[float], each: int, in_rounds: bool) -> None:
        """`each` is the count of --equal_char, or 0. With weights, it is that of the commonest entry."""
        self.lists, self._shares, self._each, self._in_rounds = lists, shares, each, in_rounds
        self.size = sum(len(own.texts) for own in lists)
        weights = lists[0].weights if each else None
        self._ends = None if weights is None else np.rint(each * weights / weights.max()).clip(weights > 0).cumsum()
        self.images = each * self.size if self._ends is None else int(self._ends[-1])

    @cached_property
    def texts(self) -> list[str]:
        """Each once: the levels of the factor."""
        return list(dict.fromkeys(text for own in self.lists for text in own.texts))

    @property
    def weights(self) -> dict[str, float]:
        """Of the levels. Those of several lists count as even."""
        own = self.lists[0].weights if len(self.lists) == 1 else None
        weights = [1.0] * len(self.texts) if own is None else np.bincount(self._level_of, own).tolist()
        return dict(zip(self.texts, weights, strict=True))

    def levels(self, draws: Draws) -> Positions:
        """The level that each image takes if no design says."""
        fixed = self.positions(draws, False)
        return self._level_of[self._by_chance(draws) if fixed is None else fixed]

    def positions(self, draws: Draws, again: bool) -> Positions | None:
        """None where they are left to chance. `again` says that the first text could not be drawn."""
        if TEXT in draws.given:
            return self._first_of[draws.given[TEXT]]
        if self._each:
            indices = draws.indices % self.images
            return indices // self._each if self._ends is None else self._ends.searchsorted(indices, "right")
        return _shuffled(self.size)[draws.indices % self.size] if self._in_rounds and not again else None

    def _by_chance(self, draws: Draws) -> Positions:
        starts = np.cumsum([0, *(len(own.texts) for own in self.lists)])
        of_each = [start + own.positions(draws) for start, own in zip(starts, self.lists, strict=False)]
        return np.array(of_each)[weighted(draws, "source", np.cumsum(self._shares)), np.arange(len(draws))]

    @cached_property
    def _level_of(self) -> Positions:
        levels = {text: level for level, text in enumerate(self.texts)}
        return np.array([levels[text] for own in self.lists for text in own.texts])

    @cached_property
    def _first_of(self) -> Positions:
        return np.unique(self._level_of, return_index=True)[1]


def with_shares(loaded: list[tuple[Source, float]], options: Mapping[str, Any]) -> list[tuple[Source, float]]:
    """With the weights of --text_shares or --long_tail in place of the list's own."""
    if not (flag := next((name for name in ("text_shares", "long_tail") if name in options), None)):
        return loaded
    (own, share), *others = loaded
    if others or not isinstance(own, TextList):
        raise GlyphmillError(
            "Only texts of one list take weights. Give --text, --dict or --words, and no other source."
        )
    if flag == "long_tail":
        # Rounded, because the last bits of a power differ between processors.
        weights = (options[flag] ** np.linspace(1, 0, len(own.texts))).round(9)
    else:
        weights = np.array(checked_shares(options[flag], len(own.texts), flag, "text"))
    return [(replace(own, weights=weights), share)]


@lru_cache(maxsize=2)
def _shuffled(count: int) -> Positions:
    """Lists are often sorted, and a run that stops within a round should still be a fair sample."""
    return Draws("rounds", np.arange(count)).uniform("place").argsort(kind="stable")
