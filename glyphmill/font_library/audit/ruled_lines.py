"""Pictures of a school font's letters without the lines that they are written on."""

import numpy as np
from numpy.typing import NDArray

from glyphmill.font_library.audit.pictures import SIDE, Floats, shown_size
from glyphmill.freetype_text_generator import bounds, rasterize
from glyphmill.outline import Outline

_FINE = 3 * SIDE


def pictures_without_lines(glyphs: list[Outline]) -> Floats:
    """A line is a row that is inked across nearly all of the glyphs."""
    boxes = np.array([bounds(glyph) for glyph in glyphs])
    boxes[:, 1], boxes[:, 3] = boxes[:, 1].min(), boxes[:, 3].max()
    pixels = np.maximum(boxes[:, 2:] - boxes[:, :2], 0.01) / _FINE
    placed = (glyph.moved((glyph.points - boxes[n, :2]) / pixels[n]) for n, glyph in enumerate(glyphs))
    fine = np.array([rasterize(glyph, _FINE, _FINE) for glyph in placed], np.float32)
    fine -= np.quantile(fine, 0.2, axis=(0, 2), keepdims=True)
    return np.array([_picture(ink > 25, pixel) for ink, pixel in zip(fine, pixels, strict=True)], np.float32)


def _picture(ink: NDArray[np.bool_], pixel: Floats) -> Floats:
    # The frame leaves out the crumbs of the lines.
    spans = np.array([np.searchsorted(ink.sum(axis).cumsum(), np.array([0.01, 0.99]) * ink.sum()) for axis in (0, 1)])
    lengths = spans[:, 1] - spans[:, 0] + 1
    steps = lengths / shown_size(lengths * pixel)
    across, down = (_sampler(span.mean(), step) for span, step in zip(spans, steps, strict=True))
    picture: Floats = down @ ink @ across.T
    return picture / max(picture.max(), 0.01)


def _sampler(middle: float, step: float) -> Floats:
    centres = middle + (np.arange(SIDE) - (SIDE - 1) / 2) * step
    return np.maximum(1 - np.abs(np.arange(_FINE) - centres[:, None]) / max(step, 1), 0).astype(np.float32)
