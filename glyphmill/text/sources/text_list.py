"""The source that chooses from a list in memory: an alphabet, a word list or the lines of a file."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from glyphmill.distributions import Spelled
from glyphmill.randomness import Draws, Floats
from glyphmill.text.labels import CharacterSet
from glyphmill.text.list_files import Entry
from glyphmill.text.sources.common import Bounds, Columns, weighted
from glyphmill.text.unicode import grapheme_count

_BATCH = 4096  # texts


@dataclass(frozen=True, eq=False)
class TextList:
    name: str
    texts: list[str]
    weights: Floats | None = None
    details: Columns = field(default_factory=dict)  # label columns, with a cell for each text
    given: bool = False  # whole lines in order, rather than words to sample
    each_is_a_class: bool = False  # so that none may be left out for want of a font
    built_in: bool = False
    lengths_wanted: Spelled | None = None  # An image then chooses a length first.

    @classmethod
    def of(cls, name: str, entries: Sequence[Entry], given: bool, each_is_a_class: bool) -> "TextList":
        columns = dict(zip(Entry._fields, map(list, zip(*entries, strict=True)), strict=True))
        texts = columns.pop("text")
        each_is_a_class = each_is_a_class or all(len(text) == 1 for text in texts)
        return cls(name, texts, None, {n: cells for n, cells in columns.items() if any(cells)}, given, each_is_a_class)

    @cached_property
    def characters(self) -> set[str]:
        found = CharacterSet()
        for start in range(0, len(self.texts), _BATCH):
            found.add(text := "".join(self.texts[start : start + _BATCH]), text.encode())
        return found.members()

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return np.fromiter(map(len, self.texts), np.int64, len(self.texts))

    @property
    def code_points(self) -> Bounds:
        return int(self.lengths.min()), int(self.lengths.max())

    @property
    def content(self) -> str:
        lines = "\n".join([*self.texts, *map(str, self.details.get("spans", ()))])
        if self.weights is None:
            return lines
        return f"{lines}\n\n{hashlib.sha256(self.weights.astype('<f8').tobytes()).hexdigest()}"

    def choose(self, draws: Draws) -> Columns:
        return self.at(self.positions(draws))

    def positions(self, draws: Draws) -> NDArray[np.int64]:
        if self.lengths_wanted:
            return self._of_lengths(np.array(draws.value("length", self.lengths_wanted)), draws.uniform("text"))
        if self.weights is not None:
            return weighted(draws, "text", self.running_total)
        return draws.indices % len(self.texts) if self.given else draws.below("text", len(self.texts))

    def _of_lengths(self, wanted: NDArray[np.int64], fractions: Floats) -> NDArray[np.int64]:
        """A length that no text has gives way to the next greater one, or else to the greatest."""
        order, lengths, totals = self._by_length
        wanted = lengths.take(lengths.searchsorted(wanted), mode="clip")
        start, stop = lengths.searchsorted(wanted), lengths.searchsorted(wanted, "right")
        places = totals.searchsorted(totals[start] + fractions * (totals[stop] - totals[start]), "right") - 1
        return order[places.clip(start, stop - 1)]

    @cached_property
    def graphemes(self) -> NDArray[np.int64]:
        return np.fromiter(map(grapheme_count, self.texts), np.int64, len(self.texts))

    @cached_property
    def _by_length(self) -> tuple[NDArray[np.int64], NDArray[np.int64], Floats]:
        order = self.graphemes.argsort(kind="stable")
        weights = np.ones(len(order)) if self.weights is None else self.weights[order]
        return order, self.graphemes[order], np.append(0, weights.cumsum())

    def at(self, positions: NDArray[np.int64]) -> Columns:
        places = positions.tolist()
        columns = {name: [cells[at] for at in places] for name, cells in {"text": self.texts, **self.details}.items()}
        return {"text": [], "text_set": [self.name] * len(places)} | columns

    def only(self, kept: NDArray[np.bool_]) -> "TextList":
        if kept.all():
            return self
        flags = kept.tolist()
        return replace(
            self,
            texts=list(compress(self.texts, flags)),
            weights=None if self.weights is None else self.weights[kept],
            details={name: list(compress(cells, flags)) for name, cells in self.details.items()},
        )

    @cached_property
    def running_total(self) -> Floats:
        assert self.weights is not None
        return np.cumsum(self.weights)


def balanced(texts: Sequence[str], weights: Floats) -> Floats:
    """As if each draw took one of the list's characters, evenly, and then a text by how often it shows that one.

    So of K characters, each is in at least one text in K.
    """
    codes = np.frombuffer("".join(texts).encode("utf-32-le"), "<u4")
    owners = np.repeat(np.arange(len(texts)), np.fromiter(map(len, texts), np.int64, len(texts)))
    shown = weights[owners]
    return np.bincount(owners, shown / np.bincount(codes, shown)[codes]).astype(float)
