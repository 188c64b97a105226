"""The audit and a run shape a character alone by separate code, and must come to the same picture."""

import numpy as np
import pytest
from support import FONTS

from glyphmill.font_library.audit.lone import outlines
from glyphmill.font_library.folders import bundled_fonts
from glyphmill.font_library.ranges import to_set
from glyphmill.freetype_text_generator import Face, bounds
from glyphmill.stages import Style
from glyphmill.typesetting.glyphs import regular
from glyphmill.typesetting.layout import lay_out


@pytest.mark.parametrize("name", ["cairo.ttf", "notosansmongolian.ttf", "notosansmyanmar.ttf", "notoserifbalinese.ttf"])
def test_the_audit_sees_what_a_run_draws(name):
    (font,) = (font for font in bundled_fonts() if font.file.name == name)
    seen = outlines(face := Face(FONTS / name), map(chr, to_set(font.characters)))
    assert len(seen) > 20
    for character, judged in seen.items():
        drawn = lay_out(character, regular(face), (), Style()).outline
        sizes = [np.subtract(box[2:], box[:2]) for box in (bounds(drawn), bounds(judged))]
        assert len(drawn.tags) == len(judged.tags) and np.allclose(*sizes, atol=0.005), character
