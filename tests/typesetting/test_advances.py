import random

import pytest

from glyphmill.font_library.opening import open_face
from glyphmill.stages import Style
from glyphmill.typesetting.advances import advances_of
from glyphmill.typesetting.glyphs import regular
from glyphmill.typesetting.line import set_line
from glyphmill.typesetting.looks import Look
from glyphmill.typesetting.runs import SetSpan, paragraph_runs
from tests.support import FONTS


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("notosans.ttf", "Office hours, café: 9 to 5."),
        ("cairo.ttf", "سَمِعَ الناس 25 كلاما"),
        ("lohitdevanagari.ttf", "यह स्थिति है"),
    ],
)
def test_it_gives_what_setting_the_line_does(file, text):
    font, dice = regular(open_face(FONTS / file, "")), random.Random(0)
    for _ in range(20):
        asked = {"letter_spacing": 0.1, "word_spacing": 0.3, "stop_spacing": 0.2, "pitch": 0.6}
        style = Style(**{name: own for name, own in asked.items() if dice.random() < 0.5})
        others = [SetSpan(0, text.index(" "), font._replace(weight=700), Look(1.3, rise=0.1))] * dice.randrange(2)
        runs, _ = paragraph_runs(text, 0, len(text), font, others, "auto")
        glyphs, found = set_line(text, runs, style), advances_of(text, runs, style)
        assert found.each == pytest.approx(
            [sum(g.advance for g in glyphs if g.cluster == at) for at in range(len(text))]
        )
        heights = [glyph.y + y for glyph in glyphs if glyph.outline for y in glyph.outline.points[:, 1]]
        assert (found.ascent, found.descent) == pytest.approx((max(heights), max(-min(heights), 0)))
