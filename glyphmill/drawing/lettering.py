"""What effects may know of the text in their image, and the other words that they may show beside it."""

import unicodedata
from functools import lru_cache, partial

import numpy as np

from glyphmill.drawing.boxes import follow
from glyphmill.drawing.framing import Place
from glyphmill.drawing.steps import Plan, through_alone
from glyphmill.drawing.text_setting import FontFiles, choose_glyph_source
from glyphmill.errors import GlyphmillError
from glyphmill.freetype_text_generator import Face
from glyphmill.outline import Outline
from glyphmill.randomness import Noise
from glyphmill.stages import Lettering, Pixels, Setting, Style
from glyphmill.text.unicode import script_of
from glyphmill.typesetting.layout import Typeset, lay_out
from glyphmill.values import Row, drawn_text

_A_LINE, _TALLEST_LINE = 1.5, 3  # the height of a crop of one line, in em: as a rule, and at most
_NEAR = 26  # code points


def lettering(row: Row, text: Typeset, coverage: Pixels, place: Place, plan: Plan, fonts: FontFiles) -> Lettering:
    em, vertical = place.em, text.outline.vertical
    line_height = min(len(coverage), em * (_A_LINE if vertical or len(text.lines) > 1 else _TALLEST_LINE))
    other = partial(_other_coverage, row, place, plan, fonts)
    return Lettering(text.text, coverage, em, line_height, vertical, other, partial(_outlines, row, text, place, plan))


def _outlines(row: Row, text: Typeset, place: Place, plan: Plan) -> tuple[Outline, Setting]:
    to_pixels = partial(follow, outline=text.outline, matrix=place.matrix, steps=plan.outline, row=row)
    return place.batch.outline(place.at), Setting(text.outline, to_pixels)


def _other_coverage(row: Row, place: Place, plan: Plan, fonts: FontFiles) -> Pixels:
    """Its style is made anew, since the row may have lost values that did nothing to its own text."""
    font, style = fonts.main(row), through_alone(plan.layout, Style(row.get("language")), row)
    choose_glyph_source(style, row, plan)
    text = other_text(drawn_text(row), font.face, Noise(row["noise_seed"], "other text"))
    try:
        outline = through_alone(plan.outline, lay_out(text, font, (), style).outline, row)
    except GlyphmillError:  # The font has no ink for it, and the page stays blank.
        return np.zeros((place.height, place.width), np.uint8)
    return place.with_other(outline)


def other_text(text: str, face: Face, noise: Noise) -> str:
    """Never the text: its lines with the words in another order, and each letter or digit another of its kind."""
    lines = []
    for line in text.split("\n"):
        words = line.split(" ")
        choices = [_of_its_kind(character, face) for character in " ".join(words[1:] + words[:1])]
        fractions = noise.fractions(len(choices))
        lines.append("".join(own[int(at * len(own))] for own, at in zip(choices, fractions, strict=True)))
    return "\n".join(lines)


@lru_cache(maxsize=16_000)
def _of_its_kind(character: str, face: Face) -> str:
    return "".join(filter(face.glyph_index, _kin(character))) or (character if face.glyph_index(character) else " ")


@lru_cache(maxsize=4096)
def _kin(character: str) -> str:
    near = map(chr, range(max(ord(character) - _NEAR, 0), ord(character) + _NEAR) if character.isalnum() else ())
    own = _kind(character)
    return "".join(one for one in near if one != character and _kind(one) == own)


def _kind(character: str) -> tuple[str, str, bool]:
    return unicodedata.category(character), script_of(character), character.isascii()
