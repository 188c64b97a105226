"""Many outlines as one array of points, so that a NumPy call or a conversion for FreeType serves them all."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill import freetype_text_generator as freetype
from glyphmill.drawing.columns import Column, columns
from glyphmill.outline import Outline
from glyphmill.stages import Pixels


class OutlineBatch:
    """It moves a copy of their points, in place."""

    def __init__(self, outlines: Sequence[Outline]) -> None:
        self._outlines, given = outlines, [outline.points for outline in outlines]
        self._points = np.ascontiguousarray(np.concatenate(given, dtype=float))
        self._counts = list(map(len, given))
        starts, for_opencv = list(accumulate(self._counts, initial=0)), self._points.reshape(-1, 1, 2)
        self._each = [for_opencv[start:stop] for start, stop in pairwise(starts)]
        # FreeType reads the points of every outline from this one array.
        self._fixed = np.empty(self._points.shape, freetype.FT_POS)
        first, step = freetype.address(self._fixed), self._fixed.strides[0]
        self._contours = [
            freetype.contours(first + step * start, outline.tags, outline.contour_ends)
            for start, outline in zip(starts, outlines, strict=False)
        ]

    def outline(self, at: int) -> Outline:
        return self._outlines[at].moved(self._each[at][:, 0])

    def project(self, matrices: NDArray[np.float64]) -> None:
        for points, matrix in zip(self._each, matrices, strict=True):
            cv2.perspectiveTransform(points, matrix, points)

    def scale_and_shift(self, scale: Column, x: Column, y: Column) -> None:
        points = self._points.view(complex).ravel()
        points *= self._for_each_point(scale)
        points += self._for_each_point(x + 1j * y)

    def bounds(self, positions: Iterable[int]) -> Sequence[Column]:
        """The four numbers of `freetype.bounds` for these outlines, and 0 for the others."""
        self._fixed[:] = self._points * freetype.BOX_UNITS
        boxes: list[Sequence[float]] = [(0, 0, 0, 0)] * len(self._counts)
        for at in positions:
            if self._counts[at] <= freetype.MOST_POINTS:
                boxes[at] = self._contours[at].box()
            else:
                boxes[at] = [side * freetype.BOX_UNITS for side in freetype.bounds(self.outline(at))]
        return [side / freetype.BOX_UNITS for side in columns(boxes)]

    def rasterize(self, sizes: Iterable[tuple[int, int, int]]) -> list[Pixels]:
        """What `freetype.rasterize` gives, for each position, width and height."""
        self._fixed[:], coverages = freetype.for_filling(self._points), []
        for at, width, height in sizes:
            whole = self._contours[at].filled(width, height) if self._counts[at] <= freetype.FILLED_WHOLE else None
            coverages.append(freetype.rasterize(self.outline(at), width, height) if whole is None else whole)
        return coverages

    def _for_each_point(self, column: Column) -> Column:
        return column.repeat(self._counts) if type(column) is np.ndarray else column
