"""Text as anchor points: what layout makes, outline transforms move and FreeType fills."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.floating]
Ends = NDArray[np.integer]
# Without a least box, an l would be a black image and a full stop a large disc.
LEAST_BOX_EM = 0.25
JOIN_POINTS = 12  # in the contour of a connecting stroke
# What the pen needs at each point of a centre line.
NIB = np.dtype(
    [
        ("arm", np.complex64),  # to the stroke's edge, in half widths, as a multiple of the direction of travel
        ("room", np.float32),  # the widest line that leaves the glyph legible, in em
        ("loose", np.float32),  # rises to 1 or -1 at an end that touches nothing
        ("curl", np.float32),  # the swing to the left, in em, that turns a corner into a loop
        ("join", bool),  # on a connecting stroke
    ],
    align=True,
)


class Metrics(NamedTuple):
    """In em, y up from the baseline."""

    body_top: float  # Top of the small letters; above it lie the ascenders.
    body_bottom: float
    font_unit: float
    x_height: float = 0.55  # of a typical small letter
    slant: float = 0.0  # the slope of upright strokes


class Outline(NamedTuple):
    """Closed contours, in em, y up, all wound the TrueType way so that overlaps add up."""

    points: Points  # (N, 2), on and off the curve; past the last contour there may be guides for the boxes
    tags: bytes  # FreeType's tag of each point: on the curve, conic or cubic control
    contour_ends: Ends  # the last point of each contour
    glyph_starts: Sequence[int]  # the first point of each glyph
    glyph_size: float | Points  # mean of the width and height of each point's glyph box: a number, or (N, 1)
    metrics: Metrics
    baseline: float | Points = 0.0  # the y of each point's line as it was set: a number, or (N,)
    vertical: bool = False  # lines run down
    nibs: NDArray[np.void] | None = None  # (N,) of NIB, where the contours are centre lines for the pen
    seams: Sequence[float] = ()  # of one line of centre lines: the x of each step from a cluster to the next, as set
    zoom: float = 1.0  # scaling that the points leave out, since it shows only in the size of a canvas pixel

    @property
    def traced(self) -> bool:
        """The contours were set as centre lines, whose points lie evenly along the strokes."""
        return self.nibs is not None

    @property
    def ink_points(self) -> Points:
        """Without any guides: measure the text by these."""
        return self.points[: len(self.tags)]

    @property
    def body(self) -> float:
        """In em: the height of the font's small letters or, for a glyph alone, 0.7 of its longer side."""
        if len(self.glyph_starts) > 1:
            return self.metrics.x_height
        x, y = self.ink_points.T
        return 0.7 * max(float(x.max() - x.min()), float(y.max() - y.min()), LEAST_BOX_EM)

    @property
    def edges(self) -> Points:
        """The distance from each point to the next of its contour."""
        points, ends = np.ascontiguousarray(self.ink_points, float).view(complex).ravel(), self.contour_ends
        following = np.empty_like(points)
        following[:-1] = points[1:]
        following[ends[0]], following[ends[1:]] = points[0], points[ends[:-1] + 1]
        return np.asarray(abs(following - points))

    def moved(self, points: Points, zoom: float = 1.0) -> "Outline":
        """The same contours through other points."""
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


def moved_by(points: Points, x: float, y: float) -> Points:
    """As complex numbers, which is several times quicker than broadcasting a pair."""
    return (np.ascontiguousarray(points, float).view(complex) + complex(x, y)).view(float)


def paired(x: Points, y: Points) -> Points:
    points = np.empty((len(x), 2))
    points[:, 0], points[:, 1] = x, y
    return points


def join(glyphs: Sequence[Outline], origins: ArrayLike) -> Outline:
    """One outline of single glyphs, each put at its origin."""
    points, tags, ends, _, sizes, metrics, _, _, nibs, _, _ = zip(*glyphs, strict=True)
    lengths = list(map(len, tags))
    counts, starts = np.array(lengths), list(accumulate(lengths[:-1], initial=0))
    shifts = np.ascontiguousarray(origins, float).view(complex).repeat(counts)
    return Outline(
        points=np.concatenate(points) + shifts.view(float).reshape(-1, 2),
        tags=b"".join(tags),
        contour_ends=np.concatenate(ends) + np.array(starts).repeat(list(map(len, ends))),
        glyph_starts=starts,
        glyph_size=np.array(sizes).repeat(counts)[:, None],
        metrics=metrics[0],
        nibs=None if any(own is None for own in nibs) else joined_nibs(nibs),
    )


def is_a_dot(nibs: NDArray[np.void]) -> NDArray[np.bool_]:
    """Only dots are wider than the pen."""
    return np.asarray(nibs["arm"].imag > 1)


def joined_nibs(nibs: Sequence[NDArray[np.void]]) -> NDArray[np.void]:
    """As bytes, since NumPy compares the fields of each array that it joins."""
    return np.frombuffer(b"".join([own.tobytes() for own in nibs]), NIB)
