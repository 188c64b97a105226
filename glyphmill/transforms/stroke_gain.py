from typing import Annotated

import numpy as np

from glyphmill.options import Flag, Risk
from glyphmill.outline import Outline, as_complex, as_points
from glyphmill.transforms._contours import chords, unit

PER_WRITER = True
EXAMPLES = ["--stroke_gain 0.1"]

Limit = Annotated[float | None, Flag(least=0, most=1, dropped_by=["stroke_gain", "stroke_gain=off"])]


def transform(
    outline: Outline,
    *,
    stroke_gain: Annotated[float, Flag(least=0, most=0.12, risk=Risk(0, 0, ("gaps",)))] = 0,
    stroke_gain_until: Limit = None,
) -> Outline:
    """Widen the font's own strokes, all by the same amount. It does nothing to text that is written with the pen.

    stroke_gain: Widen the font's strokes by this much, in heights of the small letters.
    stroke_gain_until: Stop --stroke_gain where the strokes reach this mean width, in heights of the small letters. It
        keeps heavy fonts from filling in.
    """
    if outline.traced:
        return outline
    points, body = as_complex(outline.points.copy()), outline.body
    ink = points[: len(outline.tags)]
    along = chords(ink, outline.contour_ends)
    if stroke_gain_until is not None:
        width = abs(np.vdot(ink, along).imag) / abs(along).sum()  # Twice the area over the perimeter.
        stroke_gain = min(stroke_gain, max(stroke_gain_until - float(width) / body, 0))
    ink += unit(along) * (0.5j * stroke_gain * body)
    return outline.moved(as_points(points))
