"""A label holds only what its picture shows."""

import random
import re
import unicodedata
from pathlib import Path

import numpy as np
import pytest
import regex
import uharfbuzz as hb

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.randomness import Draws
from glyphmill.recipes.recipe import build_recipe
from glyphmill.text.labeller import Labeller
from glyphmill.text.sources.recipe_texts import TextSource
from glyphmill.text.syllables import flaw, flaws
from tests.support import FONTS

pytestmark = pytest.mark.filterwarnings("ignore::glyphmill.GlyphmillWarning")
ZWNJ, ZWJ = "\u200c", "\u200d"
INVISIBLE = regex.findall(r"(?=\p{Assigned})\p{Default_Ignorable_Code_Point}", "".join(map(chr, range(0xE1000))))


def write(lines, name="words.txt"):
    Path(name).write_text("\n".join(lines), "utf-8")
    return name


def texts(n=500, **options):
    return TextSource(build_recipe(options).values).choose_columns(Draws("key", np.arange(n)))["text"]


def shown(text, **options):
    return Labeller(options).shown(text)


def picture(text, font):
    """Of the text as it is, past the labeller."""
    samples = Synthesizer(text=shown(text), font=font, size=64, ensure_square_layout=False, random_seed=0)
    return np.asarray(samples.source.generator.samples([samples[0].row | {"text": text}])[0].mask).tobytes()


def dotted_circles(text, font):
    face, buffer = hb.Font(hb.Face((FONTS / font).read_bytes())), hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(face, buffer)
    return [glyph.codepoint for glyph in buffer.glyph_infos].count(face.get_nominal_glyph(0x25CC))


# Invisible characters


@pytest.mark.parametrize("flag", ["--text", "--textfile", "--dict", "--words", "--pattern"])
def test_invisible_characters_leave_every_source_counted_in_one_line(run, flag):
    spellings = ["ki\xadte", "ki\u200bte", f"ki{ZWNJ}te", "\u200ekite\u2060"]
    given = " ".join(spellings) if flag in ("--text", "--pattern") else write(spellings)
    dataset = run(f"{flag} {given} --count 12 --font notosans")
    assert set(dataset.column("text")) == {"kite"}
    assert len(run.err.splitlines()) == 1 and "Took 5 invisible" in run.err and "U+" in run.err


def test_invisible_characters_leave_random_strings_and_the_exported_classes(run):
    dataset = run(f"--random_strings {write(['a' + ZWNJ, 'b', chr(0xAD)])} --count 20 --size 16")
    assert set("".join(dataset.column("text"))) == {"a", "b"} and "Took 2 invisible" in run.err
    run(f"--words {write(['a' + ZWNJ + 'b', 'b' + chr(0xAD) + 'a'])} --count 20 --size 16", "words")
    assert run.status("export out/words --to paddleocr --output_dir paddle") == 0, run.err
    assert next(Path("paddle").rglob("dict.txt")).read_text("utf-8").split() == ["a", "b"]


def test_no_default_ignorable_character_stays_in_a_latin_word():
    # An override does turn the letters after it round.
    assert [c for c in INVISIBLE if shown(f"ki{c}te") != "kite"] == ["\u202e"]
    assert {shown(f"{c} kite {c}") for c in INVISIBLE if c != "\u202e"} == {"kite"}


@pytest.mark.parametrize(
    ("text", "font"),
    [
        (f"می{ZWNJ}روم", "notosansarabic"),
        (f"ه{ZWJ}", "notosansarabic"),
        (f"क्{ZWNJ}ष", "notosansdevanagari"),
        (f"क्{ZWJ}ष", "notosansdevanagari"),
        (f"র{ZWJ}্যাব", "notosansbengali"),
        (f"ශ්{ZWJ}රී", "notosanssinhala"),
        (f"അവന്{ZWJ}", "notosansmalayalam"),
        ("\u200fabc!", "dejavusans"),
    ],
)
def test_what_changes_the_picture_stays(text, font):
    bare = "".join(c for c in text if c not in INVISIBLE)
    assert shown(text) == text and picture(text, font) != picture(bare, font)


