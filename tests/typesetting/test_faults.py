"""Fonts that have every character of a text, and get it wrong, or right, only once it is shaped."""

from string import ascii_lowercase

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont
from renderers import sample_words

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.font_library.audit.shaped_words import PROBE_WORDS
from glyphmill.font_library.findings import MISSHAPEN
from glyphmill.font_library.loading import bundled_fonts, load_fonts
from glyphmill.freetype_text_generator import Face
from glyphmill.typesetting.faults import fault
from glyphmill.typesetting.glyphs import regular
from glyphmill.typesetting.runs import paragraph_runs
from glyphmill.typesetting.shaping import shape
from tests.font_builder import NOTHING, borrowed, build, glyph_name, honest, rectangles, runaway_rules, save
from tests.support import FONTS, cropped, ink, one, overlap


def altered(tmp_path, name, *changes):
    font = TTFont(FONTS / name, recalcBBoxes=False)
    for change in changes:
        change(font)
    return save(tmp_path / f"altered-{name}", font)


def shifted(path, text, by):
    """Moves the ink of the glyph for the text's last character, in em, and leaves its anchors behind."""

    def change(font):
        at = regular(Face(path))
        (run,) = paragraph_runs(text, 0, len(text), at, (), "auto")[0]
        shaped = shape(text, run, by_character=True)
        name = font.getGlyphName(max(shaped, key=lambda own: own.cluster).glyph)
        glyph, (x, y) = font["glyf"][name], (round(own * font["head"].unitsPerEm) for own in by)
        for part in glyph.components if glyph.isComposite() else ():
            part.x, part.y = part.x + x, part.y + y
        if not glyph.isComposite():
            glyph.coordinates.translate((x, y))
        glyph.recalcBounds(font["glyf"])
        font["hmtx"][name] = font["hmtx"][name][0], glyph.xMin

    return change


def without_features(*tags):
    def change(font):
        for record in font["GSUB"].table.FeatureList.FeatureRecord:
            if record.FeatureTag in tags:
                record.Feature.LookupListIndex = []

    return change


def unmapped(characters):
    def change(font):
        for table in font["cmap"].tables:
            table.cmap = {code: name for code, name in table.cmap.items() if chr(code) not in characters}

    return change


def advances(characters, factor):
    def change(font):
        for name in {font.getBestCmap()[ord(c)] for c in characters}:
            font["hmtx"][name] = int(font["hmtx"][name][0] * factor), font["hmtx"][name][1]

    return change


def fault_in(path, text):
    return fault(text, regular(Face(path)), None)


def fonts_used(text, fonts, **options):
    return {s.row["font_file"] for s in Synthesizer(text=text, font=fonts, count=24, random_seed=0, **options)}


def withheld(path):
    (font,) = load_fonts([path])
    return lambda text: {any(f.kind == MISSHAPEN and f.covers(ord(c)) for f in font.findings) for c in text}


@pytest.mark.parametrize(
    ("font", "text", "by"),
    [
        ("notosansthai.ttf", "ญ่", (0, -0.6)),  # to the baseline
        ("notosansthai.ttf", "ที่", (0, -0.25)),  # onto the vowel
        ("notosansthai.ttf", "กุ", (0, 0.9)),
        ("notosanslao.ttf", "ກິ", (0.7, 0)),  # over the next letter
        ("notosansdevanagari.ttf", "कं", (0, 1.2)),
        ("notosanstamil.ttf", "கெ", (1.8, 0)),
        ("notosansbengali.ttf", "কা", (-1.0, 0)),
        ("notosansarabic.ttf", "بَ", (0, -0.9)),
        ("notosansarabic.ttf", "بَ", (-0.55, 0)),  # just past its letter
        ("notosansarabic.ttf", "لأَ", (0, -0.3)),  # onto a ligature
        ("notosanshebrew.ttf", "בָ", (0, 0.9)),
        ("notosans.ttf", "q̃", (0.55, 0)),
    ],
)
def test_a_mark_out_of_place_is_found_in_any_script(tmp_path, font, text, by):
    assert fault_in(FONTS / font, text) == ""
    found = fault_in(altered(tmp_path, font, shifted(FONTS / font, text, by)), text)
    assert f"U+{ord(text[-1]):04X}" in found and "out of place" in found


def test_a_ligature_whose_marks_have_changed_places_is_found(tmp_path):
    font, text = "notosansarabic.ttf", "لْأَ"
    assert fault_in(FONTS / font, text) == ""
    assert "out of place" in fault_in(altered(tmp_path, font, shifted(FONTS / font, text, (0.5, 0.25))), text)


