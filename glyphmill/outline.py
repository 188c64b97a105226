"""Text as anchor points: what layout makes, outline transforms move and FreeType fills."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.floating]


class Metrics(NamedTuple):
    """In em, y up from the baseline."""

    body_top: float  # Top of the small letters; above it lie the ascenders.
    body_bottom: float
    font_unit: float


class Outline(NamedTuple):
    """Closed contours, in em, y up, all wound the TrueType way so that overlaps add up."""

    points: Points  # (N, 2), on and off the curve
    tags: bytes  # FreeType's tag of each point: on the curve, conic or cubic control
    contour_ends: NDArray[np.int32]  # the last point of each contour
    glyph_starts: Sequence[int]  # the first point of each glyph
    glyph_size: float | Points  # mean of the width and height of each point's glyph box: a number, or (N, 1)
    metrics: Metrics
    zoom: float = 1.0  # scaling that the points leave out, since it shows only in the size of a canvas pixel

    def moved(self, points: Points, zoom: float = 1.0) -> "Outline":
        """The same contours through other points."""
        _, tags, contour_ends, glyph_starts, glyph_size, metrics, earlier = self
        return Outline(points, tags, contour_ends, glyph_starts, glyph_size, metrics, earlier * zoom)


def join(glyphs: Sequence[Outline], origins: Sequence[tuple[float, float]]) -> Outline:
    """One outline of single glyphs, each put at its origin."""
    counts = [len(glyph.points) for glyph in glyphs]
    starts = np.cumsum([0, *counts[:-1]]).tolist()
    return Outline(
        points=np.concatenate([glyph.points for glyph in glyphs]) + np.repeat(origins, counts, axis=0),
        tags=b"".join(glyph.tags for glyph in glyphs),
        contour_ends=np.concatenate([g.contour_ends + at for g, at in zip(glyphs, starts, strict=True)]),
        glyph_starts=starts,
        glyph_size=np.repeat([glyph.glyph_size for glyph in glyphs], counts)[:, None],
        metrics=glyphs[0].metrics,
    )
