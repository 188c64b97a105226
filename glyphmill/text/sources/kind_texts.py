"""The texts of a recipe whose kinds of image differ in them, such as the prose of books and the cells of receipts."""

import copy
import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from glyphmill.randomness import Draws
from glyphmill.text.options import OF_A_KIND
from glyphmill.text.sources.common import Columns, WhyNot
from glyphmill.text.sources.composer import fill
from glyphmill.text.sources.corpus.source import WidthOf
from glyphmill.text.sources.entries import Entries
from glyphmill.text.sources.recipe_texts import TextSource
from glyphmill.text.sources.spelling import ShareWith
from glyphmill.values import leaders


class KindTexts:
    """One TextSource for all the kinds that agree. Where all do, it gives just what that one gives."""

    def __init__(self, of_kinds: Mapping[str, Mapping[str, Any]]) -> None:
        self._leaders = leaders({kind: list(map(options.get, OF_A_KIND)) for kind, options in of_kinds.items()})
        self._sources = {kind: TextSource(of_kinds[kind]) for kind in dict.fromkeys(self._leaders.values())}
        first, *others = sources = self._sources.values()
        hashes = json.dumps({kind: self._sources[leader].sha256 for kind, leader in self._leaders.items()})
        self.sha256 = hashlib.sha256(hashes.encode()).hexdigest() if others else first.sha256
        self.characters = set().union(*(own.characters for own in sources))
        self.has_words = any(own.has_words for own in sources)
        self.has_single_characters = any(own.has_single_characters for own in sources)
        self.is_open_ended = any(own.is_open_ended for own in sources)
        self._columns = list(dict.fromkeys(name for own in sources for name in own.columns))

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self), _sources={kind: copy.copy(own) for kind, own in self._sources.items()})
        return other

    @property
    def count(self) -> int:
        return max(own.count for own in self._sources.values())

    @property
    def entries(self) -> int:
        return max(own.entries for own in self._sources.values())

    @property
    def needs_every_text(self) -> bool:
        return any(own.needs_every_text for own in self._sources.values())

    @property
    def classes(self) -> Entries | None:
        """None unless every kind takes its texts from the same lists."""
        first, *others = (own.classes for own in self._sources.values())
        return first if first and all(own and own.texts == first.texts for own in others) else None

    def measures(self, name: str) -> bool:
        return all(own.measures(name) for own in self._sources.values())

    def sets(self) -> dict[str, list[str]]:
        sets: dict[str, list[str]] = defaultdict(list)
        for own in self._sources.values():
            for name, texts in own.sets().items():
                sets[name] += texts
        return sets

    def heed_fonts(self, share_with: ShareWith) -> None:
        for own in self._sources.values():
            own.heed_fonts(share_with)

    def keep_drawable(self, why_not: WhyNot, all_characters_drawable: bool) -> None:
        for own in self._sources.values():
            own.keep_drawable(why_not, all_characters_drawable)

    def for_run(self, key: str, width_of: WidthOf) -> "KindTexts":
        other = copy.copy(self)
        other._sources = {kind: own.for_run(key, width_of) for kind, own in self._sources.items()}
        return other

    def choose_columns(self, draws: Draws, again: bool = False, kinds: Sequence[str] = ()) -> Columns:
        """`kinds` has that of each image. Without it, all are of the first kind."""
        if len(self._sources) == 1 or not kinds:
            return next(iter(self._sources.values())).choose_columns(draws, again)
        columns: Columns = {name: [None] * len(draws) for name in self._columns}
        taken = np.array([self._leaders[kind] for kind in kinds])
        for leader, own in self._sources.items():
            if len(places := np.flatnonzero(taken == leader)):
                fill(columns, places, own.choose_columns(draws.only(places), again), len(draws))
        return columns

    def longest_columns(self) -> Columns:
        longest = max((own.longest_columns() for own in self._sources.values()), key=lambda own: len(own["text"][0]))
        return {name: [None] for name in self._columns} | longest
