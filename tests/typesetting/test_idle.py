"""A row holds only the spacing, and a label only the break hints, that its picture shows."""

import numpy as np
import pytest

from glyphmill import Synthesizer
from glyphmill.freetype_text_generator import Face
from glyphmill.stages import Style
from glyphmill.typesetting.glyphs import regular
from glyphmill.typesetting.layout import lay_out
from tests.support import FONTS, ink, one

SHY = "\u00ad"


def width(sample):
    return sample.row["original_image_width_resolution"] / sample.row["font_size"]


@pytest.mark.parametrize(
    ("text", "font"), [("2024", "sacramento.ttf"), ("٢٠٢٤", "cairo.ttf"), ("२०२४", "notosansdevanagari.ttf")]
)
def test_digits_are_spaced_where_letters_join(text, font):
    spaced, plain = (one(text, font=font, margins=0, letter_spacing=own) for own in (0.6, 0))
    assert spaced.row["letter_spacing"] == 0.6 and width(spaced) - width(plain) == pytest.approx(1.8, abs=0.02)


@pytest.mark.parametrize("name", ["letter_spacing", "word_spacing"])
@pytest.mark.parametrize("text", ["R", "ab", "a b", "mill 25", "سلام", "غرفة 25", "5 غرفة", "स्थिति", "ที่", "ಕ್ಕ"])
def test_a_row_holds_spacing_exactly_when_it_changed_the_picture(name, text):
    font = "sacramento.ttf" if text == "mill 25" else None
    asked, plain = (one(text, font=font, **{name: own}) for own in (0.6, 0))
    assert asked.row[name] == (0 if np.array_equal(ink(asked), ink(plain)) else 0.6)


def test_spacing_leaves_the_ligatures_that_spelling_needs():
    font = regular(Face(FONTS / "notoserifbalinese.ttf"))
    spaced, plain = (lay_out("ᬭᬵᬫ", font, (), Style(letter_spacing=own)).glyphs for own in (0.3, 0))
    assert [glyph.source for glyph in spaced] == [glyph.source for glyph in plain]


@pytest.mark.parametrize(
    ("text", "wrap", "label", "shown"),
    [
        (f"wa{SHY}ter{SHY}mill", 3.5, f"water{SHY}mill", "water-\nmill"),
        (f"wa{SHY}ter{SHY}y", 2.75, f"wa{SHY}tery", "wa-\ntery"),  # No room for a hyphen after "water".
        (f"wa{SHY}ter{SHY}mill", 20, "watermill", "watermill"),
        (f"water{SHY}\nmill", None, f"water{SHY}\nmill", "water-\nmill"),
        ("wa\u200bter\u200bmill", 3.5, "water\u200bmill", "water\nmill"),
    ],
)
def test_a_break_hint_stays_in_the_label_only_where_the_line_breaks(text, wrap, label, shown):
    sample = one(text, wrap=wrap)
    assert sample.row["text"] == label and np.array_equal(ink(sample), ink(one(shown)))


def test_a_row_that_lost_break_hints_draws_its_picture_again_in_the_same_fonts():
    text = f"wa{SHY}ter{SHY}mill ภาษา\u200bไทย ga{SHY}te{SHY}way"
    fonts = ["notoserif.ttf", "notosansthai.ttf"]
    source = Synthesizer(text=text, font=fonts, wrap=(2, 12), size=200, count=12, random_seed=0)
    assert len({sample.row["text"] for sample in source}) > 2
    for sample in source:
        again, label = source.render(sample.row), sample.row["text"]
        assert again.row["text"] == label and np.array_equal(ink(again), ink(sample))
        thai = "".join(label[span.start : span.end] for span in sample.row["fallback_fonts"])
        assert thai.strip().replace("\u200b", "") == "ภาษาไทย"
