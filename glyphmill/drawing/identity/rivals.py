"""How near a distorted character has come to the other classes of the run."""

import math
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from statistics import mode
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing.identity.shapes import in_a_strip
from glyphmill.errors import GlyphmillError
from glyphmill.font_library.loading import bundled_fonts
from glyphmill.font_library.opening import open_face
from glyphmill.freetype_text_generator import Face
from glyphmill.pixels.measures import stroke_width
from glyphmill.stages import Pixels, Style
from glyphmill.text.labels import code_points
from glyphmill.typesetting.glyphs import regular
from glyphmill.typesetting.layout import lay_out

Features = NDArray[np.float32]
# Among more, some class is always near by this coarse measure, and drawing them all in every font takes minutes.
MOST_CLASSES = 256
_SIDE, _CELLS, _DIRECTIONS = 30, 5, 4
_SPREADS = 4.2  # the side, in standard deviations of the ink
_LEAN, _PROPORTIONS = 0.9, 0.65  # how much of each a reader overlooks
_NARROW, _NARROWNESS = 0.6, 2.5  # Under this width for its height, a shape is ever more a mere stroke: 7 turns to 1.
_STROKE = 5  # Finer strokes are widened to this.
_OTHER_LOOPS = 1.25  # A class with more or fewer loops is this much farther.
_MOST_DOUBT, _MOST_DOUBT_OF_USUAL = 0.87, 0.95
_MORE_UNUSUAL, _NARROWER = 1.2, 0.22
_FARTHEST = 0.47
_ALIKE = 0.2  # Classes this near to each other are one picture from the start, and no easing would part them.
_ANGLES = np.arange(_DIRECTIONS, dtype=np.float32)[:, None, None] * np.float32(2 * np.pi / _DIRECTIONS)
_POOL = np.exp(-2 * ((np.arange(_SIDE) + 0.5) * _CELLS / _SIDE - 0.5 - np.arange(_CELLS)[:, None]) ** 2, dtype="f")


class _Models(NamedTuple):
    """What each class looks like."""

    characters: str
    features: Features
    loops: NDArray[np.int64]

    def doubt(self, own: int, seen: Features, loops: int) -> float:
        """The distance from its own class, as a share of that from the nearest other."""
        # For unit vectors, these are half the squares of the distances.
        away, apart = 1 - self.features @ seen, 1 - self.features @ self.features[own]
        others = np.where(self.loops == loops, away, _OTHER_LOOPS**2 * away)
        return math.sqrt(max(away[own], 0) / max(others.min(initial=np.inf, where=apart > _ALIKE**2 / 2), 1e-6))


def is_nearest_its_own(coverage: Pixels, loops: int, character: str, face: Face, classes: str) -> bool:
    """Among this font's glyphs; and, since a reader has not seen this font, among the usual forms."""
    seen, font, usual = features(coverage), _of_a_font(face, classes), _usual(classes)
    if (own := font.characters.find(character)) < 0:
        return True
    if font.doubt(own, seen, loops) > _MOST_DOUBT:
        return False
    if (at := usual.characters.find(character)) < 0:
        return True
    # A font whose own form is unusual or narrow may stay so.
    plain, doubt = font.features[own], usual.doubt(at, seen, loops)
    return bool(seen[-1] <= max(usual.features[at, -1] + _NARROWER, plain[-1])) and (
        doubt <= _MOST_DOUBT_OF_USUAL or doubt <= _MORE_UNUSUAL * usual.doubt(at, plain, font.loops[own])
    )


def is_near(seen: Features, plain: Features) -> bool:
    """For a cluster of a word, whose rivals are too many to list. Its width does not count, since joins stretch."""
    one, other = seen[:-1], plain[:-1]
    return bool(one @ other >= (1 - _FARTHEST**2 / 2) * np.linalg.norm(one) * np.linalg.norm(other))


@lru_cache(maxsize=2048)
def _of_a_font(face: Face, classes: str) -> _Models:
    found = {}
    for character in filter(face.glyph_index, classes):
        with suppress(GlyphmillError):
            plain = lay_out(character, regular(face), (), Style()).outline
            found[character] = in_a_strip(plain, plain.body)
    loops = [len(strip.shapes()[0].loops) for strip in found.values()]
    return _Models("".join(found), np.array([features(strip.coverage) for strip in found.values()]), np.array(loops))


@lru_cache(maxsize=8)
def _usual(classes: str) -> _Models:
    """The mean of each class over the bundled fonts that draw it."""
    found, wanted = defaultdict(list), np.array(code_points([classes]))
    for font in bundled_fonts():
        if drawn := "".join(map(chr, wanted[font.draws(wanted)])):
            models = _of_a_font(open_face(font.file.path, font.file.sha256, font.face), drawn)
            for character, *model in zip(*models, strict=True):
                found[character].append(model)
    sums = [sum(own for own, _ in models) for models in found.values()]
    loops = [mode(own for _, own in models) for models in found.values()]
    return _Models("".join(found), np.array([own / np.linalg.norm(own) for own in sums]), np.array(loops))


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
    # The last entry. It is an angle, so that the length stays 1.
    narrowness = _NARROWNESS * max(_NARROW - wide / high, 0)
    return np.append(pooled * (math.cos(narrowness) / (np.linalg.norm(pooled) or 1)), np.float32(math.sin(narrowness)))
