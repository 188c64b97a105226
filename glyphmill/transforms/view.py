import math
from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.outline import Outline, corners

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
    side, below = math.radians(view_side), math.radians(view_below)
    zoom, distance = math.sqrt(math.cos(side) * math.cos(below)), view_distance * max(math.dist(low, high), 1e-6)
    seen = [
        [math.cos(side) / zoom, 0, 0],
        [-math.sin(side) * math.sin(below) / zoom, math.cos(below) / zoom, 0],
        [math.sin(side) * math.cos(below) / distance, math.sin(below) / distance, 1],
    ]
    return outline.moved(cv2.perspectiveTransform((outline.points - (low + high) / 2)[None], np.array(seen))[0], zoom)