@pytest.mark.parametrize(
    ("text", "label", "font"),
    [
        (f"روز{ZWNJ}ها", "روزها", "notosansarabic"),
        (f"که{ZWNJ}", "که", "notosansarabic"),
        (f"می{ZWNJ}{ZWNJ}روم", f"می{ZWNJ}روم", "notosansarabic"),
        (f"क{ZWNJ}म", "कम", "notosansdevanagari"),
        (f"ಬಸ್{ZWNJ}", "ಬಸ್", "notosanskannada"),
        (f"தமிழ்{ZWNJ}நாடு", "தமிழ்நாடு", "notosanstamil"),
        ("กา\u200bแฟ", "กาแฟ", "notosansthai"),
        ("\u202bשלום\u202c", "שלום", "notosanshebrew"),
        ("a\xa0b", "a b", "notosans"),
    ],
)
def test_what_changes_nothing_goes(text, label, font):
    assert shown(text) == label and picture(text, font) == picture(label, font)


def test_scripts_and_sequences_that_no_bundled_font_has():
    kept = ["👩\u200d🔬", "❤\ufe0f", "辻\U000e0100", f"ܒ{ZWNJ}ܒ", f"\ua807\ua806{ZWNJ}\ua807", "ᠠ\u180b"]
    assert list(map(shown, kept)) == kept
    assert list(map(shown, ["a\ufe0f", "辻\U000e0100\U000e0101", "あ\U000e0100", "👩\u200d"])) == [
        "a",
        kept[2],
        "あ",
        "👩",
    ]


def test_a_direction_mark_is_judged_in_the_direction_of_the_run():
    assert shown("\u200fabc!") == "\u200fabc!" and shown("\u200fabc!", direction="rtl") == "abc!"


def test_hints_for_breaking_stay_only_where_a_line_can_break():
    assert shown("\xadex\xad\xadtra\u200bor\xad", wrap=3) == "ex\xadtra\u200bor"
    assert shown("ex\xadtra\xad\nor") == "extra\xad\nor"


def test_a_label_is_its_own_label():
    rng, pieces = random.Random(0), [*"ab !אبرक्षि辻👩\n\xa0\xad\u200b\u200e\u200f\u202b\u202c\ufe0f\u034f", ZWJ, ZWNJ]
    for _ in range(600):
        text, wrap = unicodedata.normalize("NFC", "".join(rng.choices(pieces, k=8))), rng.choice([None, 5])
        label = shown(text, wrap=wrap)
        assert shown(label, wrap=wrap) == label and all(line == line.strip() for line in [label, *label.split("\n")])
        visible = [sorted(c for c in own if not c.isspace() and c not in INVISIBLE) for own in (text, label)]
        assert visible[0] == visible[1]


# Spaces


@pytest.mark.parametrize("flag", ["--textfile", "--dict", "--words"])
def test_spaces_at_the_ends_are_stripped(run, flag):
    dataset = run(f"{flag} {write(['red kite ', chr(9) + 'red kite', chr(0x3000) + 'red kite' + chr(0xA0)])}")
    assert set(dataset.column("text")) == {"red kite"} and not run.err


def test_indented_lines_and_patterns_lose_their_spaces():
    sample = Synthesizer(text="\n red kite \n    at dusk\n", font="notosans")[0]
    assert sample.row["text"] == "red kite\nat dusk"
    assert {sample.row["unicode_code_point"] for sample in Synthesizer(pattern=" ?a ")} == {ord("a")}


# Ill-formed syllables

ILL_FORMED = [
    *["অা", "अाप", "एेसे", "ੲਿ", "අා", "कंु", "क्ि", "ុក", "ေက်ာင္း", "ျမန္မာ", "ကၽြန္ေတာ္", "သစ္", "ကိိ", "कुु", "কিন্তুু"],
    *["काे", "நுால்", "กิิ", "ก่ิ", "นำ้", "เเก", "นํ้า", "ཀེེ", "بَُّ" + "\u064e", "bु", "2ु", "aิ", "a \u0301", "e\u0301\u0301"],
]
WELL_FORMED = [
    *["আমি", "অ্যাপ", "स्थितियाँ", "क़िला", "கொடு", "ಕೋಟೆ", "ශ්\u200dරී", "അവനു്", "น้ำ", "ที่นี่", "ผู้ใหญ่", "ก็", "สํเวค", "ບໍ່"],
    *["ស្ត្រី", "ខ្ញុំ", "ကြောင်", "အင်္ဂါ", "ကျွန်ုပ်", "བསྒྲུབས་", "مُحَمَّد", "שָׁלוֹם", "Việt", "ǘ", "1\u20e3", "◌ि", "ि", "बैंक USB"],
]


