import math
from typing import Annotated

import numpy as np

from glyphmill.options import Flag
from glyphmill.outline import Outline, Points
from glyphmill.transforms._along_the_text import warped

EXAMPLES = ["--arc 70", "--arc -140"]
_LEAST_RADIUS = 1.5  # text heights; on a tighter circle the inner ends of the letters are crushed


def transform(outline: Outline, *, arc: Annotated[float, Flag(least=-330, most=330)] = 0) -> Outline:
    """Bend the text round a circle.

    arc: Bend the text round a circle, so that it spans this many degrees. A positive value arches upward. A short text
        bends less, since the radius is at least one and a half times its height.
    """

    def warp(along: Points, above: Points, length: float, height: float) -> tuple[Points, Points]:
        radius = math.copysign(max(length / math.radians(abs(arc)), _LEAST_RADIUS * height), arc)
        return (radius + above) * np.sin(along / radius), (radius + above) * np.cos(along / radius) - radius

    return warped(outline, warp) if abs(arc) > 1e-3 else outline