def test_a_font_that_drops_a_tone_mark_is_passed_over_for_that_text_only(tmp_path):
    fallen = altered(tmp_path, "notosansthai.ttf", shifted(FONTS / "notosansthai.ttf", "ก๋", (0, -0.6)))
    assert fonts_used("ก๋ง", [fallen, "sarabun.ttf"]) == {"sarabun.ttf"}
    assert fonts_used("กิน", [fallen, "sarabun.ttf"]) == {fallen.name, "sarabun.ttf"}
    with pytest.raises(GlyphmillError, match=f"in {fallen.name}, U\\+0E4B .* is out of place"):
        Synthesizer(text=["กิน", "ก๋ง"], font=fallen)


def test_the_bundled_thai_font_that_hides_tone_marks_under_vowels_draws_no_such_word():
    assert "notoloopedthai.ttf" not in fonts_used("ที่นี่", ["notoloopedthai.ttf", "sarabun.ttf"])
    assert "notoloopedthai.ttf" not in fonts_used("น้ำ", ["notoloopedthai.ttf", "sarabun.ttf"])
    assert "notoloopedthai.ttf" in fonts_used("ผู้ใหญ่", ["notoloopedthai.ttf", "sarabun.ttf"])


def test_words_that_other_renderers_draw_alike_have_no_fault():
    assert [word for word in sample_words() if fault_in(FONTS / word["font"], word["text"])] == []


@pytest.mark.parametrize("script", sorted(PROBE_WORDS.keys() - {"Java"}))
def test_probe_words_come_out_right_in_noto(script):
    codes = np.array(list(map(ord, PROBE_WORDS[script])))
    fonts = [f for f in bundled_fonts() if f.file.name.startswith(("notosans", "notoserif")) and f.draws(codes).all()]
    assert fonts and [fault_in(font.file.path, PROBE_WORDS[script]) for font in fonts] == [""] * len(fonts)


def test_marks_that_rightly_change_sides_pass():
    for font, text in [("notosansoriya.ttf", "ଅଧିକ"), ("notosanskhmer.ttf", "ស៊ី"), ("notonaskharabic.ttf", "رَبِّ")]:
        assert fault_in(FONTS / font, text) == ""


def test_a_stacker_that_stays_in_sight_is_found(tmp_path):
    unstacked = altered(tmp_path, "notosanskhmer.ttf", without_features("blwf"))
    assert "U+17D2" in fault_in(unstacked, "ស្ត") and fault_in(unstacked, "សត") == ""


def test_a_letter_without_joined_forms_is_of_use_only_where_it_needs_none(tmp_path):
    def forget_yeh(font):
        for lookup in font["GSUB"].table.LookupList.Lookup:
            for table in lookup.SubTable:
                getattr(getattr(table, "ExtSubTable", table), "mapping", {}).pop(font.getBestCmap()[0x6CC], None)

    lacking = altered(tmp_path, "notosansarabic.ttf", forget_yeh)
    assert fonts_used("پیر", [lacking, "cairo.ttf"]) == {"cairo.ttf"}
    assert fonts_used("پری", [lacking, "cairo.ttf"]) == {lacking.name, "cairo.ttf"}


@pytest.mark.parametrize(
    ("font", "change", "wrong", "right"),
    [
        ("notosansmyanmar.ttf", shifted(FONTS / "notosansmyanmar.ttf", "ကေ", (1.7, 0)), "ကေ", "၁၂"),
        ("notosanssinhala.ttf", advances("ා", 0), "පාසල", "12"),
        ("notosansarabic.ttf", without_features("init", "medi"), "كتب", "١٢"),
        ("sarabun.ttf", advances(ascii_lowercase, 0.45), "number", "กน12"),
        ("sarabun.ttf", advances("0123456789", 0.45), "12", "number"),
    ],
    ids=["wrong side", "overprinted", "unjoined", "piled letters", "piled digits"],
)
def test_the_audit_withholds_from_words_a_script_that_comes_out_wrong(tmp_path, font, change, wrong, right):
    path = altered(tmp_path, font, change)
    assert withheld(path)(wrong) == {True} and withheld(path)(right) == {False}
    with pytest.raises(GlyphmillError, match="Cannot draw"):
        Synthesizer(text=wrong, font=path)
    assert ink(one(wrong[0], font=path)).any()


