from typing import Annotated

import numpy as np

from glyphmill.options import Flag
from glyphmill.outline import Outline, Points
from glyphmill.stages import Guard

EXAMPLES = ["--stretch_ascender 300", "--stretch_ascender -120", "--stretch_descender 300"]
_ASCENDER_EM = 0.2
_MOST_SHORTENING = 2 / 3  # Any more, and an h would be an n.


def transform(
    outline: Outline,
    *,
    stretch_ascender: Annotated[int, Flag("-ascender", -10_000, 10_000)] = 0,
    stretch_descender: Annotated[int, Flag("-descender", -10_000, 10_000)] = 0,
    guard: Guard,
) -> Outline:
    """Lengthen or shorten what rises above the small letters or hangs below them.

    stretch_ascender: Lengthen the parts that rise above the small letters, as in b and d, by this many font units. An
        em usually has 1,000 or 2,048. A negative value shortens them.
    stretch_descender: Lengthen the parts that hang below the baseline, as in p and y, by this many font units. A
        negative value shortens them.
    """
    if outline.vertical:
        return outline
    top, bottom, unit, *_ = outline.metrics
    least = -round(_ASCENDER_EM * _MOST_SHORTENING / unit)
    asked = {"stretch_ascender": stretch_ascender, "stretch_descender": stretch_descender}
    if too_short := [name for name, amount in asked.items() if amount < least]:
        guard.text_lost(**dict.fromkeys(too_short, least))
    points = outline.points.copy()
    heights = outline.points[:, 1] - outline.baseline
    points[:, 1] += _shift(heights - top, stretch_ascender * unit)
    points[:, 1] -= _shift(bottom - heights, stretch_descender * unit)
    return outline.moved(points)


def _shift(beyond: Points, amount: float) -> Points:
    """It builds up along the ascender so that no stroke tears."""
    return np.clip(beyond / _ASCENDER_EM, 0, 1) * amount
