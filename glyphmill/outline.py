"""Text as anchor points: what layout makes, outline transforms move and FreeType fills."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.floating]
Complex = NDArray[np.complexfloating]
Ends = NDArray[np.integer]
# Without a least box, an l would be a black image and a full stop a large disc.
LEAST_BOX_EM = 0.25


class Metrics(NamedTuple):
    """In em, y up from the baseline."""

    body_top: float  # Top of the small letters; above it lie the ascenders.
    body_bottom: float
    font_unit: float
    x_height: float = 0.55  # of a typical small letter
    slant: float = 0.0  # the slope of upright strokes


class Outline(NamedTuple):
    """The text as closed contours through points. A transform of the outline stage moves the points.

    Lengths are in em, with y up from the baseline. All contours are wound the TrueType way, so that overlaps add up.

    Attributes:
        points: This array is shaped (N, 2). After the points of the contours come guides for the boxes. Move them all.

    Example:
        def transform(outline: Outline, *, lean: float = 0.2) -> Outline:
            return outline.moved(outline.points @ [[1, 0], [lean, 1]])
    """

    points: Points
    tags: bytes  # FreeType's tag of each point: on the curve, conic or cubic control
    contour_ends: Ends  # the last point of each contour
    glyph_starts: Sequence[int]  # the first point of each glyph
    glyph_size: float | Points  # mean of the width and height of each point's glyph box: a number, or (N, 1)
    metrics: Metrics
    baseline: float | Points = 0.0  # the y of each point's line as it was set: a number, or (N,)
    vertical: bool = False  # lines run down
    traced: bool = False  # the contours were set as centre lines, whose points lie evenly along the strokes
    notes: Mapping[str, Any] = {}  # by name, what one step leaves for a later one; shared, so never changed in place
    zoom: float = 1.0  # scaling that the points leave out, since it shows only in the size of a canvas pixel

    @property
    def ink_points(self) -> Points:
        """These are the points without the guides. Measure the text by them."""
        return self.points[: len(self.tags)]

    @property
    def body(self) -> float:
        """In em: the height of the font's small letters or, for a glyph alone, 0.7 of its longer side."""
        if len(self.glyph_starts) > 1:
            return self.metrics.x_height
        lows, highs = self.glyph_corners
        return 0.7 * float(max(*(highs - lows)[0].tolist(), LEAST_BOX_EM))

    @property
    def glyph_corners(self) -> tuple[Points, Points]:
        """The least and the greatest x and y among each glyph's points, both shaped (glyphs, 2)."""
        points, starts = self.ink_points, self.glyph_starts
        return np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)

    @property
    def edges(self) -> Points:
        """The distance from each point to the next of its contour."""
        points, ends = as_complex(self.ink_points), self.contour_ends
        following = np.empty_like(points)
        following[:-1] = points[1:]
        following[ends[0]], following[ends[1:]] = points[0], points[ends[:-1] + 1]
        return np.asarray(abs(following - points))

    def moved(self, points: Points, zoom: float = 1.0) -> "Outline":
        """Lead the same contours through other points.

        Args:
            points: These are the new points, in the shape of the old ones.
            zoom: This is a scaling that the points leave out, since it shows only in the size of a canvas pixel.

        Returns:
            A new Outline.
        """
        return tuple.__new__(Outline, (points, *self[1:-1], self.zoom * zoom))

    def only(self, glyphs: Sequence[int]) -> "Outline":
        """Some of its glyphs, to be filled."""
        parts = []
        for glyph in glyphs:
            start = self.glyph_starts[glyph]
            stop = self.glyph_starts[glyph + 1] if glyph + 1 < len(self.glyph_starts) else len(self.tags)
            first, last = np.searchsorted(self.contour_ends, (start, stop))
            ends = self.contour_ends[first:last] - start
            parts.append(Outline(self.points[start:stop], self.tags[start:stop], ends, (0,), 0, self.metrics))
        return parts[0] if len(parts) == 1 else join(parts, np.zeros((len(parts), 2)))


def as_complex(points: ArrayLike) -> Complex:
    """As x + yj, which is several times quicker to shift or turn than pairs are. Where it can be, it is a view."""
    return np.ascontiguousarray(points, float).view(complex).ravel()


def as_points(numbers: Complex) -> Points:
    return numbers.view(float).reshape(-1, 2)


def moved_by(points: Points, x: float, y: float) -> Points:
    return as_points(as_complex(points) + complex(x, y))


def corners(points: Points) -> tuple[Points, Points]:
    """The least and the greatest x and y, in a fifth of the time that `min` and `max` take along that axis."""
    return np.minimum.reduceat(points, (0,))[0], np.maximum.reduceat(points, (0,))[0]


def paired(x: Points, y: Points) -> Points:
    points = np.empty((len(x), 2))
    points[:, 0], points[:, 1] = x, y
    return points


def join(glyphs: Sequence[Outline], origins: ArrayLike) -> Outline:
    """One outline of single glyphs, each put at its origin. Their notes are left behind."""
    points, tags, ends, _, sizes, metrics, *_ = zip(*glyphs, strict=True)
    lengths = list(map(len, tags))
    counts, starts = np.array(lengths), list(accumulate(lengths[:-1], initial=0))
    return Outline(
        points=np.concatenate(points) + as_points(as_complex(origins).repeat(counts)),
        tags=b"".join(tags),
        contour_ends=np.concatenate(ends) + np.array(starts).repeat(list(map(len, ends))),
        glyph_starts=starts,
        glyph_size=np.array(sizes).repeat(counts)[:, None],
        metrics=metrics[0],
    )
