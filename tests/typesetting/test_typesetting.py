"""Words and lines: direction, shaping, spacing, wrapping, vertical text, fallback and size."""

import shutil

import cv2
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph
from PIL import Image, features
from renderers import agreement, by_glyphmill, by_hb_view, by_pillow, sample_words

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.freetype_text_generator import Face
from glyphmill.typesetting.glyphs import FontAt
from glyphmill.typesetting.runs import Run
from glyphmill.typesetting.shaping import shape
from tests.support import FONTS, cropped, ink, ink_box, one, overlap

ARABIC, HEBREW, HINDI, THAI = "cairo.ttf", "frankruhllibre.ttf", "notosansdevanagari.ttf", "notosansthai.ttf"


def extents(sample, kind="clusters"):
    """Left, top, right and bottom of each box, in logical order."""
    return [(*np.min(box["polygon"], axis=0), *np.max(box["polygon"], axis=0)) for box in sample.boxes[kind]]


def texts(sample, kind="clusters"):
    return [box["text"] for box in sample.boxes[kind]]


def from_the_left(sample, kind="clusters"):
    return [text for _, text in sorted(zip(extents(sample, kind), texts(sample, kind), strict=True))]


def blots(sample):
    """Left, top, width, height and area of each separate piece of ink."""
    return cv2.connectedComponentsWithStats((ink(sample) > 0.4).astype(np.uint8))[2][1:]


def em_width(text, **options):
    return one(text, margins=0, **options).row["original_image_width_resolution"] / 192


def without(tmp_path, name, change):
    font = TTFont(FONTS / name)
    change(font)
    font.save(tmp_path / name)
    return tmp_path / name


def unmap(*code_points):
    def change(font):
        for table in font["cmap"].tables:
            for code_point in code_points:
                table.cmap.pop(code_point, None)

    return change


def test_arabic_runs_right_to_left_and_its_label_is_unchanged():
    sample = one("سلام", font=ARABIC)
    assert sample.row["text"] == "سلام" and from_the_left(sample)[-1] == "س" and len(blots(sample)) == 2


def test_numbers_and_latin_inside_arabic():
    first, second = one("غرفة 25 USB", font=ARABIC), one("غرفة USB 25", font=ARABIC)
    assert from_the_left(first, "words") == from_the_left(second, "words") == ["USB", "25", "غرفة"]
    assert from_the_left(first)[:5] == list("USB25") and first.row["text"] != second.row["text"]
    assert overlap(ink(first), ink(second)) > 0.97


def test_hebrew_brackets_open_toward_the_word_and_marks_add_no_advance():
    pointed = "(\u05e9\u05b8\u05c1\u05dc\u05d5\u05b9\u05dd)"
    sample = one(pointed, font=HEBREW)
    assert from_the_left(sample)[-1] == "(" and len(texts(sample)) == 6
    assert overlap(cropped(sample.cluster_mask == 1), cropped(ink(one(")", font=HEBREW)))) > 0.7
    assert em_width(pointed, font=HEBREW) == pytest.approx(em_width("(שלום)", font=HEBREW), abs=0.01)


def test_the_paragraphs_direction_can_be_set():
    assert from_the_left(one("abc אבג", font=HEBREW), "words") == ["abc", "אבג"]
    assert from_the_left(one("abc אבג", font=HEBREW, direction="rtl"), "words") == ["אבג", "abc"]


def test_text_that_begins_with_a_mark_is_refused():
    with pytest.raises(GlyphmillError, match="combining mark"):
        one("\u093f\u0915", font=HINDI)


def test_zwnj_needs_no_glyph(tmp_path):
    lacking = without(tmp_path, "notosansarabic.ttf", unmap(0x200C))
    sample = one("می\u200cروم", font=lacking)
    assert np.array_equal(ink(sample), ink(one("می\u200cروم", font="notosansarabic.ttf")))
    assert texts(sample) == ["م", "ی\u200c", "ر", "و", "م"]


def test_a_letter_that_the_font_lacks_is_built_from_its_marks(tmp_path):
    lacking = without(tmp_path, "notosans.ttf", unmap(0xE9))
    assert overlap(cropped(ink(one("café", font=lacking))), cropped(ink(one("café")))) > 0.9


def test_a_font_that_shapes_a_word_into_nothing_is_passed_over(tmp_path):
    def blank_the_ligature(font):
        whole = FontAt(Face(FONTS / "notoserif.ttf"), 400, "")
        (ligature,) = shape("fi", Run(0, 2, whole, "Latn", 0))
        font["glyf"][font.getGlyphName(ligature.glyph)] = Glyph()

    fonts = [without(tmp_path, "notoserif.ttf", blank_the_ligature), "kalam.ttf"]
    assert {s.row["font_file"] for s in Synthesizer(text="fin", font=fonts, count=20, random_seed=0)} == {"kalam.ttf"}


