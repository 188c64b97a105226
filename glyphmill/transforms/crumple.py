import cmath
import math
from typing import Annotated, Any

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.options import Flag
from glyphmill.outline import Points, as_complex, as_points
from glyphmill.randomness import Noise
from glyphmill.stages import Sheet
from glyphmill.transforms._fields import smooth
from glyphmill.transforms._laying import lay
from glyphmill.transforms._sheet_light import Shade, cell_of, in_cells, shared

EXAMPLES = ["--crumple 0.8 --background 235,235,230"]
_FACETS = ((11, 0.8), (5, -0.7), (2.4, 0.55))  # their size in em, and their slope
_PATCH, _KNOT = 12, 1.5  # em
_SHADE, _SHIFT = 0.085, 0.12  # for a slope of 1
_HAIRLINE, _MOST_HAIRLINES = 0.3, 200  # the share of the light that the darkest takes


def transform(sheet: Sheet, *, crumple: Annotated[float, Flag(least=0, most=1)] = 0, noise: Noise) -> Sheet:
    """Crumple a page, so that it has creases in all directions and its lines waver with them.

    crumple: Crumple the page, so that it has creases in all directions and its lines waver. 0 is flat, and 1 gives the
        deepest creases. They hide no text.
    """
    shade, cell = shared(sheet, Shade), cell_of(sheet)
    shape, em = shade.light.shape, sheet.em / cell
    creases = [_creases(shape, max(size * em, 2), noise) for size, _ in _FACETS]
    heights = np.sum([slope * _facets(shape, own) for own, (_, slope) in zip(creases, _FACETS, strict=True)], axis=0)
    lamp, lean = (cmath.rect(1, 2 * math.pi * turn) for turn in noise.fractions(2))
    towards_the_lamp = np.array([[0, -lamp.imag, 0], [-lamp.real, 0, lamp.real], [0, lamp.imag, 0]]) / 2
    slopes = cv2.filter2D(heights, -1, towards_the_lamp, borderType=cv2.BORDER_REPLICATE)
    patches = (smooth(noise, shape, _PATCH * em).astype(np.float32) - 60).clip(10, 110) / 70
    shade.light *= 1 + crumple * _SHADE * (slopes * patches - 0.8)
    # The longer creases have a dark line at their bottom, which fades toward their ends.
    ends = as_complex(np.concatenate(creases[:2]) * (sheet.width / shape[1], sheet.height / shape[0])).reshape(-1, 2)
    ends = ends[:_MOST_HAIRLINES]
    paths = np.linspace(ends[:, 0], ends[:, 1], 7, axis=1)
    paths += as_complex(noise.signed(len(ends), 7, 2)).reshape(-1, 7) * sheet.em / 14
    for path, share in zip(paths, (crumple * _HAIRLINE * noise.signed(len(ends)) ** 2).tolist(), strict=True):
        shade.creases += [(path, share / 2), (path[2:-2], share)]

    size = in_cells(shape[::-1], max(_KNOT * em, 1))
    knots = cv2.blur(cv2.resize(heights, size, interpolation=cv2.INTER_AREA), (3, 3))
    knots = np.pad((knots - knots.mean()) * (cell * crumple * _SHIFT), (0, 1), "edge").astype(float)
    scale = size[0] / sheet.width, size[1] / sheet.height

    def wavering(points: Points) -> Points:
        x, y = ((points[:, axis] * scale[axis] - 0.5).clip(0, size[axis] - 1) for axis in (0, 1))
        return as_points(as_complex(points) + lean * _between(knots, x, y))

    return lay(sheet, wavering)


def _creases(shape: tuple[int, ...], size: float, noise: Noise) -> Points:
    """The two ends of each, in cells."""
    count = math.ceil(shape[0] * shape[1] / size**2)
    middles, halves = (noise.signed(count, 1, 2) + 1) * (shape[1] / 2, shape[0] / 2), noise.signed(count, 1, 2)
    return np.concatenate([middles - 0.6 * size * halves, middles + 0.6 * size * halves], axis=1)


def _facets(shape: tuple[int, ...], creases: Points) -> NDArray[Any]:
    """The distance to the nearest crease: planes and cones that meet in straight ridges, as those of paper do."""
    bare = cv2.polylines(np.ones(shape, np.uint8), list(creases.astype(np.int32)), False, 0)
    x, y = creases[0].mean(axis=0).astype(int)
    bare[y, x] = 0  # In a tiny field, rounding may leave every line outside.
    return cv2.GaussianBlur(cv2.distanceTransform(bare, cv2.DIST_L2, cv2.DIST_MASK_5), (3, 3), 0.5)


def _between(knots: NDArray[Any], x: Points, y: Points) -> Points:
    """Bilinear. OpenCV's `remap` would round the places, and leave steps."""
    left, top, wide = x.astype(np.intp), y.astype(np.intp), knots.shape[1]
    at, x, y = top * wide + left, x - left, y - top
    upper, lower = (knots.take(row) * (1 - x) + knots.take(row + 1) * x for row in (at, at + wide))
    return upper + (lower - upper) * y
