"""Each kind of lie is caught, and honest fonts are left alone."""

import shutil
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.O_S_2f_2 import Panose

from glyphmill.errors import GlyphmillError, GlyphmillWarning
from glyphmill.font_library.families import true_family
from glyphmill.font_library.loading import BUNDLED, bundled_fonts, examine_fonts, font_files, load_fonts
from glyphmill.font_library.matching.coverage import Coverage, drawing_all, members
from glyphmill.font_library.opening import open_face
from glyphmill.system.file_cache import sha256_of
from glyphmill.text.list_files import bundled_alphabets, read_list
from tests.font_builder import (
    ASCII,
    NOTHING,
    borrowed,
    build,
    disguised,
    glyph_name,
    honest,
    missing_glyph_box,
    rectangles,
    save,
    save_collection,
    together,
)


def alphabet(name):
    return "".join(entry.text for entry in read_list(name))


ACCENTED = "ÀÁÂÄÇÈÉÊÑÒÓÖÜàáâäçèéêñòóöü"
HAN = "直真置植骨角画今令冷化花包所写浅残将海反派"
COMMON_HAN = HAN + alphabet("chinese_group1")[:120]
RUSSIAN, HEBREW = alphabet("russian"), alphabet("hebrew")
SYMBOL_LAYOUT = "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"
ICON_WORDS = "feature liga {{ {} }} liga;".format(
    " ".join(f"sub {' '.join(map(glyph_name, word))} by {glyph_name('0')};" for word in ("home", "menu", "star"))
)
LOCAL_FORMS = "languagesystem DFLT dflt; languagesystem hani dflt; languagesystem hani ZHS; "
LOCAL_FORMS += "feature locl {{ script hani; language ZHS; {} }} locl;".format(
    " ".join(f"sub {glyph_name(c)} by {glyph_name('一')};" for c in HAN)
)


def barcode(number):
    return rectangles(*((90 * bar, 0, 90 * bar + (60 if number >> bar & 1 else 20), 700) for bar in range(7)))


def ruled(drawings):
    lines = rectangles(*((-100, y, 900, y + 25) for y in (-560, -280, 0, 260, 520, 800, 1080)))
    return {c: together(drawing, lines) for c, drawing in drawings.items()}


def squeezed_e(mark):
    """As in pixel fonts: the accent takes the place of the letter's top, and no contour is added."""
    return rectangles((0, 0, 500, 100), (0, 0, 100, 500), (0, 200, 400, 300), (0, 400, 500, 500), mark)


def pictorial():
    panose = Panose()
    panose.bFamilyType = 5
    return panose


