"""A character alone, which the audit judges as a run shapes it."""

import numpy as np
import pytest

from glyphmill.font_library.audit.lone import outlines
from glyphmill.font_library.loading import bundled_fonts
from glyphmill.font_library.ranges import to_set
from glyphmill.freetype_text_generator import Face, bounds
from glyphmill.stages import Style
from glyphmill.typesetting.glyphs import regular
from glyphmill.typesetting.layout import lay_out
from tests.support import FONTS


@pytest.mark.parametrize("name", ["cairo.ttf", "notosansmongolian.ttf", "notosansmyanmar.ttf", "notoserifbalinese.ttf"])
def test_the_audit_sees_what_a_run_draws(name):
    (font,) = (font for font in bundled_fonts() if font.file.name == name)
    seen = outlines(face := Face(FONTS / name), map(chr, to_set(font.characters)))
    assert len(seen) > 20
    for character, judged in seen.items():
        drawn = lay_out(character, regular(face), (), Style()).outline
        sizes = [np.subtract(box[2:], box[:2]) for box in (bounds(drawn), bounds(judged))]
        assert len(drawn.tags) == len(judged.tags) and np.allclose(*sizes, atol=0.005), character


def test_a_character_that_shaping_makes_of_several_glyphs_can_be_handwritten(run):
    """Each of the long vowels is the short one and a sign."""
    made = run("--preset digits --font notoserifbalinese.ttf --text ᬅ ᬆ ᬇ ᬈ -c 12 -rsd 0")
    assert set(made.column("text")) == set("ᬅᬆᬇᬈ") and all(pixels.any() for pixels in made.pixels())
