"""Weights for static fonts: by how much to widen or narrow a glyph's strokes."""

from functools import lru_cache

import cv2
import numpy as np

from glyphmill.freetype_text_generator import Face, bounds, rasterize

_PIXELS = 160


def thickening(face: Face, index: int, weight_change: float) -> float:
    """In em. A change of 300, regular to bold, widens strokes by 60%, about as type designers do.

    Narrowing goes by the thinnest strokes, so that the bar of an e is never lost.
    """
    thinnest, typical = _stroke_widths(face, index)
    return weight_change / 300 * 0.6 * (typical if weight_change > 0 else thinnest)


@lru_cache(maxsize=65_536)
def _stroke_widths(face: Face, index: int) -> tuple[float, float]:
    """The thinnest and the typical, in em."""
    if not (glyph := face.load(index)):
        return 0, 0
    left, low, right, high = bounds(glyph)
    scale = _PIXELS / max(right - left, high - low, 0.01)
    ink = rasterize(glyph.moved((glyph.points - (left, low)) * scale + 1), _PIXELS + 2, _PIXELS + 2) >> 7
    depth = cv2.distanceTransform(ink, cv2.DIST_L2, 3)
    middles = np.sort(depth[(depth >= cv2.dilate(depth, np.ones((3, 3)))) & (depth > 0)])
    if not len(middles):
        return 0, 0
    thinnest, typical = (2 * float(middles[int(len(middles) * share)]) - 1 for share in (0.1, 0.6))
    # A dot is all one stroke, and would swell without this bound.
    return min(thinnest / scale, 0.12), min(typical / scale, 0.12)