def liars():
    """Name: the font, the kind of finding, the characters lost and some that stay."""
    pictures = alphabet("musical_symbols") * 3
    return {
        "empty": (honest() | {"b": NOTHING}, "empty", "b", "ac "),
        "no-area": (honest() | {"b": rectangles((0, 0, 500, 0))}, "empty", "b", "ac"),
        "box": (honest() | {"c": missing_glyph_box(), "d": missing_glyph_box(120)}, "box", "cd", "ab"),
        "placeholder": (honest() | dict.fromkeys("ЖФЦШЩЮ", borrowed("*")), "placeholder", "ЖФЦШЩЮ", ASCII),
        "bare-letter": (honest() | {"ě": borrowed("e")}, "placeholder", "ě", "e"),
        "inked-space": (honest() | {" ": borrowed("-")}, "inked-space", " ", ASCII),
        "dingbats": (disguised(ascii_letters, pictures, "notomusic.ttf") | honest("!"), "not-letters", "abZ!", ""),
        "barcode": ({c: barcode(n) for n, c in enumerate(ASCII)}, "not-letters", ASCII, ""),
        "redacted": ({c: rectangles((0, 0, 300 + n, 500)) for n, c in enumerate(ASCII)}, "not-letters", ASCII, ""),
        "three-pictures": (disguised("abc", "∑∞√", "notosansmath.ttf"), "not-letters", "abc", ""),
        "declared": (build(disguised("abc", "∑∞√", "notosansmath.ttf"), panose=pictorial()), "symbol", "abc", ""),
        "icons": (build(honest(), features=ICON_WORDS), "icons", ASCII, ""),
        "greek-on-latin": (disguised(ascii_letters, SYMBOL_LAYOUT, "dejavusans.ttf"), "not-letters", "abAB", ""),
        "hebrew-on-both": (
            disguised(ascii_lowercase + HEBREW, HEBREW[:26] + HEBREW, "notosanshebrew.ttf"),
            "not-letters", ascii_lowercase, HEBREW,
        ),
        "thai-on-cyrillic": (
            honest() | disguised(RUSSIAN, alphabet("thai_consonants") * 2, "notosansthai.ttf"),
            "not-letters", RUSSIAN, ASCII,
        ),
        "persian-digits": (
            honest() | disguised(digits, "۰۱۲۳۴۵۶۷۸۹", "notosansarabic.ttf"), "not-digits", digits, ascii_letters
        ),
        "windows-1251": (
            honest() | disguised(ACCENTED + "ß", (ACCENTED + "ß").encode("cp1252").decode("cp1251")),
            "not-accents", "ß" + ACCENTED, ASCII,
        ),
        "bare-accent": (honest(ASCII + ACCENTED) | {"É": borrowed("´")}, "not-accents", "É", "éÈ"),
        "spare-letter": (honest() | {"É": borrowed("e")}, "not-accents", "É", ASCII),
        "euro": (honest(ASCII + "$£¢") | {"€": borrowed("O"), "¥": borrowed("Y")}, "not-signs", "€¥", ASCII + "$£¢"),
        "macron": (honest(ASCII + ACCENTED) | {"À": borrowed("Ā")}, "not-accents", "À", "ÁÂàÈ"),
        "ruled-caps": (
            ruled(honest() | disguised(ascii_lowercase, ascii_uppercase)), "capitals", ascii_lowercase, ascii_uppercase
        ),
        "ruled-dingbats": (ruled(disguised(ascii_letters, pictures, "notomusic.ttf")), "not-letters", "abZ", ""),
        "some-small-caps": (honest() | disguised("anr", "ANR", scale=0.75), "capitals", "anr", "ANRbde"),
        "no-caps-with-variants": (
            honest() | disguised(ascii_uppercase, ascii_lowercase) | disguised("AG", "ag", "comicneue.otf"),
            "lower-case", ascii_uppercase, ascii_lowercase,
        ),
        "all-caps": (honest(ASCII + "É") | disguised(ascii_lowercase + "é", ascii_uppercase + "É"),
            "capitals", ascii_lowercase + "é", ascii_uppercase + digits + "É",
        ),
        "small-caps": (
            honest() | disguised(ascii_lowercase, ascii_uppercase, "notoserif.ttf", 0.75),
            "capitals", ascii_lowercase, ascii_uppercase,
        ),
        "cyrillic-caps": (disguised(RUSSIAN, RUSSIAN.upper(), scale=0.8) | honest(RUSSIAN.upper()),
            "capitals", RUSSIAN.lower(), RUSSIAN.upper(),
        ),
        "one-capital": (honest() | {"a": borrowed("A")}, "capitals", "a", "Abc"),
        "no-caps": (
            honest() | disguised(ascii_uppercase, ascii_lowercase), "lower-case", ascii_uppercase, ascii_lowercase
        ),
        "colour": (build(honest(), colour=ascii_letters), "colour", ASCII, ""),
        "one-emoji": (build(honest() | {"❤": borrowed("*")}, colour="❤"), "colour", "❤", ASCII),
    }  # fmt: skip


def honest_fonts():
    rules = build(honest(), features=f"feature liga {{ sub u00066 u00069 by {glyph_name('0')}; }} liga;")
    rules["GSUB"].table.LookupList.Lookup[0].SubTable[0].ligatures["u00066"][0].LigGlyph = "glyph09999"
    return {
        "plain": honest(ASCII + ACCENTED + RUSSIAN),
        "joined": honest(ASCII + ACCENTED, "alexbrush.ttf"),
        "wrongly-declared": build(honest(), panose=pictorial()),
        "look-alikes": honest() | dict.fromkeys("AΑА", borrowed("A")) | dict.fromkeys("-‐‑‒–−", borrowed("-")),
        "ruled": ruled(honest()),
        "squeezed-accents": honest()
        | {
            "E": squeezed_e((0, 0, 100, 700)),
            "È": squeezed_e((100, 580, 250, 700)),
            "É": squeezed_e((250, 580, 400, 700)),
        },
        "few": honest("ab"),
        "broken-rules": rules,
    }