@pytest.mark.parametrize("emoji", ["\U0001f469\u200d\U0001f52c", "\U0001f1eb\U0001f1f7", "\u2764\ufe0f"])
def test_an_emoji_is_one_cluster_or_refused(emoji):
    try:
        sample = one(emoji, font=None)
    except GlyphmillError as error:
        assert "no font draws" in str(error)
    else:
        assert texts(sample) == [sample.row["text"]] == [emoji]


def test_spacing_is_in_em_and_never_breaks_a_join():
    assert em_width("HHH H", letter_spacing=0.2) - em_width("HHH H") == pytest.approx(0.8, abs=0.01)
    assert em_width("H H H", word_spacing=0.5) - em_width("H H H") == pytest.approx(1, abs=0.01)
    assert len(texts(one("office", font="notoserif.ttf", letter_spacing=0.1))) == 6
    for text, font in (("سلام", ARABIC), ("नमस्ते", HINDI), ("minimum", "sacramento.ttf")):
        assert np.array_equal(ink(one(text, font=font, letter_spacing=0.3)), ink(one(text, font=font)))


def test_kerning_features_and_language():
    assert em_width("AVAV", font_features="kern=0") > em_width("AVAV") + 0.05
    serbian, russian = (ink(one("бб", font="notoserif.ttf", language=code)) for code in ("sr", "ru"))
    assert overlap(cropped(serbian), cropped(russian)) < 0.8


@pytest.mark.parametrize(
    ("language", "fonts"), [("ja", {"notosansjp.otf"}), ("zh", {"notosanssc.otf", "notoserifsc.otf"})]
)
def test_the_language_picks_the_design_of_han_characters(language, fonts):
    samples = Synthesizer(text=["直角", "骨", "写真"], language=language, count=30, random_seed=0)
    assert {sample.row["font_file"] for sample in samples} == fonts


def test_one_font_is_used_where_one_has_the_whole_text():
    fonts = ["caveat.ttf", "notosanshebrew.ttf", HEBREW]
    rows = [sample.row for sample in Synthesizer(text="aאb", font=fonts, random_seed=0)]
    assert {(row["font_file"], row.get("fallback_fonts")) for row in rows} == {(HEBREW, None)}


def test_fallback_fonts_are_recorded_and_drawn_again(run):
    dataset = run("--text 'mill 水车 2' --font caveat.ttf notosanssc.otf -s 96 -c 1")
    assert dataset.rows[0]["font_file"] == "caveat.ttf"
    assert dataset.rows[0]["fallback_fonts"].startswith('[{"start": 5, "end": 8, "file": "notosanssc.otf", "face": 0')
    assert run("render out/set1").image_bytes() == dataset.image_bytes()
    mixed = one("mill 水车 2", font=["caveat.ttf", "notosanssc.otf"], size=300)
    assert overlap(cropped(mixed.cluster_mask == 5), cropped(ink(one("水", font="notosanssc.otf", size=300)))) > 0.8
    assert "U+6C34" in run.refused("--text 'mill 水车' --font caveat.ttf notosanssc.otf --font_fallback none")


def test_line_feeds_make_lines_that_do_not_overlap():
    for text, font in (("ab\ncd", "notosans.ttf"), ("gjy\nẪÅf", "alexbrush.ttf"), ("ស្ត្រី\nស្ត្រី", "notosanskhmer.ttf")):
        sample = one(text, font=[font, "notosans.ttf"] if font == "alexbrush.ttf" else font, size=200)
        upper, lower = extents(sample, "lines")
        assert sample.row["text"] == text and texts(sample, "lines") == text.split("\n") and upper[3] <= lower[1]


def test_wrapping_alignment_and_leading():
    text = "the mill turns by day and by night in every script"
    scale = {}
    for align, side in (("left", 0), ("right", 2), ("justify", 2)):
        sample = one(text, wrap=8, align=align, leading=1.5, size=300)
        lines = extents(sample, "lines")
        scale[align] = em = 192 * 300 / sample.row["original_image_height_resolution"]
        assert " ".join(texts(sample, "lines")) == text == sample.row["text"] and len(lines) > 2
        assert max(right - left for left, _, right, _ in lines) <= 8 * em + 1
        assert np.ptp([line[side] for line in lines[: -1 if align == "justify" else None]]) < 0.12 * em
        baselines = [line["baseline"][0][1] for line in sample.boxes["lines"]]
        assert np.diff(baselines) == pytest.approx(1.5 * em, rel=0.01)
    hebrew = extents(one("הטחנה מסתובבת ביום ובלילה", font=HEBREW, wrap=5, size=200), "lines")
    assert np.ptp([line[2] for line in hebrew]) < 6 < np.ptp([line[0] for line in hebrew])
    japanese = texts(one("水車は回る。昼も夜も。", font="notosansjp.otf", wrap=5), "lines")
    assert len(japanese) > 1 and not any(line.startswith("。") for line in japanese)


