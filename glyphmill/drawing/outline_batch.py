"""Many outlines as one array of points, so that a NumPy call or a conversion for FreeType serves them all."""

from collections.abc import Sequence
from ctypes import CFUNCTYPE, c_int, c_long, c_void_p
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
from freetype import raw
from numpy.typing import NDArray

from glyphmill import freetype_text_generator as one_by_one
from glyphmill.outline import Outline, Points

Whole = NDArray[np.int64]

_MOST_SHARED_BYTES = 2**18  # One view keeps the pixels of the whole batch in memory.
# FT_Outline and FT_Bitmap as NumPy records, with addresses for pointers.
_OUTLINE = np.dtype(
    [("n_contours", "h"), ("n_points", "h"), ("points", "P"), ("tags", "P"), ("contours", "P"), ("flags", "i")], True
)
_BITMAP = np.dtype(
    [("rows", "i"), ("width", "i"), ("pitch", "i"), ("buffer", "P"), ("num_grays", "h"), ("pixel_mode", "B"),
     ("palette_mode", "B"), ("palette", "P")], True
)  # fmt: skip
_get_box = CFUNCTYPE(c_int, c_void_p, c_void_p)(("FT_Outline_Get_BBox", raw._lib))
_fill = CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p)(("FT_Outline_Get_Bitmap", raw._lib))


class OutlineBatch:
    """Its methods take `points`, or others in their place."""

    def __init__(self, outlines: Sequence[Outline]) -> None:
        self.outlines = outlines
        each = [outline.points for outline in outlines]
        self.points: Points = np.concatenate(each, dtype=float)
        self.counts: Whole = np.fromiter(map(len, each), np.int64)
        self._stops = self.counts.cumsum()
        self._starts = self._stops - self.counts

    def for_each_point(self, values: Any) -> Any:
        """From one value for each outline."""
        return np.repeat(values, self.counts, axis=0)

    def outline(self, at: int, points: Points) -> Outline:
        return self.outlines[at].moved(points[self._starts[at] : self._stops[at]])

    def split(self, points: Points) -> list[Points]:
        return list(map(points.__getitem__, map(slice, self._starts.tolist(), self._stops.tolist())))

    def bounds(self, points: Points, positions: Whole) -> NDArray[np.float64]:
        """What `freetype_text_generator.bounds` gives for these outlines, shaped (4, positions)."""
        whole = self.counts[positions] <= one_by_one.MOST_POINTS
        fixed, boxes = (points * 4096.0).astype(c_long, order="C"), np.zeros((len(positions), 4), c_long)
        contours = self._contours(fixed)[positions]
        list(map(_get_box, _addresses(contours)[whole].tolist(), _addresses(boxes)[whole].tolist()))
        found = boxes / 4096
        for row in np.flatnonzero(~whole):
            found[row] = one_by_one.bounds(self.outline(positions[row], points))
        return found.T

    def rasterize(self, points: Points, positions: Whole, widths: Whole, heights: Whole) -> list[NDArray[np.uint8]]:
        """What `freetype_text_generator.rasterize` gives for these outlines."""
        whole = self.counts[positions] <= one_by_one.FILLED_WHOLE
        areas = widths * heights * whole
        offsets, pixels = areas.cumsum() - areas, np.zeros(areas.sum(), np.uint8)
        bitmaps = np.zeros(len(positions), _BITMAP)
        bitmaps["rows"], bitmaps["width"], bitmaps["pitch"] = heights, widths, -widths
        bitmaps["buffer"], bitmaps["num_grays"] = pixels.ctypes.data + offsets, 256
        bitmaps["pixel_mode"] = one_by_one.GREY_PIXELS
        if whole.any():
            fixed = (points * 64.0 + 0.5).astype(c_long, order="C")
            contours = self._contours(fixed)[positions]
            pairs = _addresses(contours)[whole].tolist(), _addresses(bitmaps)[whole].tolist()
            whole[whole] = np.equal(list(map(_fill, repeat(one_by_one.LIBRARY), *pairs)), 0)
        coverages = [
            np.ndarray((height, width), np.uint8, pixels, offset)
            if filled
            else one_by_one.rasterize(self.outline(at, points), width, height)
            for at, width, height, offset, filled in np.array([positions, widths, heights, offsets, whole]).T.tolist()
        ]
        return coverages if pixels.size <= _MOST_SHARED_BYTES else [own.copy() for own in coverages]

    def _contours(self, fixed: NDArray[Any]) -> NDArray[np.void]:
        """They point into `fixed`, which must have each x beside its y, and which the caller must keep."""
        contours = self._structure[0]
        contours["points"] = fixed.ctypes.data + fixed.strides[0] * self._starts
        return contours

    @cached_property
    def _structure(self) -> tuple[NDArray[np.void], NDArray[np.uint8], NDArray[np.int16]]:
        """An FT_Outline for each, and the arrays that they point into."""
        tags, ends = [outline.tags for outline in self.outlines], [outline.contour_ends for outline in self.outlines]
        all_tags, all_ends = np.frombuffer(b"".join(tags), np.uint8), np.concatenate(ends).astype(np.int16)
        contours = np.zeros(len(tags), _OUTLINE)
        for count, field, each, joined in (
            ("n_points", "tags", tags, all_tags),
            ("n_contours", "contours", ends, all_ends),
        ):
            contours[count] = lengths = np.fromiter(map(len, each), np.int64)
            contours[field] = joined.ctypes.data + joined.itemsize * (lengths.cumsum() - lengths)
        return contours, all_tags, all_ends


def _addresses(records: NDArray[Any]) -> Whole:
    return records.ctypes.data + records.strides[0] * np.arange(len(records))
