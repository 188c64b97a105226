"""How wide a pen a glyph can take before its strokes run together. Lengths are in the skeleton's pixels."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.outline import as_points
from glyphmill.typesetting.centre_lines.strokes import Stroke

_MOST_OVERLAP = 0.1  # of the ink that the strokes would have if none touched another
_WIDEST = 20  # the greatest radius tried, and so the margin that it needs
_RADII = np.arange(1, _WIDEST + 1)


def widest_line(found: Sequence[Stroke], shape: tuple[int, ...], gaps: Sequence[float], own_radius: float) -> float:
    """`gaps` are the widths of the holes in the font's glyph, whose own strokes are never too wide."""
    paths = [np.array(stroke.path) for stroke in found]
    paper = np.ones((shape[0] + 2 * _WIDEST, shape[1] + 2 * _WIDEST), np.uint8)
    cv2.polylines(paper, [(as_points(path) + _WIDEST).astype(np.int32) for path in paths], False, 0)
    away = cv2.distanceTransform(paper, cv2.DIST_L2, 5)
    inked = np.bincount((away[away < _WIDEST] + 0.5).astype(int), minlength=_WIDEST + 1).cumsum()[1:]
    length = sum(abs(np.diff([*path[::3], path[-1]])).sum() for path in paths)
    ends = sum(sum(stroke.free) for stroke in found)
    apart = (2 * _RADII + 1) * length + ends * np.pi / 2 * _RADII**2
    widest = 2 * int(_RADII[inked < (1 - _MOST_OVERLAP) * apart].min(initial=_WIDEST)) - 1
    if len(found) > 1 and (pieces := _pieces(away, own_radius)) > 1:  # The dot of an i stays off its stem.
        while widest > 2 * own_radius and _pieces(away, widest / 2 + 1.5) < pieces:
            widest -= 2
    # The largest loop stays open, though it is little of the ink. So do most of the cells of 書.
    spare = sorted(gaps)[len(gaps) // 2] / 2 if len(gaps) > 2 else max(gaps, default=np.inf)
    return float(max(min(widest, 2 * own_radius + spare - 2), 2 * own_radius - 2, 2))


def _pieces(away: NDArray[Any], radius: float) -> int:
    return int(cv2.connectedComponents((away <= radius).view(np.uint8))[0]) - 1