LIARS, HONEST = liars(), honest_fonts()


@pytest.fixture(scope="module", autouse=True)
def home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLYPHMILL_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="module")
def audited(home, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fonts")
    for name, font in ({name: row[0] for name, row in LIARS.items()} | HONEST).items():
        save(folder / f"{name}.ttf", font)
    chinese = honest(COMMON_HAN, "notoserifsc.otf")
    japanese = chinese | honest(HAN, "notosansjp.otf")
    faces = [build(chinese), build(japanese), build(chinese, "Test TC"), build(chinese, features=LOCAL_FORMS)]
    save_collection(folder / "han.ttc", faces)
    return {file.file.path.stem: file for file in examine_fonts(font_files(folder))}


def drawn(font, characters):
    return "".join(c for c in characters if font.draws(np.array([ord(c)]))[0])


@pytest.mark.parametrize("name", LIARS)
def test_a_liar_loses_only_what_it_lies_about(audited, name):
    _, kind, lost, kept = LIARS[name]
    (font,) = audited[name].faces
    assert drawn(font, lost) == ""
    assert drawn(font, kept) == kept
    assert kind in {finding.kind for finding in font.findings if finding.covers(ord(lost[0]))}
    assert font.is_left_out == (not kept)


@pytest.mark.parametrize("name", [name for name in HONEST if name != "broken-rules"])
def test_an_honest_font_has_no_finding(audited, name):
    assert audited[name].faces[0].findings == ()


def test_broken_rules_allow_characters_and_no_words(audited):
    coverage = Coverage(audited["broken-rules"].faces, ["f", "fi"])
    assert (coverage.able("f"), coverage.able("fi")) == (1, 0)
    assert "broken shaping rules" in coverage.why_not("fi")


def test_refusal_names_the_audit_and_the_way_out(audited):
    reason = Coverage(audited["all-caps"].faces, ["abc"]).why_not("abc")
    assert all(part in reason for part in ("U+0061", "all-caps.ttf", "capitals", "[keep]", "font-verdicts.toml"))


def test_each_face_of_a_collection_has_its_own_region(audited):
    faces = audited["han"].faces
    assert [font.face for font in drawing_all(faces, COMMON_HAN)] == [0]
    assert all(drawn(font, HAN) == HAN for font in faces)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["直", "这"], ["notosanssc.otf", "notoserifsc.otf"]),
        (["直"], ["notosanssc.otf", "notoserifsc.otf"]),
        (["直す"], ["notosansjp.otf"]),
        (["直す", "这"], ["notosansjp.otf"]),
        (["直角", "ひらがな"], ["notosansjp.otf"]),
        (["國", "这"], []),
        (["東京", "这"], ["notosansjp.otf"]),
    ],
)
def test_han_texts_get_fonts_of_their_language(texts, expected):
    fonts = [font for font in bundled_fonts() if font.name in ("notosansjp.otf", "notosanssc.otf", "notoserifsc.otf")]
    assert [fonts[at].name for at in members(Coverage(fonts, texts).able(texts[0]))] == expected


def test_a_japanese_font_alone_draws_anything_but_simplified_chinese():
    japanese = [font for font in bundled_fonts() if font.name == "notosansjp.otf"]
    assert Coverage(japanese, ["日本"]).able("日本")
    for name in ("chinese_group1", "chinese_group2", "chinese_group3"):
        coverage = Coverage(japanese, alphabet(name))
        assert not any(map(coverage.able, alphabet(name)))
    assert "as in Simplified Chinese; in notosansjp.otf" in Coverage(japanese, "一这").why_not("一")


