"""Full stops and commas. No word around them tells a reader that one is there, or which of the two it is."""

import re

import cv2
import numpy as np

from glyphmill.outline import Outline, Points
from glyphmill.stages import Pixels
from glyphmill.typesetting.layout import Typeset

_STOP, _SIGNS = ".", re.compile("[.,،]")
_SPECK, _SHORTEST_TICK, _LONGEST_DOT = 0.045, 0.14, 0.2  # em. Between the last two, a tick may be either sign.
_ROUND = 1.9  # a dot's length at most, in its own widths
_AROUND, _INKED = 4, 50  # pixels, and coverage


def stops_in(text: Typeset, outline: Outline) -> list[tuple[str, Points]]:
    """Each sign with its points. `outline` is what became of the text's own."""
    if len(text.text) == 1 or not _SIGNS.search(text.text) or len(outline.glyph_starts) != len(text.glyphs):
        return []
    limits = [*outline.glyph_starts, len(outline.tags)]
    signs = {found.start(): found[0] for found in _SIGNS.finditer(text.text)}
    places = [(glyph.cluster, at) for at, glyph in enumerate(text.glyphs) if glyph.cluster in signs]
    return [(signs[cluster], outline.points[limits[at] : limits[at + 1]]) for cluster, at in places]


def keeps_its_shape(sign: str, points: Points) -> bool:
    """False for a full stop that is a tick or a speck, and for a comma that is a dot. The points are in em."""
    width, length = sorted(cv2.minAreaRect(points.astype(np.float32))[1])
    is_long, is_round = length > _LONGEST_DOT, length < _ROUND * width
    if sign == _STOP:
        return length * width > _SPECK**2 and (is_round or not is_long)
    return is_long or (length > _SHORTEST_TICK and not is_round)


def strength(points: Points, mask: Pixels, pixels: Pixels) -> float:
    """Its grey levels from the ground near it, times the root of its area. The points are in pixels."""
    left, top, wide, high = cv2.boundingRect(np.maximum(points, 0, dtype=np.float32))
    x, y = min(left, _AROUND), min(top, _AROUND)  # of its box, in the window around it
    near, own = (
        np.s_[top - y : top + high + _AROUND, left - x : left + wide + _AROUND],
        np.s_[y : y + high, x : x + wide],
    )
    if not (bare := mask[near] == 0).any():  # A ring or a shadow fills the place, and shows the sign.
        return np.inf
    grey = cv2.cvtColor(pixels[near], cv2.COLOR_RGB2GRAY)
    levels = grey[own][mask[near][own] > _INKED] - cv2.mean(grey, bare.view(np.uint8))[0]
    return float(levels.dot(levels) ** 0.5)
