import math
from typing import Annotated

import cv2

from glyphmill.options import Flag
from glyphmill.outline import Outline, corners
from glyphmill.transforms._pinhole import pinhole

EXAMPLES = ["--view_side 55 --view_distance 1.5", "--view_side -45 --view_below 25"]

Angle = Annotated[float, Flag(least=-70, most=70)]


def transform(
    outline: Outline,
    *,
    view_side: Angle = 0,
    view_below: Angle = 0,
    view_distance: Annotated[float, Flag(least=1, most=1000)] = 4,
) -> Outline:
    """The text on a wall, as a pinhole camera that is aimed at its middle sees it. The crop stays upright.

    view_side: How far to the left of the text the camera stands, in degrees from straight in front.
    view_below: How far below it, in degrees. Seen from a side and from below, a line falls toward its far end.
    view_distance: From the camera to the text, in diagonals of the text. From near, the far end is smaller.
    """
    low, high = corners(outline.ink_points)
    seen, zoom = pinhole(view_side, view_below, view_distance * max(math.dist(low, high), 1e-6))
    return outline.moved(cv2.perspectiveTransform((outline.points - (low + high) / 2)[None], seen)[0], zoom)
