"""One label for each image: a source, its words, their line and case, drawn again until it is well-formed and fits."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from glyphmill.distributions import Distribution
from glyphmill.errors import GlyphmillError
from glyphmill.randomness import Draws
from glyphmill.text.casing import Casing
from glyphmill.text.labeller import Labeller
from glyphmill.text.labels import MAX_TEXT, has_ink
from glyphmill.text.sources.common import Bounds, Columns, Source, between, parts_of, regrouped, weighted
from glyphmill.text.sources.corpus.source import Corpus
from glyphmill.text.sources.lines import Lines
from glyphmill.text.sources.patterns import Pattern
from glyphmill.text.sources.spelling import Spelling, adapts
from glyphmill.text.sources.text_list import TextList
from glyphmill.text.spans import of_a_line
from glyphmill.text.syllables import flaw
from glyphmill.text.unicode import grapheme_count

# A recipe is taken if about one text in 200 fits, so no image ever runs out of attempts.
_ENOUGH, _TRIAL_BLOCK, _TRIAL_BLOCKS = 20, 256, 16
_ATTEMPTS = 20_000
_STAND_IN = "\ufdd0"  # for a word while its line is cased. Unicode keeps it for such uses.


@dataclass(frozen=True)
class Composer:
    sources: Sequence[Source]
    shares: Sequence[float]
    casing: Casing
    lines: Lines | None  # None if nothing is joined or punctuated
    words: Distribution
    length: Bounds | None
    labeller: Labeller
    pattern_ignores: Collection[str]  # of case and punctuation
    spelling: Spelling

    @cached_property
    def puts_together(self) -> bool:
        """Whether its texts are more than the entries of lists, which were made labels when they were read."""
        only_lists = all(isinstance(source, TextList) for source in self.sources)
        return bool(self.lines) or self.spelling.changes_text or not only_lists

    def choose(self, draws: Draws, first: Columns | None = None) -> Columns:
        """`first` holds the first word of each label, where that is not left to chance."""
        if first and not (self.puts_together or self.casing.changes_text):
            return first  # They were held to the limits when their lists were read.
        # Chosen once, so that the limits do not shift the shares.
        chosen = self._chosen(draws, self.shares)
        columns = self._attempt(draws, chosen, first)
        left = np.flatnonzero([not self.fits(text) for text in columns["text"]])
        for attempt in range(_ATTEMPTS):
            if not len(left):
                return columns
            own = first and {name: [cells[at] for at in left] for name, cells in first.items()}
            again = self._attempt(draws.only(left).anew(f"{draws.key} {attempt}"), chosen[left], own)
            fill(columns, left, again, len(draws))
            left = left[[not self.fits(text) for text in again["text"]]]
        text = columns["text"][left[0]]
        raise GlyphmillError(f"{text[:40]!r} does not fit --length, or the limit of {MAX_TEXT:,} characters.")

    def examples(self) -> list[str]:
        """Some labels that fit, the same for every seed. None at all if too few do."""
        found: list[str] = []
        for block in range(_TRIAL_BLOCKS):
            draws = Draws(f"examples {block}", np.arange(_TRIAL_BLOCK))
            found += filter(self.fits, self._attempt(draws, self._chosen(draws, self.shares), None)["text"])
            if len(found) >= _ENOUGH:
                return found
        return []

    def fits(self, text: str) -> bool:
        if len(text) > MAX_TEXT or not ("!" <= text[:1] <= "~" or has_ink(text)):
            return False
        if self.length and not self.length[0] <= grapheme_count(text) <= self.length[1]:
            return False
        return not (self.puts_together and flaw(text))

    def _attempt(self, draws: Draws, chosen: NDArray[np.int64], first: Columns | None) -> Columns:
        columns = {name: list(cells) for name, cells in first.items()} if first else self._gathered(draws, chosen)
        parts, origins, counts = columns, chosen, np.ones(len(draws), np.int64)
        given = np.array([isinstance(own, Corpus) or (isinstance(own, TextList) and own.given) for own in self.sources])
        if self.words.bounds[1] > 1 and not given.all():
            counts = np.where(given[chosen], 1, between(draws, "words_per_line", self.words))
            each_word, starts = parts_of(draws, counts), np.cumsum(counts) - counts
            origins = self._chosen(each_word, np.where(given, 0, self.shares).tolist())
            fill(parts := self._gathered(each_word, origins), starts, columns, len(each_word))
            origins[starts] = chosen
            columns |= {"text_set": ["+".join(sorted(set(own))) for own in regrouped(parts["text_set"], counts)]}
        of_patterns = np.array([isinstance(source, Pattern) for source in self.sources])[origins]
        words = self.spelling.of_words(parts["text"], np.array(list(map(adapts, self.sources)))[origins], counts, draws)
        texts = self.spelling.of_lines(self._written(words, counts, of_patterns, draws), draws)
        texts = list(map(self.labeller.shown, texts)) if self.puts_together else texts
        if "spans" in parts:
            lines = (regrouped(parts[name], counts) for name in ("text", "spans"))
            return columns | {"text": texts, "spans": list(map(of_a_line, *lines, texts))}
        return columns | {"text": texts}

    def _written(
        self, words: list[str], counts: NDArray[np.int64], of_patterns: NDArray[np.bool_], draws: Draws
    ) -> list[str]:
        """The words in their lines, with their signs and case."""
        uncased = list(compress(words, of_patterns)) if "case" in self.pattern_ignores else []
        if uncased:
            words = [_STAND_IN if hidden else word for word, hidden in zip(words, of_patterns, strict=True)]
        if self.lines:
            unsigned = of_patterns & ("punctuation" in self.pattern_ignores)
            words = self.lines.join(words, counts, parts_of(draws, counts), unsigned)
        texts, originals = self.casing.choose(words, draws), iter(uncased)
        return [re.sub(_STAND_IN, lambda _: next(originals, ""), text) for text in texts] if uncased else texts

    def _chosen(self, draws: Draws, shares: Sequence[float]) -> NDArray[np.int64]:
        return weighted(draws, "source", np.cumsum(shares)) if len(shares) > 1 else np.zeros(len(draws), np.int64)

    def _gathered(self, draws: Draws, chosen: NDArray[np.int64]) -> Columns:
        if len(self.sources) == 1:
            return self.sources[0].choose(draws)
        columns: Columns = {"text": [""] * len(draws), "text_set": [""] * len(draws)}
        for number, source in enumerate(self.sources):
            if len(own := np.flatnonzero(chosen == number)):
                fill(columns, own, source.choose(draws.only(own)), len(draws))
        return columns


def entries_at(lists: Sequence[TextList], positions: NDArray[np.int64]) -> Columns:
    """With the lists laid end to end."""
    if len(lists) == 1:
        return lists[0].at(positions)
    columns: Columns = {"text": [""] * len(positions), "text_set": [""] * len(positions)}
    for own in lists:
        inside = np.flatnonzero((positions >= 0) & (positions < len(own.texts)))
        fill(columns, inside, own.at(positions[inside]), len(positions))
        positions = positions - len(own.texts)
    return columns


def fill(columns: Columns, places: NDArray[np.int64], cells: Columns, size: int) -> None:
    for name, own in cells.items():
        column = columns[name] if name in columns else columns.setdefault(name, [None] * size)
        for at, cell in zip(places.tolist(), own, strict=True):
            column[at] = cell
