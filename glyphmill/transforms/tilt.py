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
    """A page as a camera sees it at an angle. It is eased where text would be squeezed to under half.

    tilt_side: How far to the left of the sheet the camera is held, in degrees from straight above it.
    tilt_below: How far toward the sheet's foot, in degrees.
    tilt_distance: From the camera to the sheet, in diagonals of the sheet. From near, the far end is smaller.
    """
    x, y = sheet.width / 2, sheet.height / 2
    matrix, _ = pinhole(tilt_side, -tilt_below, tilt_distance * math.hypot(sheet.width, sheet.height))

    def tilted(points: Points) -> Points:
        return cv2.perspectiveTransform(moved_by(points, -x, -y)[None], matrix)[0] if len(points) else points

    return keep_readable(lay(sheet, tilted), guard)
