"""The clusters, words, lines and spans of a text that has been set, and the glyphs that draw them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from glyphmill.text.unicode import grapheme_spans
from glyphmill.typesetting.glyphs import RULE
from glyphmill.typesetting.layout import Typeset
from glyphmill.values import Span

# Its start and stop in the text, the same among the clusters that have ink, and the y of its line.
Part = tuple[int, int, int, int, float]
_WORD = re.compile(r"\S+")


class TextParts:
    """In logical order. A cluster is whole for both HarfBuzz and Unicode."""

    def __init__(self, text: Typeset, styled: Sequence[Span]) -> None:
        self._text, self._styled = text, styled
        whole = set(text.cluster_starts).intersection([start for start, _ in grapheme_spans(text.text)])
        edges = sorted({*whole, *(edge for line in text.lines for edge in line[:2])})
        by_edge: dict[int, list[int]] = {}
        self.rules: list[list[int]] = []  # the glyph of each underline or the like
        for at, glyph in enumerate(text.glyphs):
            if glyph.cluster == RULE:
                self.rules.append([at])
            else:
                by_edge.setdefault(bisect_right(edges, glyph.cluster), []).append(at)
        inked = sorted(by_edge)
        self.glyphs = [by_edge[at] for at in inked]  # of each cluster
        self._starts, self._stops = [edges[at - 1] for at in inked], [edges[at] for at in inked]

    def clusters(self) -> list[Part]:
        starts, stops = self._starts, self._stops
        return [
            (starts[at], stops[at], at, at + 1, y) for *_, first, last, y in self.lines() for at in range(first, last)
        ]

    def words(self) -> list[Part]:
        text, lines = self._text.text, self._text.lines
        return self._inked(
            [(*word.span(), y) for start, stop, y in lines for word in _WORD.finditer(text, start, stop)]
        )

    def lines(self) -> list[Part]:
        return self._inked(self._text.lines)

    def spans(self) -> list[Part]:
        if not self._styled:
            return []
        starts, found = self._starts, []
        from_the_left = np.argsort(np.argsort([own[0] for own in self.glyphs])).tolist()
        for (start, stop, y), style in product(self._text.lines, self._styled):
            inside = range(bisect_left(starts, max(start, style.start)), bisect_left(starts, min(stop, style.end)))
            for own in _side_by_side(inside, from_the_left):
                found.append((starts[own[0]], min(self._stops[own[-1]], style.end), y))
        return self._inked(found)

    def _inked(self, stretches: Sequence[tuple[int, int, float]]) -> list[Part]:
        return [
            (start, stop, first, last, y)
            for start, stop, y in stretches
            if (first := bisect_left(self._starts, start)) < (last := bisect_left(self._starts, stop))
        ]


def _side_by_side(clusters: range, places: Sequence[int]) -> list[range]:
    """In text of both directions, others may stand between them."""
    own = {places[at] for at in clusters}
    cuts = [at for at in clusters[1:] if not own.issuperset(range(*sorted(places[at - 1 : at + 1])))]
    return [range(*ends) for ends in pairwise([clusters.start, *cuts, clusters.stop])] if clusters else []
