"""Many hands loop the foot of a 2, and few fonts do."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from glyphmill.outline import Complex

# No other: a loop would make a 7 a 9, a v a γ, and the Kannada 7 a 3.
LOOPED = "2"
_REACH, _NEAR = 0.62, 0.06  # of the glyph's height: how far the arms swing, and what counts as at the corner


def curls(curves: Sequence[Complex], height: float) -> list[NDArray[np.floating]]:
    """For each point of each stroke, how far to its left it swings, up to 1, for the corner's two arms to cross."""
    points = np.concatenate(curves)
    corner = points[(points.real + 0.7 * points.imag).argmin()]
    found: list[NDArray[np.floating]] = [np.zeros(len(curve)) for curve in curves]
    arms = []
    for curve, curl in zip(curves, found, strict=True):
        if abs(curve[at := abs(curve - corner).argmin()] - corner) < _NEAR * height:
            # Each is a view that starts at the corner.
            arms += [(curve[at::way], curl[at::way], way) for way in (1, -1) if len(curve[at::way]) > 3]
    if len(arms) == 2:
        arms.sort(key=lambda arm: np.angle(arm[0][3] - corner))
        for (arm, curl, way), side in zip(arms, (1, -1), strict=True):
            reached = abs(np.diff(arm, prepend=arm[0])).cumsum()
            curl += side * way * np.sin(np.pi * (reached / min(_REACH * height, reached[-1])).clip(0, 1) ** 0.6)
    return found
