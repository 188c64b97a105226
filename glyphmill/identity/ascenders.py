"""Only its height tells an h from an n, a d from an a, and a y from a v."""

import numpy as np

from glyphmill.outline import Outline, Points
from glyphmill.typesetting.layout import Typeset

# In heights of the small letters.
_AN_ASCENDER = 0.3  # It stands at least so far out in the font.
_PLAIN = 0.4  # It must stand so far out afterwards or, if that is less, this share of what it did in the font.
_OF_THE_FONTS = 0.78
_BESIDE = 1.3  # It is compared with the small letters up to this far away.


def keeps_ascenders(text: Typeset, written: Outline, direction: complex) -> bool:
    """Descenders too. `direction` is that of the line as it was written."""
    plain, body = text.outline, text.outline.metrics.x_height
    if plain.vertical:
        return True
    x, y = plain.points.T / body
    before = y - plain.baseline / body
    after = written.ink_points @ (np.array([-direction.imag, direction.real]) / (abs(direction) or 1))
    stops = [*plain.glyph_starts[1:], len(x)]
    tops, feet = np.maximum.reduceat(before, plain.glyph_starts), np.minimum.reduceat(before, plain.glyph_starts)
    small = (before > -0.1) & (before < 1.05)
    for glyph, start, stop, top, foot in zip(text.glyphs, plain.glyph_starts, stops, tops, feet, strict=True):
        if max(top - 1, -foot) < _AN_ASCENDER or not (glyph.source and text.text[glyph.cluster].islower()):
            continue
        near = small & (abs(x - x[start:stop].mean()) < _BESIDE) & (abs(y - before - y[start] + before[start]) < 0.1)
        if not near.any():
            continue
        was, now = _standing_out(before[start:stop], before[near]), _standing_out(after[start:stop], after[near])
        if any(
            old >= _AN_ASCENDER and new < min(_PLAIN, _OF_THE_FONTS * old) for old, new in zip(was, now, strict=True)
        ):
            return False
    return True


def _standing_out(letter: Points, small: Points) -> tuple[float, float]:
    """Above and below the small letters, in their height."""
    top, foot = small.max(), small.min()
    height = max(top - foot, 1e-6)
    return (letter.max() - top) / height, (foot - letter.min()) / height