def test_ill_formed_syllables_are_told_from_well_formed_ones():
    ill, well = ([unicodedata.normalize("NFC", text) for text in own] for own in (ILL_FORMED, WELL_FORMED))
    assert [text for text in ill if not flaw(text)] == [text for text in well if flaw(text)] == []
    assert list(flaws(well + ill)) == ill


@pytest.mark.parametrize(("script", "first"), [("devanagari", 0x900), ("bengali", 0x980), ("myanmar", 0x1000)])
def test_whatever_a_real_font_shows_with_a_dotted_circle_is_ill_formed(script, first):
    rng = random.Random(0)
    letters = [chr(code) for code in range(first, first + 0x4E) if unicodedata.category(chr(code))[0] in "LM"]
    words = [unicodedata.normalize("NFC", "".join(rng.choices(letters, k=4))) for _ in range(300)]
    broken = {word for word in words if dotted_circles(word, f"notosans{script}.ttf")}
    assert len(broken) > 50 and broken <= flaws(words).keys() == set(filter(flaw, words))
    assert len(flaws(words)) < len(broken) + 40


@pytest.mark.parametrize("flag", ["--textfile", "--dict", "--words", "--equal_char --dict"])
def test_ill_formed_entries_are_skipped_and_counted_with_the_reason(run, flag):
    dataset = run(f"{flag} {write(['অামি', 'আমি', 'কুু', 'ေက်ာင္း'])} --count 4")
    assert dataset.column("text") == ["আমি"] * 4
    assert all(said in run.err for said in ("skipped 3 of 4", "U+0985 U+09BE", "two vowel signs", "Zawgyi"))


def test_an_ill_formed_text_is_refused(run):
    assert "U+0985 U+09BE" in run.refused("--text আমি অামি")
    assert "Zawgyi" in run.refused("--text ျမန္မာ")
    assert "U+0EB3" in run.refused("--text \u0e84\u0ecd\u0eb2")
    assert "every text is ill-formed" in run.refused(f"--words {write(['অামি', 'কুু'])}")
    with pytest.raises(GlyphmillError, match="ill-formed"):
        texts(pattern="অা[0-9]")


def test_patterns_compose_no_ill_formed_syllable(run):
    assert set(texts(pattern="[অকb2]া{1,2}")) == {"কা"}
    run("--pattern [অক]া --count 2")
    assert re.search(r"Skipped about [45]\d\.\d% .* U\+0985 U\+09BE", run.err)


@pytest.mark.parametrize("alphabet", [["क", "b", "2", "ु"], "[कb2ु]", "कb2ु", "words.txt"])
def test_random_marks_go_on_letters_of_their_own_script(tmp_path, monkeypatch, alphabet):
    monkeypatch.chdir(tmp_path)
    write(["क b 2 ु"])
    assert set(re.findall(".ु", "".join(texts(random_strings=alphabet)))) == {"कु"}


def test_random_strings_are_well_formed_in_lines_too(run):
    drawn = texts(200, random_strings="[অ-ঊক-ঘা-ূঁ্a2\u0301]", words_per_line=9)
    assert not any(dotted_circles(word, "notosansbengali.ttf") for line in drawn[:20] for word in line.split())
    assert set(re.findall(".\u0301", unicodedata.normalize("NFD", "".join(drawn)))) == {"a\u0301"}
    assert not [text for text in texts(random_strings="[ก-งเาิ่]") if re.search("เเ|[เา][ิ่]", text)]
    run("--random_strings '[ab2ु]'")
    assert "U+0941" in run.err


def test_the_words_of_a_language_are_labels():
    pytest.importorskip("wordfreq")
    words = TextSource(build_recipe({"language": "hi"}).values).sets()["wordfreq-hi"]
    assert "आप" in words and not {"अाप", "काे", f"क्{ZWJ}या"} & set(words) and len(set(words)) == len(words) > 23_000


@pytest.mark.parametrize(("wrap", "label"), [(30, "an extraordinary"), (5.8, "an extraor\xaddinary")])
def test_a_soft_hyphen_stays_only_where_the_line_breaks_at_it(wrap, label):
    assert Synthesizer(text="an ex\xadtra\u200bor\xaddinary", wrap=wrap, font="notosans")[0].row["text"] == label
