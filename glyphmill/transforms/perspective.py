from typing import Annotated, Any

import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.corners import convex, turns
from glyphmill.randomness import Draws, Floats, each_image
from glyphmill.stages import Frame
from glyphmill.value_types import Number, NumberList
from glyphmill.values import Vector

EXAMPLES = ["--perspective_transform 0.3,0,0.7,0,0,1,1,1", "--random_perspective_transform 0.12"]
_SQUARE = np.array([0.0, 0, 1, 0, 0, 1, 1, 1])
_TRIES = 5
# Twice the area of the triangle at each corner; below this the quadrilateral is all but flat there.
_LEAST_TURN = 0.05


_CORNERS = NumberList(Number(float, -10, 10), [8], lambda numbers: convex(Vector.rounded(numbers)), "X,Y,...")


def sample(
    draws: Draws,
    *,
    perspective_transform: Annotated[Vector | None, _CORNERS, Flag("-pt")] = None,
    random_perspective_transform: Annotated[
        float | None, Flag("-rpt", 0, 1, bare=0.05, beats=["perspective_transform"])
    ] = None,
) -> dict[str, Any]:
    """
    perspective_transform: Warp the text so that the corners top left, top right, bottom left and bottom right land on
        these four points. Each is x,y in a unit square with y down, so 0,0,1,0,0,1,1,1 changes nothing.
    random_perspective_transform: Warp the text by moving its four corners at random. The value is the standard
        deviation of each move, as a fraction of the side. The flag alone means 0.05.
    """
    if random_perspective_transform is None:
        return {"perspective_corners": perspective_transform} if perspective_transform else {}
    deviations = each_image(draws.value("random_perspective_transform", random_perspective_transform), len(draws))
    return {"perspective_corners": list(map(Vector, _convex_corners(draws, np.array(deviations, float)).tolist()))}


def _convex_corners(draws: Draws, deviations: Floats, attempt: int = 0) -> Floats:
    corners = (_SQUARE + deviations[:, None] * draws.normal(f"perspective_corners {attempt}", 8)).round(4) + 0.0
    if len(bent := (turns(corners).min(axis=1) <= _LEAST_TURN).nonzero()[0]):
        is_last = attempt + 1 == _TRIES
        corners[bent] = _SQUARE if is_last else _convex_corners(draws.only(bent), deviations[bent], attempt + 1)
    return corners


def transform(frame: Frame, *, perspective_corners: Annotated[Vector, _CORNERS]) -> Frame:
    """Warp the text by moving its four corners. Text that would leave the image is moved back in."""
    frame.corners = perspective_corners
    return frame
