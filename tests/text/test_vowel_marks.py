"""The rules of spelling are written here as what must never be seen."""

import re
import unicodedata

import numpy as np
import pytest
from fontTools.ttLib import TTFont

from glyphmill import GlyphmillWarning
from tests.font_builder import save
from tests.support import FONTS
from tests.text.sources.test_sources import source, texts
from tests.typesetting.test_faults import fonts_used, unmapped

VOWEL, TANWIN, SHADDA, SUKUN = "[\u064b-\u0650]", "[\u064b-\u064d]", "\u0651", "\u0652"
HARAKA, LETTER = "[\u064b-\u0652]", "[ء-ي]"
NEVER_IN_ARABIC = {
    "two vowels": f"[\u064b-\u0650{SUKUN}]{SHADDA}?[\u064b-\u0650{SUKUN}]",
    "a doubled letter without a vowel": f"(?<!{VOWEL}){SHADDA}",
    "a mark on alif": f"[اىآ]{HARAKA}",
    "a word that opens closed or doubled": f"^{LETTER}{VOWEL}?[{SHADDA}{SUKUN}]",
    "two sukuns in a row": f"{SUKUN}{LETTER}{SUKUN}",
    "a doubled letter after a sukun": f"{SUKUN}{LETTER}{VOWEL}{SHADDA}",
    "tanwin inside a word": f"{TANWIN}{SHADDA}?(?!{SHADDA}|ا?$)",
    "tanwin with the article": f"^ال{SUKUN}?{LETTER}{HARAKA}*{LETTER}.*{TANWIN}",
    "a vowel other than a before ta marbuta": f"[\u064b-\u064d\u064f\u0650{SUKUN}]{SHADDA}?ة",
    "a hamza below without i": "إ[\u064b-\u064f\u0651\u0652]",
    "a spoken l before a sun letter": f"^ال{SUKUN}[تثدذرزسشصضطظلن]",
    "a doubled hamza": f"[ءأإؤئة]{VOWEL}{SHADDA}",
}
POINT, DAGESH = "[\u05b0-\u05bb]", "\u05bc"
NEVER_IN_HEBREW = {
    "two vowels": POINT * 2,
    "a dagesh in a guttural or resh": f"[אהחער]{POINT}?{DAGESH}",
    "a shin without its dot": f"ש(?!{POINT}?{DAGESH}?[\u05c1\u05c2])",
    "a dot on another letter": f"[א-רת]{POINT}?{DAGESH}?[\u05c1\u05c2]",
    "a hataf under another letter": "[^אהחע][\u05b1-\u05b3]",
    "a soft stop at the start": f"^[בגדכפת](?!{POINT}?{DAGESH})",
    "a vowel under the last letter": f"[^ךו]{POINT}{DAGESH}?[\u05c1\u05c2]?$",
}


def bare(text):
    return "".join(c for c in text if not unicodedata.combining(c))


@pytest.mark.parametrize(("language", "rules", "kinds"), [("ar", NEVER_IN_ARABIC, 8), ("he", NEVER_IN_HEBREW, 13)])
def test_full_marks_stand_only_where_they_can(language, rules, kinds):
    pytest.importorskip("wordfreq")
    given = {"language": language, "words": ["vocabulary", "common"]}
    drawn = texts(6000, vowel_marks="full", **given)
    assert list(map(bare, drawn)) == texts(6000, **given) and all(unicodedata.is_normalized("NFC", t) for t in drawn)
    marked = [word for word in drawn if word != bare(word)]
    assert len(marked) > 5700 and len(set("".join(drawn)) - set(bare("".join(drawn)))) == kinds
    assert {rule: word for rule, never in rules.items() for word in marked if re.search(never, word)} == {}


def test_each_line_draws_its_amount():
    line = " ".join(["مكتب"] * 30)
    shares = (
        np.array([len(own) - len(line) for own in texts(text=line, vowel_marks=["none", "none", "few", "full"])]) / 120
    )
    assert [np.mean(own) for own in (shares == 0, (shares > 0) & (shares < 0.6), shares >= 1)] == pytest.approx(
        [0.5, 0.25, 0.25], abs=0.03
    )


@pytest.mark.parametrize(
    ("text", "language"), [("cat", None), ("كتاب", "fa"), ("پدر", None), ("كِتاب", "ar"), ("ספר", "yi"), ("الله", "ar")]
)
def test_other_languages_and_marked_words_are_left_alone(text, language):
    assert set(texts(20, text=text, language=language, vowel_marks="full")) == {text}


def test_the_hash_changes_only_where_the_texts_do():
    assert source(text="cat", vowel_marks="full").sha256 == source(text="cat").sha256
    assert len({source(text="كتب", vowel_marks=own).sha256 for own in (None, "none", "few", "full")}) == 3


def test_a_font_without_the_marks_draws_only_bare_text(tmp_path):
    font = TTFont(FONTS / "notosansarabic.ttf")
    unmapped("".join(map(chr, range(0x64B, 0x653))))(font)
    fonts = [save(tmp_path / "bare.ttf", font), FONTS / "notosansarabic.ttf"]
    assert fonts_used("كتب", fonts, vowel_marks="full") == {"notosansarabic.ttf"} < fonts_used("كتب", fonts)
    with pytest.warns(GlyphmillWarning, match=r"--vowel_marks: no font draws .*U\+064B"):
        assert fonts_used("كتب", fonts[:1], vowel_marks=["none", "full"]) == {"bare.ttf"}
