"""Texts with characters that a matcher was not told of."""

import random

import numpy as np
import pytest

from glyphmill import Synthesizer
from glyphmill.font_library.loading import bundled_fonts
from glyphmill.font_library.matching.coverage import Coverage
from glyphmill.font_library.matching.matcher import FontMatcher
from glyphmill.font_library.options import FIRST_FONT
from glyphmill.randomness import Draws

ALPHABETS = ["直骨一", "这们直", "あ直骨", "這直", "абв", "กขค", "ẫṩǻḝy", "कमल", "a\u0378"]


def texts():
    chance = random.Random(0)
    words = ["".join(chance.choices(chance.choice(ALPHABETS), k=chance.randint(1, 4))) for _ in range(40)]
    return [*words, *map(" ".join, zip(words[:10], words[10:], strict=False))]


@pytest.mark.parametrize("options", [{}, {"language": "zh"}, {"font_fallback": "none"}])
def test_a_text_gets_the_fonts_that_a_matcher_of_its_own_gives_it(options):
    def chosen(matcher, text):
        columns = matcher.choose_columns([text], Draws(text, np.arange(1)))
        return columns["font_file"], columns.get("fallback_fonts", [None]), matcher.why_not(text)

    shared = FontMatcher(bundled_fonts(), "pq", True, options, is_open_ended=True)
    for text in texts():
        assert chosen(shared, text) == chosen(FontMatcher(bundled_fonts(), text, True, options), text)


def test_without_preferences_each_font_is_judged_alone():
    fonts = bundled_fonts()
    shared = Coverage(fonts, ["pq"])
    for text in ("直骨", "这直", "あ直", "कमल"):
        each = sum(bool(Coverage([font], [text]).able(text)) << at for at, font in enumerate(fonts))
        assert shared.of([text]).able(text, prefers=False) == each != 0


def test_the_first_font_is_found_for_a_new_character_among_single_ones():
    rare = []
    samples = Synthesizer(text=lambda rng: "".join(rare) or "a", font=FIRST_FONT, count=1)
    rare.append("ก")
    assert samples[0].row["font_file"] == Synthesizer(text="ก", font=FIRST_FONT)[0].row["font_file"]
