"""Justified lines and kashida."""

import numpy as np
import pytest

from glyphmill.freetype_text_generator import Face
from glyphmill.stages import Style
from glyphmill.typesetting.glyphs import regular
from glyphmill.typesetting.kashida import kashida_places, tatweel_length
from glyphmill.typesetting.line import width_of
from glyphmill.typesetting.paragraphs import set_block
from tests.support import FONTS, one
from tests.typesetting.test_typesetting import blots, extents, texts, unmap, without

NASKH, LINE = "notonaskharabic.ttf", "قال رسولُ الله في كِتَابِهِ سبعة عشر"


def lines_of(text, font, **style):
    return set_block(text, regular(Face(FONTS / font, 0)), (), Style(**style))


@pytest.mark.parametrize(
    ("text", "font"), [("a line of print", "notosans.ttf"), (LINE, NASKH), ("日本語の文章です", "notosansjp.otf")]
)
@pytest.mark.parametrize("kashida", [0, 0.5, 1])
def test_a_single_line_grows_by_its_share(text, font, kashida):
    (plain,), (longer,) = lines_of(text, font), lines_of(text, font, justify=0.15, kashida=kashida)
    # The last character of the Japanese line is followed by a gap too.
    assert width_of(longer.glyphs[:-1]) + plain.glyphs[-1].advance == pytest.approx(1.15 * plain.width)


def test_wrapped_lines_are_filled_but_for_the_last():
    *full, last = lines_of(f"{LINE} {LINE}", NASKH, wrap=11, align="justify", kashida=1)
    assert [line.width for line in full] == pytest.approx([11] * len(full))
    assert any(line.has_kashida for line in full)
    assert last.width < 11
    assert not last.is_justified


def test_a_kashida_is_what_typed_tatweels_draw_and_is_in_the_box_of_its_letter():
    long = one("سَبع", font=NASKH, justify=0.5, kashida=1)
    assert long.row["text"] == "سَبع"
    assert texts(long) == ["سَ", "ب", "ع"]
    typed = [one(f"سَ{'ـ' * count}بع", font=NASKH) for count in range(1, 9)]
    assert any(np.array_equal(own.mask, long.mask) for own in typed)
    plain = one("سَبع", font=NASKH)
    assert len(blots(long)) == len(blots(plain))
    widths = [[right - left for left, _, right, _ in extents(own)] for own in (plain, long)]
    assert widths[1][0] > 1.5 * widths[0][0]
    assert widths[1][1:] == pytest.approx(widths[0][1:], rel=0.1)


@pytest.mark.parametrize(
    ("word", "drawn_out"),
    [("مسجد", "مسـجد"), ("مدينة", "مدينـة"), ("قال", "قـال"), ("لا", ""), ("الله", ""), ("في", ""), ("دار", ""),
     ("كتـاب", ""), ("بِهِ", "بِـهِ"), ("می\u200cرود", "")],
)  # fmt: skip
def test_where_the_kashida_goes(word, drawn_out):
    (line,) = lines_of(word, NASKH)
    found = [f"{word[: own.before]}ـ{word[own.before :]}" for own in kashida_places(word, line.runs, Style())]
    assert found == [drawn_out] * bool(drawn_out)


def test_a_face_without_a_tatweel_gets_wider_spaces_and_the_row_says_so(tmp_path):
    font = without(tmp_path, NASKH, unmap(0x640))
    assert tatweel_length(Face(font, 0)) == 0 < tatweel_length(Face(FONTS / NASKH, 0))
    asked = one(LINE, font=font, justify=0.2, kashida=1)
    assert (asked.row["justify"], asked.row["kashida"]) == (0.2, None)
    assert np.array_equal(asked.mask, one(LINE, font=font, justify=0.2).mask)


def test_a_latin_word_alone_is_not_spaced_out():
    asked = one("word", justify=0.5)
    assert asked.row["justify"] is None
    assert np.array_equal(asked.mask, one("word").mask)
