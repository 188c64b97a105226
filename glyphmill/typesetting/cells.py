"""Setting any font in cells of one width, as a typewriter or a till does."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from glyphmill.text.unicode import is_in
from glyphmill.typesetting.shaping import Shaped

# Their letters stand apart and are about equally wide, or twice as wide.
CELL_SCRIPTS = frozenset([
    "Armn", "Cyrl", "Geor", "Grek", "Hang", "Hani", "Hebr", "Hira", "Kana", "Laoo", "Latn", "Thai",
])  # fmt: skip
_MOST_WIDENED = 1.15
_DOUBLE = r"[\p{East_Asian_Width=Wide}\p{East_Asian_Width=Fullwidth}]"


def in_cells(shaped: Sequence[Shaped], text: str, pitch: float) -> tuple[list[Shaped], list[float]]:
    """The glyphs, and by what factor to widen each. A wide letter is squeezed, and a narrow one centred."""
    placed, factors = [], []
    for cluster, own in groupby(shaped, attrgetter("cluster")):
        glyphs = list(own)
        width = sum(glyph.advance for glyph in glyphs)
        cell = pitch * (2 if is_in(text[cluster], _DOUBLE) else sum(glyph.advance > 0 for glyph in glyphs))
        stretch = cell / width if width > 0 else 1
        factor, before = min(stretch, _MOST_WIDENED), 0.0
        for index, _, x, y, advance in glyphs:
            left = (cell - width * factor) / 2 - before * (stretch - factor)
            placed.append(Shaped(index, cluster, left + x * factor, y, advance * stretch))
            before += advance
        factors += [factor] * len(glyphs)
    return placed, factors
