"""Columns that are measured on the finished picture, for the rows that ask for them."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing.attempts import Drawing
from glyphmill.drawing.framing import Place
from glyphmill.easing import AS_ASKED, LEGIBILITY
from glyphmill.freetype_text_generator import rasterize
from glyphmill.outline import corners
from glyphmill.pixels.colours import GREY_MODES
from glyphmill.pixels.measures import black_and_white
from glyphmill.stages import Frame, Picture, Pixels
from glyphmill.values import INK_BOX

_EM, _MOST_ZOOM = 32, 32  # Legibility is judged at this many pixels an em, whatever the image's size.
_AROUND = 0.25  # em
_NEAR = np.ones((11, 11), np.uint8)  # What lies further from the strokes does not count.
_FINE, _COARSE = 1, 2  # sigmas in pixels: detail is the difference of two such blurs
_FAINT = 12 / 255  # Text of this contrast, and perfect otherwise, has a legibility of a half.


def measure(
    drawing: Drawing, picture: Picture, coverage: Pixels, frame: Frame, place: Place | None, window: Any = np.s_[:, :]
) -> None:
    """A row that brings such cells from another picture has them renewed.

    A page is as legible as its smallest text, which has this `place` in a `window` of the picture.
    """
    row, record = drawing.row, drawing.record
    if frame.records_ink_box or INK_BOX[0] in row:
        left, top, wide, high = cv2.boundingRect(picture.mask())
        record.update(zip(INK_BOX, (left, top, left + wide, top + high) if wide else [None] * 4, strict=True))
    if place and not drawing.is_guarded:
        seen = as_seen(picture, coverage, row["image_mode"])
        record[LEGIBILITY] = round(_legibility(*_side_by_side(seen[window], coverage[window], place)), 3)
    elif AS_ASKED in row:
        record[LEGIBILITY] = None


def as_seen(picture: Picture, coverage: Pixels, mode: str) -> Pixels:
    if mode not in GREY_MODES:
        return picture.pixels
    grey = cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2GRAY)
    return black_and_white(grey, coverage) * np.uint8(255) if mode == "1" else grey


def _side_by_side(pixels: Pixels, coverage: Pixels, place: Place) -> tuple[Pixels, Pixels, Pixels]:
    """The picture, its ink and the text's clean outline: cut to the text, and at one scale."""
    outline, size = place.batch.outline(place.at), np.array([place.width, place.height])
    low, high = corners(outline.ink_points)
    start = np.floor(low - _AROUND * place.em).clip(0, size - 1).astype(int)
    stop = np.ceil(high + _AROUND * place.em).clip(start + 1, size).astype(int)
    zoom = min(_EM / place.em, _MOST_ZOOM)
    wide, tall = np.ceil((stop - start) * zoom).astype(int).tolist()

    def scaled(image: Pixels) -> Pixels:
        part = image[start[1] : stop[1], start[0] : stop[0]]
        return cv2.resize(part, (wide, tall), interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)

    clean = rasterize(outline.moved((outline.points - start) * ((wide, tall) / (stop - start))), wide, tall)
    return scaled(pixels), scaled(coverage), clean


def _legibility(pixels: Pixels, ink: Pixels, clean: Pixels) -> float:
    """The share of the picture's detail that its ink explains, lowered where the ink has less than the clean text."""
    near = cv2.dilate(clean, _NEAR) > 0
    shown, inked, whole = (_detail(own)[near] for own in (pixels, ink, clean))
    if not (of_the_ink := inked.dot(inked)) or not (of_the_clean := whole.dot(whole)):
        return 0.0
    explained = np.square(inked @ shown).mean() / of_the_ink
    everything = np.square(shown).sum(axis=0).mean() + _FAINT**2 * of_the_clean
    return float(explained / everything * min(of_the_ink / of_the_clean, 1) ** 0.25)


def _detail(pixels: Pixels) -> NDArray[Any]:
    levels = pixels.astype(np.float32)
    return cv2.GaussianBlur(levels, (0, 0), _FINE) - cv2.GaussianBlur(levels, (0, 0), _COARSE)
