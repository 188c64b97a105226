import unicodedata
from itertools import pairwise

import regex

from glyphmill.text import unicode
from tests.text.recorded import BY_ICU


def test_line_breaks_are_those_of_icu_77():
    for text, language, breaks in BY_ICU["lines"]:
        assert unicode.line_breaks(text, language) == breaks, text


def test_graphemes_are_those_of_icu_77():
    for text, starts in BY_ICU["graphemes"]:
        assert unicode.grapheme_spans(text) == list(pairwise([*starts, len(text)])), text
        assert unicode.grapheme_count(text) == len(starts), text


def test_a_lone_surrogate_is_a_grapheme():
    assert unicode.grapheme_spans("é\udcff😀") == [(0, 1), (1, 2), (2, 3)]


def test_ages_agree_with_the_database_of_unicode_3_2_that_python_keeps():
    for character in map(chr, range(0, 0xFDD0, 7)):
        assert (1 <= unicode.age(character) <= 3) == (unicodedata.ucd_3_2_0.category(character) != "Cn")
    assert list(map(unicode.age, "A€ẞ₹\ua7cb\U0010fffd\u0378")) == [1, 2, 5, 6, 16, 2, 0]


def test_vertical_orientations():
    expected = [unicode.SIDEWAYS, unicode.FORM_OR_SIDEWAYS, unicode.FORM_OR_UPRIGHT, unicode.UPRIGHT, unicode.UPRIGHT]
    assert list(map(unicode.vertical_orientation, "a「。漢😀")) == expected


def test_confusable_texts_share_a_skeleton():
    assert unicode.skeleton("раураl") == unicode.skeleton("pay\u200dpa1") == "paypal"
    assert unicode.skeleton("m") == "rn" and unicode.skeleton("ё") == unicode.skeleton("ë") != unicode.skeleton("e")


def test_every_indic_sign_that_has_a_place_has_a_side():
    placed = regex.findall(r"\P{Indic_Positional_Category=NA}", "".join(map(chr, range(0x20000))))
    assert len(placed) > 1000 and all(map(unicode.side_of, placed))
    assert list(map(unicode.side_of, "\u093f\u0941\u09cba")) == ["Left", "Bottom", "Left_And_Right", ""]


def test_mirrored_characters():
    assert "".join(map(unicode.mirrored, "(«<a")) == ")»>a"


def test_scripts():
    assert unicode.scripts("1 aα\u0301 𐌰") == ["Latn"] * 3 + ["Grek"] * 3 + ["Goth"]
    assert unicode.script_of("\u088f") == "Zzzz"  # an Arabic letter of Unicode 17
    assert unicode.script_name("Olck") == "Ol Chiki"
    assert unicode.scripts_using("ー") == {"Hira", "Kana"} and not unicode.scripts_using("1")
