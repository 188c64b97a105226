"""A character that is drawn as another is lost, in any script, and a shape that two truly share stays."""

import random
from string import digits

import numpy as np
import pytest

from glyphmill.font_library.loading import examine_fonts, font_files
from glyphmill.text.list_files import read_list
from tests.font_builder import ASCII, borrowed, build, disguised, glyph_name, honest, rectangles, save, together


def alphabet(name):
    return "".join(entry.text for entry in read_list(name))


DEVANAGARI, BENGALI, THAI, KANNADA = "०१२३४५६७८९", "০১২৩৪৫৬৭৮৯", "๐๑๒๓๔๕๖๗๘๙", "೦೧೨೩೪೫೬೭೮೯"
ARABIC, PERSIAN, OL_CHIKI = "٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹", "᱐᱑᱒᱓᱔᱕᱖᱗᱘᱙"
RUSSIAN, GREEK, HEBREW = alphabet("russian"), alphabet("greek"), alphabet("hebrew")
SMALL_GREEK = "αβγδεζηθικλμνξπρστυφχψω"
CONSONANTS, MALAYALAM = "कखगघङचछजझञटठडढणतथदधनपफबभमयरलवशषसह", "".join(map(chr, range(0xD15, 0xD3A)))


def remapped(drawings, **onto):
    font = build(drawings)
    for table in font["cmap"].tables:
        table.cmap |= {ord(character): glyph_name(other) for character, other in onto.items()}
    return font


def missing_as(character):
    font = build(honest())
    font["glyf"][".notdef"] = font["glyf"][glyph_name(character)]
    return font


def in_devanagari(characters):
    return honest(characters, "notosansdevanagari.ttf")


