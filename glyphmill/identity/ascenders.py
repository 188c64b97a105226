"""Only its height tells an h from an n, a d from an a, and a y from a v."""

import numpy as np

from glyphmill.outline import Outline
from glyphmill.typesetting.layout import Typeset

# In heights of the small letters.
_AN_ASCENDER = 0.3  # It stands at least so far out in the font.
_PLAIN, _OF_THE_FONTS = 0.42, 0.8  # It must stand so far out afterwards or, if that is less, this share of that.
_BESIDE = 1.3  # It is compared with the small letters up to this far away.


def keeps_ascenders(text: Typeset, written: Outline, direction: complex) -> bool:
    """Descenders too. `direction` is that of the line as it was written."""
    plain, body = text.outline, text.outline.metrics.x_height
    if plain.vertical:
        return True
    (x, y), starts = plain.points.T / body, plain.glyph_starts
    line = np.broadcast_to(plain.baseline / body, len(y))
    before, after = y - line, written.ink_points @ np.array([-direction.imag, direction.real])
    small = np.flatnonzero((before > -0.1) & (before < 1.05))
    small_x, small_line = x[small], line[small]
    tops, feet = np.maximum.reduceat(before, starts).tolist(), np.minimum.reduceat(before, starts).tolist()
    for glyph, start, stop, top, foot in zip(text.glyphs, starts, [*starts[1:], len(x)], tops, feet, strict=True):
        if max(top - 1, -foot) < _AN_ASCENDER or not (glyph.source and text.text[glyph.cluster].islower()):
            continue
        near = small[(abs(small_x - x[(start + stop) // 2]) < _BESIDE) & (small_line == line[start])]
        old, new, letter = before[near], after[near], after[start:stop]
        if len(near) < 2 or old.max() - old.min() < 0.5:
            continue
        # By regression, since the extent of the ink would count the pen's width as height.
        spread = old - old.mean()
        height = spread.dot(new) / spread.dot(spread)
        for was, now in ((top - old.max(), letter.max() - new.max()), (old.min() - foot, new.min() - letter.min())):
            if was >= _AN_ASCENDER and now < min(_PLAIN, _OF_THE_FONTS * was) * height:
                return False
    return True