def test_every_bundled_alphabet_keeps_two_families():
    for name, path in bundled_alphabets().items():
        if path.parent.name == "fine":
            assert len({font.family for font in drawing_all(bundled_fonts(), alphabet(name))}) >= 2, name


def test_the_bundled_facts_are_what_the_audit_finds_now(monkeypatch):
    """If not, run scripts/index_bundled_fonts.py and change INSPECTION."""
    stored = {font.file.name: font for font in bundled_fonts()}
    assert {name: font.file.sha256 for name, font in stored.items()} == {
        path.name: sha256_of(path) for path in font_files(BUNDLED / "fonts")
    }
    names = ("uchen.ttf", "manchufont.ttf", "notosansjp.otf", "oswald.ttf", "frankruhllibre.ttf")
    monkeypatch.setattr("glyphmill.font_library.loading._as_bundled", lambda path: None)
    for font in load_fonts([BUNDLED / "fonts" / name for name in names]):
        assert vars(font) == vars(stored[font.name])
    assert drawn(stored["uchen.ttf"], "êôûâ") == "â"


def test_a_bundled_font_is_audited_only_if_its_file_was_replaced(tmp_path, monkeypatch):
    monkeypatch.setenv("GLYPHMILL_HOME", str(home := tmp_path / "home"))
    (kalam,) = load_fonts([BUNDLED / "fonts" / "kalam.ttf"])
    assert kalam.family == "Kalam" and not home.exists()
    monkeypatch.setattr("glyphmill.font_library.loading.BUNDLED", tmp_path)
    (tmp_path / "fonts").mkdir()
    (replaced,) = load_fonts([shutil.copy(BUNDLED / "fonts" / "kanit.ttf", tmp_path / "fonts" / "kalam.ttf")])
    assert replaced.family == "Kanit" and home.exists()


def test_a_few_liars_are_named_once_each(audited):
    with pytest.warns(GlyphmillWarning) as caught:
        fonts = load_fonts([audited[name].file.path for name in ("barcode", "plain", "barcode", "colour")])
    assert [font.name for font in fonts] == ["plain.ttf"]
    assert [str(warning.message).split()[0] for warning in caught] == ["barcode.ttf", "colour.ttf"]


def test_many_liars_make_one_line(audited):
    with pytest.warns(GlyphmillWarning, match="Left out 9 fonts") as caught:
        load_fonts([file.file.path for file in audited.values()])
    assert len(caught) == 1


def test_only_liars_is_an_error(audited):
    with pytest.raises(GlyphmillError, match=r"barcode.ttf fails the audit: pictures, bars.*\[keep\]"):
        load_fonts([audited["barcode"].file.path])


def test_web_fonts_draw_as_their_original_and_are_its_duplicates(tmp_path):
    original = BUNDLED / "fonts" / "kalam.ttf"
    paths = [original, *(save(tmp_path / f"k.{kind.upper()}", TTFont(original), kind) for kind in ("woff", "woff2"))]
    assert font_files(tmp_path) == paths[1:]
    assert [file.duplicate_of and file.duplicate_of.path for file in examine_fonts(paths)] == [None, original, original]
    plain, unpacked = (TTFont(open_face(path, sha256_of(path)).path) for path in (original, paths[2]))
    for name in plain.getGlyphOrder():
        glyphs = [font["glyf"][name] for font in (plain, unpacked)]
        first, second = (glyph.getCoordinates(plain["glyf"])[:2] for glyph in glyphs)
        assert first == second


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("Barlow Semi Condensed ExtraLight", "Barlow"),
        ("PT Sans Narrow", "PT Sans"),
        ("OpenSans-BoldItalic", "OpenSans"),
        ("Inter 18pt Black", "Inter"),
        ("Times New Roman", "Times New Roman"),
        ("Black Han Sans", "Black Han Sans"),
        ("Audiowide", "Audiowide"),
        ("Light", "Light"),
        (".", ""),
    ],
)
def test_true_family(name, family):
    assert true_family(name) == family


def test_a_regular_font_may_be_called_light():
    assert "Shadows Into Light" in {font.family for font in bundled_fonts()}