# Name: the font, the characters that it must lose, and those that it must keep.
CASES = {
    "latin-digits-copied": (honest() | disguised(DEVANAGARI, digits), DEVANAGARI[1:], ASCII + "०"),
    "latin-digits-scaled": (honest() | disguised(BENGALI, digits, scale=0.9), BENGALI[1:], ASCII + "০"),
    "latin-digits-of-another-font": (disguised(THAI, digits, "oswald.ttf"), THAI[1:], "๐"),
    "latin-digits-by-hand": (disguised(KANNADA, digits, "patrickhand.ttf"), KANNADA[1:], "೦"),
    "digits-that-no-bundled-font-has": (honest() | disguised(OL_CHIKI, digits), OL_CHIKI[1:], ASCII),
    "devanagari-for-bengali-digits": (disguised(BENGALI, DEVANAGARI, "lohitdevanagari.ttf"), "৩৪৫৭৮৯", "০"),
    "one-latin-digit": (in_devanagari(DEVANAGARI) | {"४": borrowed("4", "inter.ttf")}, "४", "०१२३५६७८९"),
    "persian-for-arabic-digits": (
        disguised(ARABIC + PERSIAN, PERSIAN * 2, "notosansarabic.ttf"), "٤٥٦", "٠١٢٣٧٨٩۰۱۲۳۴۶۷۸۹"
    ),
    "latin-in-cyrillic": (honest(ASCII + RUSSIAN) | disguised("ЖФя", "QGk", scale=0.9), "ЖФя", ASCII + "АВЕЗОУасеу"),
    "cyrillic-in-latin": (honest(ASCII + RUSSIAN) | {"q": borrowed("ж", scale=1.1)}, "q", RUSSIAN + "pk"),
    "half-an-alphabet": (
        in_devanagari(CONSONANTS) | disguised(CONSONANTS[:13], "kKgGNcCjJYtQd", "inter.ttf"),
        CONSONANTS[:13], CONSONANTS[13:],
    ),
    "script-without-a-bundled-alphabet": (honest() | disguised(MALAYALAM, ASCII, "notoserif.ttf"), MALAYALAM, ASCII),
    "q-on-k": (remapped(honest(), q="k"), "q", ASCII.replace("q", "")),
    "k-scaled-to-q": (honest() | {"q": borrowed("k", scale=0.9)}, "q", ASCII.replace("q", "")),
    "digit-on-digit": (remapped(honest(), **{"7": "4"}), "7", "45"),
    "bracket-on-sign": (remapped(honest(ASCII + "#"), **{"(": "#"}), "(", "#"),
    "hebrew": (remapped(honest(HEBREW, "frankruhllibre.ttf"), ש="ל"), "ש", HEBREW.replace("ש", "")),
    "arabic-dots": (remapped(honest("ب", "notonaskharabic.ttf"), پ="ب"), "پ", ""),
    "han": (remapped(honest("巳车", "notoserifsc.otf"), 己="巳", 車="车"), "己車", "车"),
    "hangul": (remapped(honest("가", "notosanskr.otf"), 몸="가"), "몸", "가"),
    "marks": (remapped(in_devanagari("कु"), **{"ू": "ु"}), "ू", "क"),
    "rare-on-common": (remapped(honest(), Ꞗ="B"), "Ꞗ", ASCII),
    "one-with-a-flag": (disguised(ARABIC, digits, "robotoslab.ttf"), ARABIC, ""),
    "accented-twins": (remapped(honest(ASCII + "öÜü"), Ö="ö"), "Öö", ASCII + "Üü"),
    "digit-for-the-missing-glyph": (missing_as("3"), "", ASCII),
    "underlined": ({c: together(own, rectangles((0, -200, 700, -80))) for c, own in honest().items()}, "", ASCII),
    "capital-on-small": (remapped(honest(), C="c"), "C", ASCII.replace("C", "").replace("c", "")),
    "small-all-but-capital": (honest() | {"f": borrowed("F", scale=0.995)}, "f", "EeGg"),
    "iota-as-a-bar": (honest(GREEK, "inter.ttf") | disguised("ι", "Ι", "inter.ttf", scale=0.75), "", "ιΙηζ"),
    "some-greek-small-capitals": (
        honest(GREEK, "notoserif.ttf") | disguised("ζηνπτ", "ΖΗΝΠΤ", "notoserif.ttf", scale=0.8),
        "ζηνπτ", "αβγδεοκχΖΗΝΠΤ",
    ),
    "persian-digits-alone": (disguised(ARABIC, PERSIAN, "notonaskharabic.ttf"), "٤٥٦", "٠١٢٣٧٨٩"),
    "number-sign-for-zero": (
        honest("൧൨൩൪൫൬൭൮൯", "notoserifmalayalam.ttf") | disguised("൦", "൰", "notoserifmalayalam.ttf"),
        "൦", "൧൨൩൪൫൬൭൮൯",
    ),
    "letter-on-accented": (remapped(honest(ASCII + "À"), p="À"), "p", "ÀAq"),
    "phonetic-capitals": (honest() | disguised("ABCDEFGHIJKL", "ɐʚɔðəɟɣɥʒŋʞɬ"), "BCEG", "abc"),
    "confusable-in-one-script": (remapped(honest("คก", "sarabun.ttf"), ด="ค"), "ด", "ก"),
    "semicolon-on-colon": (remapped(honest(ASCII + ":"), **{";": ":"}), ";", ASCII),
    "swapped": (honest() | disguised("bd", "db"), "bd", "acpqBD"),
    "symbol-encoding": (
        honest(ASCII + GREEK, "notoserif.ttf") | disguised(SMALL_GREEK, "abgdezhqiklmnxprstufcyw", "notoserif.ttf"),
        "αβδεζθιλξπστφω", ASCII + "οΑΔ",
    ),
    "true-digits": (honest() | in_devanagari(DEVANAGARI) | honest(THAI, "kanit.ttf"), "", DEVANAGARI + THAI),
    "shared-capitals": (remapped(honest(ASCII + GREEK + RUSSIAN), Α="A", А="A", П="Π", Г="Γ"), "", "AΑАΠПΓГ"),
    "shared-bars": (remapped(honest(ASCII + "-"), I="l", **{"−": "-", "‐": "-"}), "", "Il-−‐"),
    "cursive-cyrillic": (remapped(honest(ASCII + RUSSIAN), и="u", т="m", д="g", п="n"), "", ASCII + RUSSIAN),
}  # fmt: skip


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    def audited(fonts):
        folder = tmp_path_factory.mktemp("fonts")
        for name, font in fonts.items():
            save(folder / f"{name}.ttf", font)
        return {file.file.path.stem: file.faces[0] for file in examine_fonts(font_files(folder))}

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLYPHMILL_HOME", str(tmp_path_factory.mktemp("home")))
        yield audited


@pytest.fixture(scope="module")
def cases(audit):
    return audit({name: case[0] for name, case in CASES.items()})


def drawn(font, characters):
    return "".join(c for c in characters if font.draws(np.array([ord(c)]))[0])


@pytest.mark.parametrize("name", CASES)
def test_a_font_loses_what_it_draws_as_something_else(cases, name):
    _, lost, kept = CASES[name]
    assert drawn(cases[name], lost) == ""
    assert drawn(cases[name], kept) == kept


def test_any_letter_on_the_glyph_of_another_is_lost(audit):
    chance, fonts, pairs = random.Random(0), {}, {}
    scripts = {
        "robotoslab.ttf": "abcdefghkmnopqrstuvwxyz",
        "notoserifgeorgian.ttf": "აბგდევზთიკლმნოპჟრს",
        "sarabun.ttf": "กขคงจฉชซญดตถทธนบป",
        "lohittamil.ttf": "கஙசஞடணதநபமயரலவ",
    }
    for source, letters in scripts.items():
        for number in range(3):
            wrong, right = chance.sample(letters, 2)
            pairs[name := f"{source}-{number}"] = wrong, letters.replace(wrong, "").replace(right, "")
            fonts[name] = remapped(honest(letters, source), **{wrong: right})
    for name, font in audit(fonts).items():
        wrong, others = pairs[name]
        assert drawn(font, wrong + others) == others
