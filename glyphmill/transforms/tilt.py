import math
from typing import Annotated

import cv2

from glyphmill.options import Flag
from glyphmill.outline import Points, moved_by
from glyphmill.stages import Guard, Sheet
from glyphmill.transforms._laying import keep_readable, lay
from glyphmill.transforms._pinhole import pinhole

EXAMPLES = ["--tilt_below 30 --desk 2", "--tilt_side 30 --tilt_below 15 --desk 2"]

Angle = Annotated[float, Flag(least=-60, most=60)]


def transform(
    sheet: Sheet,
    *,
    tilt_side: Angle = 0,
    tilt_below: Angle = 0,
    tilt_distance: Annotated[float, Flag(least=0.8, most=1000)] = 1.3,
    guard: Guard,
) -> Sheet:
    """Photograph a page at an angle. The angle is lessened where it would squeeze text to under half its size.

    tilt_side: Photograph the page from this many degrees to its left. At 0 the camera is straight above it.
    tilt_below: Photograph the page from this many degrees toward its foot.
    tilt_distance: Set the camera's distance for --tilt_side and --tilt_below, in diagonals of the page. The nearer it
        is, the smaller the far end looks.
    """
    x, y = sheet.width / 2, sheet.height / 2
    matrix, _ = pinhole(tilt_side, -tilt_below, tilt_distance * math.hypot(sheet.width, sheet.height))

    def tilted(points: Points) -> Points:
        return cv2.perspectiveTransform(moved_by(points, -x, -y)[None], matrix)[0] if len(points) else points

    return keep_readable(lay(sheet, tilted), guard)