def test_letters_that_shaping_makes_of_parts_are_drawn_alone_and_in_words(tmp_path):
    """As in Nastaliq fonts, whose mapped glyphs are empty."""
    body, dot = glyph_name("\ue000"), glyph_name("\ue001")
    drawings = honest() | {"i": NOTHING, "\ue000": borrowed("ı"), "\ue001": rectangles((70, 620, 180, 730))}
    rules = f"feature ccmp {{ sub {glyph_name('i')} by {dot} {body}; }} ccmp; feature kern {{ pos {dot} -700; }} kern;"
    path = save(tmp_path / "parts.ttf", build(drawings, features=rules))
    assert overlap(cropped(ink(one("i", font=path))), cropped(ink(one("i")))) > 0.8
    assert [box["text"] for box in one("bid", font=path).boxes["clusters"]] == list("bid")


def test_a_letter_alone_is_built_from_its_marks(tmp_path):
    built = one("ǘ", font=altered(tmp_path, "notosans.ttf", unmapped("ǘü")))
    assert built.row["text"] == "ǘ" and overlap(cropped(ink(built)), cropped(ink(one("ǘ")))) > 0.7


def test_a_character_of_several_glyphs_may_be_as_small_as_any_other():
    assert ink(one("ဦ", font="notosansmyanmar.ttf", size=8)).any()


def test_a_letter_is_not_built_where_its_mark_falls_aside_or_its_own_glyph_is_false(tmp_path):
    aside = altered(tmp_path, "notosans.ttf", unmapped("ñ"), shifted(FONTS / "notosans.ttf", "q̃", (0.6, 0)))
    bare = save(tmp_path / "bare.ttf", honest() | honest("\u0303") | {"ñ": borrowed("n")})
    for font in (aside, bare):
        for text in ("ñ", "año"):
            with pytest.raises(GlyphmillError, match="Cannot draw"):
                one(text, font=font)


def test_a_word_of_one_letter_in_a_font_without_shaping_rules_gets_the_usual_refusal(tmp_path):
    with pytest.raises(GlyphmillError, match=r"no font has shaping rules .*for U\+0648"):
        one("و ہر", font=altered(tmp_path, "notosansarabic.ttf", lambda font: font.reader.tables.pop("GSUB")))


def test_a_font_whose_rules_run_away_on_one_word_is_passed_over(tmp_path):
    path = save(tmp_path / "runaway.ttf", build(honest(), features=runaway_rules("mill")))
    assert fonts_used("mill", [path, "kalam.ttf"]) == {"kalam.ttf"}
    with pytest.raises(GlyphmillError, match="HarfBuzz gives up"):
        one("mill", font=path)


@pytest.mark.parametrize(("base", "selector"), [("辻", "\U000e0100"), ("∩", "\ufe00")])
@pytest.mark.parametrize("own_glyph", [True, False])
def test_a_variation_sequence_needs_a_font_that_has_it(tmp_path, base, selector, own_glyph):
    drawings = honest() | honest(base, "notosansjp.otf" if base == "辻" else "notosansmath.ttf")
    plain, varied = save(tmp_path / "plain.ttf", drawings), build(drawings | {"\ue000": borrowed("&")})
    FontBuilder(font=varied).setupCharacterMap(
        varied.getBestCmap(), uvs=[(ord(base), ord(selector), glyph_name("\ue000") if own_glyph else None)]
    )
    assert fonts_used(base + selector, [plain, save(tmp_path / "varied.ttf", varied)]) == {"varied.ttf"}
    with pytest.raises(GlyphmillError, match=f"no form for U\\+{ord(selector):04X}"):
        Synthesizer(text=base + selector, font=plain)


def test_a_variant_that_comes_by_shaping_rules_counts():
    plain, variant = (one(text, font="notosansmongolian.ttf") for text in ("ᠠ", "ᠠ\u180b"))
    assert variant.row["text"] == "ᠠ\u180b" and overlap(cropped(ink(plain)), cropped(ink(variant))) < 0.8


@pytest.mark.parametrize("font", ["notosansmyanmar.ttf", "notoserifmyanmar.ttf"])
@pytest.mark.parametrize("text", ["အခင်းအကျင်း", "အကြောင်းအရာများ", "တန်းလျာ", "သင်္ဘောကြီး"])
def test_a_burmese_syllable_ends_at_its_asat(font, text):
    assert fault_in(FONTS / font, text) == ""
