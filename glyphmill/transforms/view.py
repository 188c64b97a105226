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
    """Show the text on a wall, as a camera sees it from the side or from below. The crop stays upright.

    view_side: Look at the text from this many degrees to its left, as at a sign on a wall.
    view_below: Look at the text from this many degrees below it. Together with --view_side, a line falls toward its far
        end.
    view_distance: Set the camera's distance for --view_side and --view_below, in diagonals of the text. The nearer it
        is, the smaller the far end looks.
    """
    low, high = corners(outline.ink_points)
    seen, zoom = pinhole(view_side, view_below, view_distance * max(math.dist(low, high), 1e-6))
    return outline.moved(cv2.perspectiveTransform((outline.points - (low + high) / 2)[None], seen)[0], zoom)
