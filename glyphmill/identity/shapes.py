"""The pieces, loops and gaps of one cluster. Lengths are in pixels of a raster that does not depend on the image's."""

from typing import NamedTuple

import cv2
import numpy as np

from glyphmill.freetype_text_generator import rasterize
from glyphmill.outline import Outline
from glyphmill.stages import Pixels

PIXELS_A_BODY = 32
_LONGEST = 400
# Coverage that counts as ink. By the first, the finest line is unbroken and a hairline gap is closed, as to the eye.
_SOFT, SHARP = 24, 127
_SPECK = 3  # an area
_LEAST_LOOP, _OF_A_LOOP = 12, 0.25  # the area that a loop must keep: so much, and this share of the font's
_MANY, _OF_MANY = 4, 0.65  # Among more pieces or loops than this, as in Han, a reader misses none of a few.
_OF_THE_FONTS_OPENNESS = 0.9


class Tolerance(NamedTuple):
    old_loop: float  # the area of the smallest loop that may not be filled
    new_loop: float  # and of the smallest that may not be added
    gap: int  # the width of a gap that may close
    openness: float


ALONE = Tolerance(5, 1, 0, 0.78)
# The letters around it help, so people fill the eye of an e and close an open a.
IN_A_WORD = Tolerance(60, 60, 5, 0.66)


class Shape(NamedTuple):
    pieces: int
    loops: list[float]  # their areas, the largest first
    openness: float  # the share of the strokes' edges that no other stroke covers


class Demands(NamedTuple):
    """What a distorted cluster must show."""

    pieces: int
    loops: list[float]  # their least areas
    most_loops: int
    openness: float

    def met_by(self, shape: Shape, tolerance: Tolerance) -> bool:
        return (
            shape.pieces >= self.pieces
            and shape.openness >= self.openness
            and len(shape.loops) >= len(self.loops)
            and all(area >= least for area, least in zip(shape.loops, self.loops, strict=False))
            and sum(area >= tolerance.new_loop for area in shape.loops) <= self.most_loops
        )


def filled(outline: Outline, body: float) -> tuple[Pixels, float]:
    """Its coverage, and the length of its contours there."""
    points = np.ascontiguousarray(outline.ink_points, float).view(complex).ravel()
    corner, far = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    scale = min(PIXELS_A_BODY / body, _LONGEST / max(abs(far - corner), 1e-6))
    points, size = (points - corner) * scale + (2 + 2j), (far - corner) * scale
    coverage = rasterize(outline.moved(points.view(float).reshape(-1, 2)), int(size.real) + 5, int(size.imag) + 5)
    return coverage, outline.perimeter * scale


def shape_of(coverage: Pixels, edges: float, level: int = _SOFT) -> Shape:
    contours, tree = cv2.findContours((coverage > level).view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    pieces, loops, seen = 0, [], 0.0
    for contour, parent in zip(contours, tree[0, :, 3].tolist() if contours else (), strict=True):
        # A contour runs through the outermost pixels of the ink, so half its length lies between it and the paper.
        area, length = cv2.contourArea(contour), cv2.arcLength(contour, True)
        seen += length
        if parent < 0:
            pieces += area + length / 2 + 1 >= _SPECK
        elif (hole := area - length / 2 + 1) >= 1:
            loops.append(hole)
    return Shape(pieces, sorted(loops, reverse=True), seen / max(edges, 1))


def demands_of(plain: Outline, body: float, has_pen: bool, tolerance: Tolerance) -> Demands:
    """From the font's own outline. A pen can be finer, so with one a mark stays apart across the narrowest gap."""
    coverage, edges = filled(plain, body)
    own, sharp = shape_of(coverage, edges), shape_of(coverage, edges, SHARP)
    closed = shape_of(cv2.dilate(coverage, np.ones((tolerance.gap + 1,) * 2, np.uint8)), edges)
    loops = [min(area, max(_LEAST_LOOP, _OF_A_LOOP * area)) for area in sharp.loops if area >= tolerance.old_loop]
    most = max(len(shape.loops) for shape in (own, sharp, closed))
    openness = min(tolerance.openness, _OF_THE_FONTS_OPENNESS * own.openness)
    pieces = max(own.pieces, min(sharp.pieces, len(plain.glyph_starts)) if has_pen else 0)
    return Demands(_most_of(pieces), loops[: _most_of(len(loops))], most + most // _MANY, openness)


def _most_of(count: int) -> int:
    return count if count <= _MANY else max(_MANY, round(_OF_MANY * count))
