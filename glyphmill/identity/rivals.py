"""How near a distorted character has come to the other classes of the run, as its font draws them."""

from contextlib import suppress
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.errors import GlyphmillError
from glyphmill.freetype_text_generator import Face
from glyphmill.identity.shapes import filled, shape_of
from glyphmill.legibility import stroke_width
from glyphmill.stages import Pixels, Style
from glyphmill.typesetting.glyphs import regular
from glyphmill.typesetting.layout import lay_out

Features = NDArray[np.float32]
_SIDE, _CELLS, _DIRECTIONS = 30, 5, 4
_SPREADS = 4.2  # the side, in standard deviations of the ink
_LEAN, _PROPORTIONS = 0.8, 0.65  # how much of each a reader overlooks
_STROKE = 5  # Finer strokes are widened to this.
_OTHER_LOOPS = 1.25  # A class with more or fewer loops is this much farther.
_MARGIN = 0.83  # the greatest distance from its own class, as a share of that from any other
_ALIKE = 0.2  # Classes this near to each other are one picture from the start, and no easing would part them.
_ANGLES = np.arange(_DIRECTIONS, dtype=np.float32)[:, None, None] * np.float32(2 * np.pi / _DIRECTIONS)
_POOL = np.exp(-2 * ((np.arange(_SIDE) + 0.5) * _CELLS / _SIDE - 0.5 - np.arange(_CELLS)[:, None]) ** 2, dtype="f")


def is_nearest_its_own(coverage: Pixels, loops: int, character: str, face: Face, classes: str) -> bool:
    drawn, plain, their_loops = _plain_features(face, classes)
    if (own := drawn.find(character)) < 0:
        return True
    # For vectors of unit length, these are half the squares of the distances.
    away, apart = 1 - plain @ features(coverage), 1 - plain @ plain[own]
    others = np.where(their_loops == loops, away, _OTHER_LOOPS**2 * away)
    return bool(away[own] <= _MARGIN**2 * others[apart > _ALIKE**2 / 2].min(initial=np.inf))


@lru_cache(maxsize=2048)
def _plain_features(face: Face, classes: str) -> tuple[str, Features, NDArray[np.int64]]:
    """The classes that the font has, a row of features for each, and how many loops."""
    font, found = regular(face), {}
    for character in filter(face.glyph_index, classes):
        with suppress(GlyphmillError):
            plain = lay_out(character, font, (), Style()).outline
            found[character] = filled(plain, plain.body)
    loops = [len(shape_of(*one).loops) for one in found.values()]
    return "".join(found), np.array([features(coverage) for coverage, _ in found.values()]), np.array(loops)


def features(coverage: Pixels) -> Features:
    """A unit vector: how much edge runs each way in each part, whatever the size and the width of the strokes."""
    if (more := round(_STROKE - stroke_width(coverage))) > 0:
        wider = cv2.copyMakeBorder(coverage, more, more, more, more, cv2.BORDER_CONSTANT)
        coverage = cv2.dilate(wider, np.ones((more + 1, more + 1), np.uint8))
    ink = cv2.moments(coverage)
    mass = ink["m00"] or 1
    lean = _LEAN * ink["mu11"] / (ink["mu02"] + mass)
    high = (ink["mu02"] / mass + 1) ** 0.5
    wide = ((ink["mu20"] - 2 * lean * ink["mu11"] + lean**2 * ink["mu02"]) / mass + 1) ** 0.5
    longer = max(wide, high)
    across, down = (longer * (own / longer) ** _PROPORTIONS * _SPREADS / _SIDE for own in (wide, high))
    x, y, half = ink["m10"] / mass, ink["m01"] / mass, (_SIDE - 1) / 2
    back = np.array([[across, lean * down, x - half * (across + lean * down)], [0, down, y - half * down]])
    soft = cv2.blur(coverage.astype(np.float32), (3, 3))
    square = cv2.warpAffine(soft, back, (_SIDE, _SIDE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    strength, angle = cv2.cartToPolar(cv2.Sobel(square, -1, 1, 0), cv2.Sobel(square, -1, 0, 1))
    planes = strength * np.maximum(np.cos(2 * angle - _ANGLES), 0) ** 2
    pooled = np.sqrt(_POOL @ planes @ _POOL.T).ravel()
    return np.asarray(pooled / (np.linalg.norm(pooled) or 1), np.float32)
