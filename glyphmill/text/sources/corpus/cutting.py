"""Where one line ends."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from glyphmill.text.labeller import Labeller
from glyphmill.text.labels import MAX_TEXT, SOFT_HYPHEN, has_ink, normal_form
from glyphmill.text.sources.corpus.hyphenation import HYPHEN, hyphen_places
from glyphmill.text.sources.corpus.stretches import Stretch, word_count
from glyphmill.text.unicode import grapheme_count

_USUAL_LINE = 40  # characters, at which the search for a line's end begins


class Size(NamedTuple):
    length: float = math.inf  # in graphemes
    words: float = math.inf
    width: float = math.inf  # in ems


class Goal(NamedTuple):
    """Of one line."""

    size: Size
    may_hyphenate: bool
    width_of: Callable[[str], float]


@dataclass(frozen=True)
class Cutter:
    least: Size
    most: Size
    language: str | None
    hyphenates: bool
    labeller: Labeller

    def cut(self, stretch: Stretch, start: int, goal: Goal) -> tuple[str, int]:
        """The label of the line that starts there, and its end. If none fits, no label and the first break."""

        @cache
        def label(end: int) -> str:
            text = stretch.text[start:end].replace("\n", " ").replace("\xa0", " ").replace(SOFT_HYPHEN, "")
            return " ".join(filter(None, self.labeller.shown(normal_form(text)).split(" ")))

        @cache
        def fullness(end: int) -> float:
            return self._fullness(label(end), goal.size, goal)

        ends = stretch.ends_after(start)
        fitting = _count_fitting(ends, start, fullness)
        if not (fitting or any(self._fullness(label(end), self.most, goal) <= 1 for end in ends[:1])):
            # Text from a web page may have no other spaces than no-break ones.
            ends = sorted({*ends, *stretch.no_break_spaces_after(start)})
            fitting = _count_fitting(ends, start, fullness)
        reached = ends[fitting - 1] if fitting else start

        def broken_after(end: int, size: Size) -> Iterator[tuple[str, int]]:
            """The lines that go on into the next word and fit, the longest first."""
            first, last = stretch.word_at(end)
            for at in reversed(hyphen_places(stretch.text[first:last], self.language)):
                if first + at > end and self._fullness(text := label(first + at) + HYPHEN, size, goal) <= 1:
                    yield text, first + at

        def from_the_best() -> Iterator[tuple[str, int]]:
            yield from ((label(end), end) for end in stretch.paragraph_ends if start < end <= reached)
            if goal.may_hyphenate and fitting < len(ends):
                yield from broken_after(reached, goal.size._replace(words=self.most.words))  # It is no whole word.
            # A line that would be too short may pass its own goal, but not the limits.
            yield label(before := reached), reached
            for end in ends[fitting:]:
                if self._fullness(label(end), self.most, goal) > 1:
                    yield from broken_after(before, self.most) if self.hyphenates else ()
                    return
                yield label(before := end), end

        found = (line for line in from_the_best() if self._is_enough(line[0]))
        return next(found, ("", stretch.break_from(start + 1)))

    def _fullness(self, label: str, size: Size, goal: Goal) -> float:
        """Over 1 if it is too long."""
        return max(
            len(label) / MAX_TEXT,
            grapheme_count(label) / size.length if size.length < math.inf else 0,
            word_count(label, self.language) / size.words if size.words < math.inf else 0,
            goal.width_of(label) / size.width if size.width < math.inf and has_ink(label) else 0,
        )

    def _is_enough(self, label: str) -> bool:
        if not has_ink(label) or (self.least.length > 1 and grapheme_count(label) < self.least.length):
            return False
        return self.least.words <= 1 or word_count(label, self.language) >= self.least.words


def _count_fitting(ends: Sequence[int], start: int, fullness: Callable[[int], float]) -> int:
    """How many of the ends give a line that is not too long. To measure is slow, so it starts from an estimate."""
    count = bisect_right(ends, start + _USUAL_LINE)
    if count and (share := fullness(ends[count - 1])):
        count = bisect_right(ends, start + (ends[count - 1] - start) / share)
    while count < len(ends) and fullness(ends[count]) <= 1:
        count += 1
    while count and fullness(ends[count - 1]) > 1:
        count -= 1
    return count
