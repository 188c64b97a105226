"""Where the lines of a measured text end: where Unicode allows, or at a hyphen by the rules of its language."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from glyphmill.page import MAX_LINE
from glyphmill.page_layout.measuring import Passage
from glyphmill.text.sources.corpus.hyphenation import hyphen_places
from glyphmill.text.unicode import line_breaks

_LOOSE = 1.5  # ems left over, from which a word is worth breaking
_HYPHENS_IN_A_ROW = 2


class Line(NamedTuple):
    start: int
    stop: int
    width: float
    is_broken: bool = False  # It ends in a hyphen that the text does not have.


def wrapped(
    passage: Passage, width: float, language: str | None, first: float = 0, others: float = 0, hyphen: float = 0
) -> Iterator[Line]:
    """A word that is longer than a line stands alone.

    `first` and `others` are the lines' indents. `hyphen` is the width of one, or 0 to break no word.
    """
    text, reached = passage.text, passage.reached
    if first + passage.width <= width and len(text) < MAX_LINE:
        yield Line(0, len(text), passage.width)
        return
    breaks = line_breaks(text, language)
    stops = [at - (text[at - 1] == " ") for at in breaks]
    start = hyphens = 0
    while start < len(text):
        most = reached[start] + width - (others if start else first)
        last = min(bisect_right(reached, most + 1e-9) - 1, start + MAX_LINE - 1)
        nearest, at = bisect_right(stops, start), bisect_right(stops, last)
        stop, following = (stops[at - 1], breaks[at - 1]) if at > nearest else (start, start)
        if hyphen and at < len(breaks) and hyphens < _HYPHENS_IN_A_ROW and most - reached[stop] > _LOOSE:
            word = breaks[at - 1] if at else 0
            places = (word + place for place in hyphen_places(text[word : breaks[at]], language))
            if cut := max((own for own in places if start < own <= last and reached[own] + hyphen <= most), default=0):
                yield Line(start, cut, reached[cut] - reached[start] + hyphen, True)
                start, hyphens = cut, hyphens + 1
                continue
        if stop == start:
            stop, following = stops[nearest], breaks[nearest]
        yield Line(start, stop, reached[stop] - reached[start])
        start, hyphens = following, 0
