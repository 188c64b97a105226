"""What effects may know of the text in their image."""

from functools import partial

import numpy as np

from glyphmill.drawing.framing import Place
from glyphmill.drawing.other_text import other_text
from glyphmill.drawing.steps import Plan, through_alone
from glyphmill.drawing.text_setting import FontFiles
from glyphmill.errors import GlyphmillError
from glyphmill.randomness import Noise
from glyphmill.stages import Lettering, Pixels, Style
from glyphmill.typesetting.layout import Typeset, lay_out
from glyphmill.values import Row, drawn_text

_A_LINE, _TALLEST_LINE = 1.5, 3  # the height of a crop of one line, in em: as a rule, and at most


def lettering(
    row: Row, style: Style, text: Typeset, coverage: Pixels, place: Place, plan: Plan, fonts: FontFiles
) -> Lettering:
    em, vertical = place.em, text.outline.vertical
    line_height = min(len(coverage), em * (_A_LINE if vertical or len(text.lines) > 1 else _TALLEST_LINE))
    other = partial(_other_coverage, row, style, place, plan, fonts)
    return Lettering(text.text, coverage, em, line_height, vertical, other)


def _other_coverage(row: Row, style: Style, place: Place, plan: Plan, fonts: FontFiles) -> Pixels:
    font = fonts.main(row)
    text = other_text(drawn_text(row), font.face, Noise(row["noise_seed"], "other text"))
    try:
        outline = through_alone(plan.outline, lay_out(text, font, (), style).outline, row)
    except GlyphmillError:  # The font has no ink for it, and the page stays blank.
        return np.zeros((place.height, place.width), np.uint8)
    return place.with_other(outline)
