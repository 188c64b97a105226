"""Sharing a text out among fonts when no one font has all of it."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from glyphmill.text.unicode import NEUTRAL_SCRIPTS, grapheme_spans, script_of

# Their characters stand apart, so a word can change font without breaking anything.
_UNJOINED_SCRIPTS = ("Hani", "Hira", "Kana", "Hang")


class Share(NamedTuple):
    fonts: int  # those that can draw all of it
    spans: list[tuple[int, int]]


def share_out(text: str, able: Callable[[str], int]) -> list[Share] | str:
    """Into few shares, that of the main script first; or else the piece that no font can draw.

    The letters of a word stay in one font. Spaces, digits and punctuation go with their neighbours if they can.
    """
    pieces = list(_pieces(text, able))
    sizes = Counter[str]()
    for start, stop, script in pieces:
        sizes[script] += 0 if script in NEUTRAL_SCRIPTS else stop - start
    fonts: list[int] = []
    owners: dict[int, int] = {}
    for at in sorted(range(len(pieces)), key=lambda at: -sizes[pieces[at][2]]):
        start, stop, _ = pieces[at]
        if not (own := able(text[start:stop])):
            return text[start:stop]
        preferred = [owners[near] for near in (at - 1, at + 1) if near in owners] + list(range(len(fonts)))
        if (owner := next((share for share in preferred if fonts[share] & own), len(fonts))) == len(fonts):
            fonts.append(own)
        fonts[owner] &= own
        owners[at] = owner
    shares = [Share(able_fonts, []) for able_fonts in fonts]
    for owner, together in groupby(range(len(pieces)), owners.__getitem__):
        positions = list(together)
        shares[owner].spans.append((pieces[positions[0]][0], pieces[positions[-1]][1]))
    return shares


def _pieces(text: str, able: Callable[[str], int]) -> Iterator[tuple[int, int, str]]:
    def script(cluster: tuple[int, int]) -> str:
        return script_of(text[cluster[0]])

    for name, alike in groupby(grapheme_spans(text), script):
        clusters = list(alike)
        start, stop = clusters[0][0], clusters[-1][1]
        if name in NEUTRAL_SCRIPTS or (name in _UNJOINED_SCRIPTS and not able(text[start:stop])):
            yield from ((first, last, name) for first, last in clusters)
        else:
            yield start, stop, name
