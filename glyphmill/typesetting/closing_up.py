"""No font kerns its letters with another's, and a gap beside a borrowed one might be read as a space."""

from collections.abc import Sequence

from glyphmill.typesetting.glyphs import Glyph

_WIDEST = 0.3  # in heights of the small letters


def closed_up(text: str, glyphs: Sequence[Glyph], letter_spacing: float) -> list[Glyph]:
    letter_spacing *= any(glyph.spaced for glyph in glyphs)  # Or else the row is stored without it.
    closed, shift, reached, last = list[Glyph](), 0.0, None, 0
    for glyph in glyphs:
        if not (glyph.outline and text[glyph.cluster].isalnum()):
            reached = None
        else:
            metrics, size = glyph.outline.metrics, glyph.look.size
            x, y = glyph.outline.points.T
            upright = glyph.x + x - (metrics.slant + glyph.look.shear) * y
            if reached is not None and glyph.cluster != closed[last].cluster and _meet(closed[last], glyph):
                excess = max(upright.min() - reached - _WIDEST * size * metrics.x_height - letter_spacing, 0)
                closed[last] = closed[last]._replace(advance=closed[last].advance - excess)
                shift += excess
            reached = upright.max() if reached is None else max(upright.max(), reached)
            last = len(closed) if glyph.advance else last
        closed.append(glyph._replace(x=glyph.x - shift))
    return closed


def _meet(left: Glyph, right: Glyph) -> bool:
    is_borrowed = left.look.borrowed or right.look.borrowed
    return is_borrowed and bool(left.source and right.source and left.source[0] != right.source[0])
