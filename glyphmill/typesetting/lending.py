"""Whether one font's letters can stand among another's, once they are brought to the same height."""

import math
from functools import lru_cache

from glyphmill.freetype_text_generator import Face
from glyphmill.typesetting.centre_lines.glyphs import traced_glyph
from glyphmill.typesetting.glyphs import FontAt
from glyphmill.typesetting.looks import matching_size

# By a greater factor, a borrowed o or c might be read in the other case.
_MOST_OFF_SMALL, _MOST_OFF_TALL = 1.1, 1.25


def in_proportion(lender: Face, main: Face) -> bool:
    if not (_tall(lender) and _tall(main)):
        return False
    size = matching_size(lender.metrics, main.metrics)
    small, tall = size * lender.metrics.x_height / main.metrics.x_height, size * _tall(lender) / _tall(main)
    return abs(math.log(small)) < math.log(_MOST_OFF_SMALL) and abs(math.log(tall)) < math.log(_MOST_OFF_TALL)


def can_be_written(font: FontAt, letters: str) -> bool:
    """One letter with no centre line would take the pen from the whole text."""
    glyphs = (traced_glyph(font, font.face.glyph_index(letter))[0] for letter in letters)
    return all(glyph and glyph.traced for glyph in glyphs)


@lru_cache(maxsize=4096)
def _tall(face: Face) -> float:
    """The height of its capitals, or 0 if it lacks the Latin letters by which both heights are measured."""
    capital = face.glyph_index("x") and face.glyph_index("H") and face.load(face.glyph_index("H"))
    return max(float(capital.points[:, 1].max()), 0) if capital else 0
