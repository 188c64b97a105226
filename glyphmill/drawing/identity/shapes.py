"""The pieces, loops and gaps of one cluster. Lengths are in pixels of a raster that does not depend on the image's."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from glyphmill.freetype_text_generator import rasterize, rasterize_apart
from glyphmill.outline import Outline, as_complex, as_points
from glyphmill.stages import Pixels

PIXELS_A_BODY = 32
_LONGEST, _CLEAR = 400, 2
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
IN_A_WORD = Tolerance(100, 60, 5, 0.66)


class Shape(NamedTuple):
    pieces: int
    loops: list[float]  # their areas, the largest first
    openness: float  # the share of the strokes' edges that no other stroke covers


class Demands(NamedTuple):
    """What a distorted cluster must show."""

    pieces: int
    traced_pieces: int  # A pen can be finer, so with one a mark stays apart across the narrowest gap.
    loops: list[float]  # their least areas
    most_loops: int
    openness: float

    def met_by(self, shape: Shape, tolerance: Tolerance, traced: bool, added_loops: int = 0) -> bool:
        return (
            shape.pieces >= (self.traced_pieces if traced else self.pieces)
            and shape.openness >= self.openness
            and len(shape.loops) >= len(self.loops)
            and all(area >= least for area, least in zip(shape.loops, self.loops, strict=False))
            and sum(area >= tolerance.new_loop for area in shape.loops) <= self.most_loops + added_loops
        )


class Strip(NamedTuple):
    """Clusters side by side and clear of each other, so that one raster and one search for contours serve a word."""

    coverage: Pixels
    lefts: list[int]  # where each begins
    edges: list[float]  # the length of each one's contours

    def cells(self) -> list[Pixels]:
        return [self.coverage[:, left:right] for left, right in pairwise([*self.lefts, None])]

    def shapes(self, level: int = _SOFT) -> list[Shape]:
        inked = cv2.threshold(self.coverage, level, 1, cv2.THRESH_BINARY)[1]
        contours, tree = cv2.findContours(inked, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        pieces, seen = [0] * len(self.lefts), [0.0] * len(self.lefts)
        loops: list[list[float]] = [[] for _ in self.lefts]
        for contour, parent in zip(contours, tree[0, :, 3].tolist() if contours else (), strict=True):
            at = bisect_right(self.lefts, contour.item(0)) - 1
            # A contour runs through the outermost pixels of the ink, so half its length lies between it and the paper.
            area, length = cv2.contourArea(contour), cv2.arcLength(contour, True)
            seen[at] += length
            if parent < 0:
                pieces[at] += area + length / 2 + 1 >= _SPECK
            elif (hole := area - length / 2 + 1) >= 1:
                loops[at].append(hole)
        found = zip(pieces, loops, seen, self.edges, strict=True)
        return [Shape(count, sorted(own, reverse=True), shown / max(edges, 1)) for count, own, shown, edges in found]


def in_a_strip(outline: Outline, body: float, clusters: Sequence[Sequence[int]] = ()) -> Strip:
    """Each cluster is a list of glyphs. Other glyphs are left out; with no list, all are one cluster."""
    starts, points = outline.glyph_starts, as_complex(outline.ink_points)
    lows, highs = (corners.tolist() for corners in outline.glyph_corners)
    lengths = np.add.reduceat(outline.edges, starts).tolist()
    clusters = clusters or [range(len(starts))]
    boxes = [(*_corner(min, lows, own), *_corner(max, highs, own)) for own in clusters]
    longest = max([max(right - left, high - low) for left, low, right, high in boxes])
    scale = min(PIXELS_A_BODY / body, _LONGEST / max(longest, 1e-6))
    moves, lefts, height = [(0j, 0j)] * len(starts), [0], 0  # a factor and a shift for each glyph
    for own, (left, low, right, high) in zip(clusters, boxes, strict=True):
        for at in own:
            moves[at] = scale, complex(lefts[-1] + _CLEAR - left * scale, _CLEAR - low * scale)
        lefts.append(lefts[-1] + int((right - left) * scale) + 2 * _CLEAR + 1)
        height = max(height, int((high - low) * scale) + 2 * _CLEAR + 1)
    factors, shifts = np.array(moves).repeat([stop - start for start, stop in pairwise([*starts, len(points)])], 0).T
    placed, width = outline.moved(as_points(points * factors + shifts)), lefts.pop()
    if all(len(own) == 1 for own in clusters):
        coverage = rasterize_apart(placed, [own[0] for own in clusters], width, height)
    else:
        coverage = rasterize(placed, width, height)
    return Strip(coverage, lefts, [scale * sum([lengths[at] for at in own]) for own in clusters])


def _corner(extreme: Callable[..., float], corners: list[list[float]], glyphs: Sequence[int]) -> Iterable[float]:
    return corners[glyphs[0]] if len(glyphs) == 1 else map(extreme, *[corners[at] for at in glyphs])


def demands_of(strip: Strip, glyphs: int, tolerance: Tolerance) -> Demands:
    """From one cluster of so many glyphs, as the font draws it."""
    spread = strip._replace(coverage=cv2.dilate(strip.coverage, np.ones((tolerance.gap + 1,) * 2, np.uint8)))
    (own,), (sharp,), (closed,) = strip.shapes(), strip.shapes(SHARP), spread.shapes()
    loops = [min(area, max(_LEAST_LOOP, _OF_A_LOOP * area)) for area in sharp.loops if area >= tolerance.old_loop]
    most = max(len(shape.loops) for shape in (own, sharp, closed))
    openness = min(tolerance.openness, _OF_THE_FONTS_OPENNESS * own.openness)
    pieces = _most_of(own.pieces), _most_of(max(own.pieces, min(sharp.pieces, glyphs)))
    return Demands(*pieces, loops[: _most_of(len(loops))], most + most // _MANY, openness)


def _most_of(count: int) -> int:
    return count if count <= _MANY else max(_MANY, round(_OF_MANY * count))
