"""Glyph outlines at a weight, cached."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from glyphmill.freetype_text_generator import Face, bounds, rasterize
from glyphmill.outline import Metrics, Outline, Points
from glyphmill.typesetting.looks import PLAIN, Look

RULE = -1  # in place of a cluster, for an underline or the like, which is no part of the text
_PIXELS = 160


class FontAt(NamedTuple):
    face: Face
    weight: float
    other_axes: str  # a row's `font_axes`, such as 'opsz=14 wdth=100'

    @property
    def axes(self) -> dict[str, float]:
        if not self.face.axes:
            return {}
        settings = (setting.partition("=") for setting in self.other_axes.split())
        return {"wght": self.weight} | {tag.ljust(4): float(value) for tag, _, value in settings}


class Glyph(NamedTuple):
    outline: Outline | None
    x: float
    y: float
    cluster: int
    advance: float  # spacing included
    source: tuple[FontAt, int] | None = None  # its font and index; none for a connecting stroke, or several in one
    script: str = ""
    spaced: bool = False  # letter spacing follows it
    celled: bool = False  # it was fitted to a fixed pitch
    look: Look = PLAIN  # Its outline and place have that already.


class GlyphSource(NamedTuple):
    """Other shapes for layout to set than the font's outlines."""

    load: Callable[[FontAt, int], tuple[Outline | None, float]]  # as `load_glyph`
    links: Callable[[str, Sequence[Glyph]], Iterable[Glyph]]  # from the text, more glyphs for a line that runs across
    noted: Callable[[Outline, Sequence[Sequence[Glyph]]], Outline]  # from its lines, the whole outline with its notes
    rule: Callable[[Points, Metrics], Outline]  # a level line through these x


def regular(face: Face) -> FontAt:
    return FontAt(face, 400 if "wght" in face.axes else face.weight, "")


def load_glyph(font: FontAt, index: int) -> tuple[Outline | None, float]:
    """The glyph, and how much wider emboldening made it than the font's advance allows for."""
    face, axes = font.face, font.axes
    if "wght" in face.axes or font.weight == face.weight:
        return face.load(index, axes), 0
    thicken = _thickening(face, index, font.weight - face.weight)
    return face.load(index, axes, thicken), thicken


def _thickening(face: Face, index: int, weight_change: float) -> float:
    """In em, for a static font. A change of 300, regular to bold, widens strokes by 60%, about as type designers do.

    Narrowing goes by the thinnest strokes, so that the bar of an e is never lost.
    """
    thinnest, typical = _stroke_widths(face, index)
    return weight_change / 300 * 0.6 * (typical if weight_change > 0 else thinnest)


@lru_cache(maxsize=65_536)
def _stroke_widths(face: Face, index: int) -> tuple[float, float]:
    """The thinnest and the typical, in em."""
    if not (glyph := face.load(index)):
        return 0, 0
    left, low, right, high = bounds(glyph)
    scale = _PIXELS / max(right - left, high - low, 0.01)
    ink = rasterize(glyph.moved((glyph.points - (left, low)) * scale + 1), _PIXELS + 2, _PIXELS + 2) >> 7
    depth = cv2.distanceTransform(ink, cv2.DIST_L2, 3)
    middles = np.sort(depth[(depth >= cv2.dilate(depth, np.ones((3, 3)))) & (depth > 0)])
    if not len(middles):
        return 0, 0
    thinnest, typical = (2 * float(middles[int(len(middles) * share)]) - 1 for share in (0.1, 0.6))
    # A dot is all one stroke, and would swell without this bound.
    return min(thinnest / scale, 0.12), min(typical / scale, 0.12)


cached_glyph = lru_cache(maxsize=16_000)(load_glyph)
