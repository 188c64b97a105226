"""Only its height tells an h from an n, a y from a v, a ל from a כ and a י from a ו."""

from statistics import median

import numpy as np

from glyphmill.outline import Outline
from glyphmill.typesetting.layout import Typeset

# In heights of the small letters or, in a text that has none, of its usual letters.
# A letter's top or foot is at least so far from the others' in the font. Among small letters, a t is not.
_DISTINCT, _DISTINCT_AMONG_SMALL = 0.22, 0.3
_DISTINCT_BY_HAND = 0.55  # Its small letters differ in height from the start.
_PLAIN, _OF_THE_FONTS = 0.42, 0.8  # It must be so far afterwards or, if that is less, this share of that.
_BESIDE = 1.3  # It is compared with the letters up to this far away.
_PEN = 0.1  # A foot that hangs above the line may come this much nearer, as any does under a broad pen.


def keeps_heights(text: Typeset, written: Outline, direction: complex) -> bool:
    """Of ascenders, descenders and what hangs above the line. `direction` is that of the line as it was written."""
    plain, starts = text.outline, text.outline.glyph_starts
    letters = [at for at, glyph in enumerate(text.glyphs) if glyph.advance]
    if plain.vertical or len(letters) < 2:
        return True
    x, y = plain.points.T
    line = np.zeros(len(y)) + plain.baseline
    above = y - line
    tops, feet = np.maximum.reduceat(above, starts).tolist(), np.minimum.reduceat(above, starts).tolist()
    body, distinct = plain.metrics.x_height, _DISTINCT_AMONG_SMALL
    if not has_small_letters(text.text):
        body, distinct = max(median([tops[at] for at in letters]), 0.2), _DISTINCT
    if text.is_by_hand:
        distinct = _DISTINCT_BY_HAND
    before, after = above / body, written.ink_points @ np.array([-direction.imag, direction.real])
    small, stops = np.flatnonzero((before > -0.1) & (before < 1.05)), [*starts[1:], len(x)]
    small_x, small_line = x[small], line[small]
    for at in letters:
        top, foot = tops[at] / body, feet[at] / body
        if max(top - 1, abs(foot)) < distinct:
            continue
        start, stop = starts[at], stops[at]
        near = small[(abs(small_x - x[(start + stop) // 2]) < _BESIDE * body) & (small_line == line[start])]
        old, new, letter = before[near], after[near], after[start:stop]
        if len(near) < 2 or (high := old.max()) - (low := old.min()) < 0.5:
            continue
        # By regression, since the extent of the ink would count the pen's width as height.
        spread = old - old.mean()
        height = max(spread.dot(new) / spread.dot(spread), 1e-6)
        rises, lifted = (letter.max() - new.max()) / height, (letter.min() - new.min()) / height
        for was, now in ((top - high, rises), (low - foot, -lifted), (foot - low, lifted + _PEN)):
            if was >= distinct and now < min(_PLAIN, _OF_THE_FONTS * was):
                return False
    return True


def has_small_letters(text: str) -> bool:
    return text.upper() != text
