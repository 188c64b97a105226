"""A line of an image made straight and level, by following its baseline.

Points are complex numbers. A column of the cut is a line across the baseline, so letters keep their slant, and vertical
text comes to lie with its top at the left.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.exporting.shapes import Polygon, is_clockwise, unit
from glyphmill.outline import Complex, as_complex, as_points
from glyphmill.stages import Pixels

_SMOOTHING = 0.6  # heights of the line. A hand's waver is shorter, and stays in the cut.
_MOST_TAPER = 0.4  # by which an end is taller than the middle
_BEYOND = 2  # heights of the line, by which the strip goes on past each end
_COARSE, _AT_ONCE = 4, 4096  # columns: in a step along an edge, and in one call to OpenCV


class Extent(NamedTuple):
    """In a strip: columns, and pixels below the baseline."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top


class Strip:
    def __init__(self, baseline: Polygon, polygon: Polygon) -> None:
        height = max(min(cv2.minAreaRect(np.array(polygon, np.float32))[1]), 2)
        # The polygon of a bent line has a point above and below each of the baseline's.
        height = min(height, 2 * math.dist(polygon[0], polygon[-1]) + 2) if len(baseline) > 2 else height
        self._origins = _smooth(as_complex(baseline), height, abs(as_complex(polygon) - complex(*baseline[0])).min())
        self._onward = unit(np.gradient(self._origins))
        self._down = self._onward * (1j if is_clockwise(polygon) else -1j)
        edge = _in_short_steps(as_complex(polygon), height)
        self._down = self._down * _taper(self._places(edge), len(self._origins))
        self.whole = _extent(self._places(edge))

    def extent(self, polygon: Polygon) -> Extent:
        return _extent(self._places(as_complex(polygon)))

    def edge(self, extent: Extent) -> NDArray[np.float32]:
        """Of that part of the strip, in the image."""
        columns = np.linspace(extent.left, extent.right, 2 + int((extent.right - extent.left) / _COARSE))
        top, bottom = self._points(columns, np.array([extent.top, extent.bottom]))
        return as_points(np.concatenate([top, bottom[::-1]])).astype(np.float32)

    def cut(self, pixels: Pixels, extent: Extent, ground: tuple[float, ...]) -> Pixels:
        """What lies outside the image has the colour `ground`."""
        width, height = (math.ceil(round(side, 1)) for side in (extent.right - extent.left, extent.height))
        columns, rows = extent.left + 0.5 + np.arange(width), extent.top + 0.5 + np.arange(height)
        pieces = []
        for start in range(0, width, _AT_ONCE):
            points = as_points(self._points(columns[start : start + _AT_ONCE], rows).ravel()) - 0.5
            x, y = points.T.reshape(2, height, -1)
            left, top = (
                int(np.clip(own.min() - 2, 0, side - 1)) for own, side in zip((x, y), pixels.shape[1::-1], strict=True)
            )
            near = pixels[top : max(int(y.max()) + 4, top + 1), left : max(int(x.max()) + 4, left + 1)]
            maps = (x - left).astype(np.float32), (y - top).astype(np.float32)
            pieces.append(cv2.remap(near, *maps, cv2.INTER_CUBIC, borderValue=ground))
        return np.concatenate(pieces, axis=1)

    def _points(self, columns: NDArray[np.floating], rows: NDArray[np.floating]) -> Complex:
        at = np.rint(columns).astype(int).clip(0, len(self._origins) - 1)
        return np.asarray(self._origins[at] + (columns - at) * self._onward[at] + rows[:, None] * self._down[at])

    def _places(self, points: Complex) -> Complex:
        """The column of each, and how far below the baseline it lies."""
        step = max(_COARSE, len(self._origins) // 256)
        at = abs(points[:, None] - self._origins[::step]).argmin(axis=1) * step
        for _ in range(3):
            columns = at + ((points - self._origins[at]) / self._onward[at]).real
            at = np.rint(columns).astype(int).clip(0, len(self._origins) - 1)
        offsets = points - self._origins[at]
        return np.asarray(at + (offsets / self._onward[at]).real + 1j * (offsets / self._down[at]).real)


def _smooth(baseline: Complex, height: float, overhang: float) -> Complex:
    """Points that are a pixel apart along it, and past its ends."""
    beyond, sigma = math.ceil(_BEYOND * height + overhang), _SMOOTHING * height * (len(baseline) > 2)
    ends = baseline[[0, -1]] + np.array([-1, 1]) * unit(np.diff(baseline)[[0, -1]]) * (beyond + 6 * sigma)
    points = _a_pixel_apart(np.concatenate([ends[:1], baseline, ends[1:]]))
    if not sigma:
        return points
    blur = cv2.getGaussianKernel(2 * int(3 * sigma) + 1, sigma).ravel()
    weights = 2 * np.pad(blur, len(blur) // 2) - np.convolve(blur, blur)  # A blur alone would cut every curve short.
    return _a_pixel_apart(np.convolve(points, weights, "valid"))


def _a_pixel_apart(path: Complex) -> Complex:
    reached = np.concatenate([[0], abs(np.diff(path)).cumsum()])
    return np.asarray(np.interp(np.arange(reached[-1]), reached, path))


def _in_short_steps(polygon: Complex, step: float) -> Complex:
    """A straight side is bent in the strip, if the baseline is."""
    sides = zip(polygon, np.roll(polygon, -1), strict=True)
    return np.concatenate([np.linspace(a, b, 1 + int(abs(b - a) / step), endpoint=False) for a, b in sides])


def _taper(edge: Complex, count: int) -> NDArray[np.float64]:
    """The line's height in each column, where the greatest is 1. In perspective, its centroid is off its middle."""
    left, _, right, _ = _extent(edge)
    middle, half = (left + right) / 2, max(right - left, 1) / 2
    moments = cv2.moments(as_points(edge - middle).astype(np.float32))
    slope = np.clip(3 * moments["m10"] / max(moments["m00"], 1) / half, -_MOST_TAPER, _MOST_TAPER)
    return np.asarray((1 + slope * ((np.arange(count) - middle) / half).clip(-1, 1)) / (1 + abs(slope)))


def _extent(places: Complex) -> Extent:
    return Extent(places.real.min(), places.imag.min(), places.real.max(), places.imag.max())
