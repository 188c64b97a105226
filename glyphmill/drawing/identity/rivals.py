"""How near a distorted character has come to the other classes of the run."""

import math
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from statistics import mode
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing.identity import plain
from glyphmill.drawing.identity.forms import Vector, form_of
from glyphmill.errors import GlyphmillError
from glyphmill.font_library.loading import bundled_fonts
from glyphmill.font_library.opening import open_face
from glyphmill.freetype_text_generator import Face
from glyphmill.stages import Pixels
from glyphmill.text.labels import code_points
from glyphmill.typesetting.glyphs import regular

# Among more, some class is always near by this coarse measure, and drawing them all in every font takes minutes.
MOST_CLASSES = 256
_OTHER_LOOPS = 1.25  # A class with more or fewer loops is this much farther.
_MOST_DOUBT, _MOST_DOUBT_OF_USUAL = 0.87, 0.95
_MORE_UNUSUAL, _NARROWER = 1.2, 0.22
_ALIKE = 0.2  # Classes this near to each other are one picture from the start, and no easing would part them.


class _Models(NamedTuple):
    """What each class looks like."""

    characters: str
    forms: Vector  # the vector of each, a row
    loops: NDArray[np.int64]

    def narrowness(self, own: int) -> np.float32:
        return np.float32(self.forms[own, -1])

    def doubt(self, own: int, seen: Vector, loops: int) -> float:
        """The distance from its own class, as a share of that from the nearest other."""
        # For unit vectors, these are half the squares of the distances.
        away, apart = 1 - self.forms @ seen, 1 - self.forms @ self.forms[own]
        others = np.where(self.loops == loops, away, _OTHER_LOOPS**2 * away)
        return math.sqrt(max(away[own], 0) / max(others.min(initial=np.inf, where=apart > _ALIKE**2 / 2), 1e-6))


def is_nearest_its_own(coverage: Pixels, loops: int, character: str, face: Face, classes: str) -> bool:
    """Among this font's glyphs; and, since a reader has not seen this font, among the usual forms."""
    form, font, usual = form_of(coverage), _of_a_font(face, classes), _usual(classes)
    if (own := font.characters.find(character)) < 0:
        return True
    if font.doubt(own, seen := form.vector, loops) > _MOST_DOUBT:
        return False
    if (at := usual.characters.find(character)) < 0:
        return True
    # A font whose own form is narrow or unusual may stay so.
    if form.narrowness > max(usual.narrowness(at) + _NARROWER, font.narrowness(own)):
        return False
    doubt = usual.doubt(at, seen, loops)
    return doubt <= _MOST_DOUBT_OF_USUAL or doubt <= _MORE_UNUSUAL * usual.doubt(at, font.forms[own], font.loops[own])


@lru_cache(maxsize=2048)
def _of_a_font(face: Face, classes: str) -> _Models:
    found = {}
    for character in filter(face.glyph_index, classes):
        with suppress(GlyphmillError):
            found[character] = plain.alone(character, regular(face))
    loops = [len(strip.shapes()[0].loops) for strip in found.values()]
    forms = [form_of(strip.coverage).vector for strip in found.values()]
    return _Models("".join(found), np.array(forms), np.array(loops))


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