@pytest.mark.parametrize("vertical_forms", [True, False])
def test_vertical_japanese(tmp_path, vertical_forms):
    font = "notosansjp.otf" if vertical_forms else without(tmp_path, "notosansjp.otf", lambda f: f.__delitem__("GSUB"))
    sample = one("「コーヒー」。", font=font, direction="vertical", size=700)
    boxes, width = extents(sample), sample.image.width
    assert [box[1] for box in boxes] == sorted(box[1] for box in boxes)
    assert overlap(cropped(sample.cluster_mask == 2), cropped(ink(one("コ", font="notosansjp.otf")))) > 0.75
    left, top, right, bottom = boxes[2]
    assert bottom - top > 3 * (right - left)
    assert boxes[-1][0] > width / 2 and boxes[-1][1] - boxes[-2][3] < 0.9 * (bottom - top)
    first, second = extents(one("一二\n三四", font="notosansjp.otf", direction="vertical"), "lines")
    assert second[2] <= first[0]


def test_vertical_mongolian_is_the_joined_run_turned_clockwise():
    options = {"font": "notosansmongolian.ttf", "margins": 0}
    down, across = one("ᠮᠣᠩᠭᠣᠯ", direction="vertical", size=600, **options), one("ᠮᠣᠩᠭᠣᠯ", size=200, **options)
    assert overlap(cropped(ink(down)), cropped(np.rot90(ink(across), -1))) > 0.93
    first, second = extents(one("ᠮᠣᠩ\nᠭᠣᠯ", direction="vertical", **options), "lines")
    assert first[2] <= second[0]


def test_arcs_and_waves_have_the_size_that_the_row_says():
    text = "HHHHHHHHHHHHHHHHHHHH"
    for degrees in (90, -200):
        steps = np.diff(one(text, arc=degrees, size=300).boxes["lines"][0]["baseline"], axis=0)
        angles = np.degrees(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0])))
        assert (angles[-1] - angles[0]) * len(steps) / (len(steps) - 1) == pytest.approx(degrees, abs=1)
    sample = one(text, wave=0.2, wave_length=4, margins=0)
    em = 192 * 128 / sample.row["original_image_height_resolution"]
    assert np.ptp([(top + bottom) / 2 for _, top, _, bottom in extents(sample)]) == pytest.approx(0.4 * em, rel=0.12)


def test_an_exact_size_pads_and_fits_but_never_stretches_or_crops():
    size = {"size": 32, "width": 280, "margins": 0}
    short, free = one("i", **size), one("i", size=32, margins=0)
    assert short.image.size == (280, 32) and ink(short).sum() == pytest.approx(ink(free).sum(), rel=0.01)
    assert ink_box(ink(one("i", **size, anchor="left")))[0] < 5
    long = one("W" * 20, **size)
    assert long.image.size == (280, 32) and len(np.unique(long.cluster_mask)) == 21
    with pytest.raises(GlyphmillError, match="too small"):
        one("W" * 60, **size)
    sizes = {s.image.size for s in Synthesizer(text="ab", size=(30, 32), width=(60, 61), count=60, random_seed=0)}
    assert sizes == {(width, height) for width in (60, 61) for height in (30, 31, 32)}


def test_padding_does_not_grow_with_the_text():
    for sample in Synthesizer(text=["HH", "H" * 30], size=100, padding=(0.05, 0.3), random_seed=0):
        left, top, right, bottom = ink_box(ink(sample), 0.2)
        pads = [100 * sample.row[f"padding_{side}"] for side in ("left", "top", "right", "bottom")]
        assert (left, top, sample.image.width - right, 100 - bottom) == pytest.approx(pads, abs=1.6)


@pytest.mark.skipif(not shutil.which("hb-view"), reason="needs HarfBuzz's hb-view")
def test_vertical_text_agrees_with_hb_view():
    text, font = "水車は、「回る」。", "notosansjp.otf"
    ours = one(text, font=font, size=1800, direction="vertical").mask
    theirs = by_hb_view(text, font, "--direction=ttb")
    assert agreement(*(image.transpose(Image.Transpose.ROTATE_90) for image in (ours, theirs))) > 0.88


@pytest.mark.skipif(not features.check("raqm"), reason="Pillow shapes text only where it finds FriBiDi")
@pytest.mark.parametrize("word", sample_words(), ids=lambda word: word["script"])
def test_words_agree_with_pillow(word):
    assert agreement(by_glyphmill(word["text"], word["font"]), by_pillow(word["text"], word["font"])) > 0.88
