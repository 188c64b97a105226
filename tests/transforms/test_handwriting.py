"""Hands, writers, paper, and the three presets of handwriting."""

import shutil
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
import pytest

from glyphmill import GlyphmillWarning, Synthesizer
from tests.support import FONTS, border, cropped, grey, ink, ink_box, one, overlap

HANDS = ["caveat.ttf", "kalam.ttf", "satisfy.ttf", "schoolbell.ttf", "sacramento.ttf"]


def letters(sample):
    return [cropped(sample.cluster_mask == number) for number in range(1, len(sample.boxes["clusters"]) + 1)]


@pytest.mark.parametrize("hand", [{"hand_warp": 0.07}, {"hand_letters": 0.15}, {"hand_tremor": 0.03}])
def test_no_two_es_are_alike(hand):
    def likeness(**options):
        shapes = letters(one("eeeee", letter_spacing=0.1, size=200, **options))
        return [overlap(a, b) for at, a in enumerate(shapes) for b in shapes[:at]]

    assert max(likeness(**hand)) < min(likeness())


@pytest.mark.parametrize("font", ["notosans.ttf", "crimsontext-italic.ttf", "satisfy.ttf"])
@pytest.mark.parametrize("slant", [-0.3, 0, 0.7])
def test_the_slant_is_the_rows_whatever_the_fonts_own(font, slant):
    mask = ink(one("l", font=font, hand_slant=slant))
    _, top, _, bottom = ink_box(mask)
    rows = np.arange(top + (bottom - top) // 4, bottom - (bottom - top) // 4)
    middles = mask[rows] @ np.arange(mask.shape[1]) / mask[rows].sum(axis=1)
    assert -np.polyfit(rows, middles, 1)[0] == pytest.approx(slant, abs=0.07)


def test_x_height_and_ascenders_scale_their_own_parts():
    def parts(**hand):
        sample = one("xl", size=400, **hand)
        (left, x_top, right, foot), (_, l_top, _, _) = (ink_box(sample.cluster_mask == n) for n in (1, 2))
        return np.array([foot - x_top, x_top - l_top]) / (right - left)

    assert parts(hand_x_height=0.7) / parts() == pytest.approx([0.7, 1], abs=0.05)
    assert parts(hand_ascenders=2) / parts() == pytest.approx([1, 2], abs=0.1)
    assert parts(hand_width=2) / parts() == pytest.approx([0.5, 0.5], abs=0.02)


def test_the_baseline_wanders_by_about_its_share_and_the_boxes_follow():
    spreads = []
    for sample in Synthesizer(text="x" * 40, font="notosans.ttf", size=64, hand_baseline=0.3, count=12, random_seed=0):
        boxes = np.array([ink_box(sample.cluster_mask == number) for number in range(1, 41)])
        baseline = np.array(sample.boxes["lines"][0]["baseline"])
        height = np.median(boxes[:, 3] - boxes[:, 1])
        assert abs(np.interp(boxes[:, ::2].mean(axis=1), *baseline.T) - boxes[:, 3]).max() < 0.2 * height
        spreads.append(boxes[:, 3].std() / height)
    assert np.mean(spreads) == pytest.approx(0.3, rel=0.3)


@pytest.mark.parametrize("font", ["notosans.ttf", "comicneue.otf"])
def test_stroke_gain_widens_a_stem_by_its_share_of_the_x_height(font):
    def stem(gain):
        sample = one("lx", font=font, stroke_gain=gain, size=400)
        _, top, _, bottom = ink_box(sample.cluster_mask == 2)
        return (ink(sample) * (sample.cluster_mask == 1))[200].sum() / (bottom - top) * (1 + gain)

    assert stem(0.1) - stem(0) == pytest.approx(0.1, abs=0.03)


def test_stroke_gain_stops_at_its_limit():
    def stem(**options):
        sample = one("lx", font="notosans.ttf", size=400, **options)
        return (ink(sample) * (sample.cluster_mask == 1))[200].sum()

    limited = {"stroke_gain": 0.1, "stroke_gain_until": 0.2}
    assert stem() < stem(**limited) < stem(stroke_gain=0.1) == stem(stroke_gain=0.1, stroke_gain_until=0.4)
    assert stem(font_weight=900, **limited) == stem(font_weight=900)


def test_line_room_keeps_small_letters_the_same_size_in_every_word():
    def height(text, room):
        _, top, _, bottom = ink_box(one(text, line_room=room).cluster_mask == 1)
        return bottom - top

    assert height("some", 1) == pytest.approx(height("sylph", 1), abs=1)
    assert height("some", 0) > 1.5 * height("sylph", 0)


@pytest.mark.parametrize("text", "L7J9")
@pytest.mark.parametrize("pen", [0.15, None])
def test_the_centre_of_mass_is_in_the_middle(text, pen):
    moments = cv2.moments(ink(one(text, pen_width=pen, ensure_square_layout=True, margins=0.2, centre_of_mass=True)))
    assert (moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]) == pytest.approx((63.5, 63.5), abs=3)


def test_ink_and_paper_pixels_are_two_gaussians():
    sample = one("HM", size=256, ink_tone=90, ink_noise=20, paper_tone=220, paper_noise=6, image_mode="L")
    for where, mean, deviation in ((ink(sample) == 1, 90, 20), (ink(sample) == 0, 220, 6)):
        levels = grey(sample.image)[where]
        assert (levels.mean(), levels.std()) == pytest.approx((mean, deviation), abs=0.7)
        assert np.mean(abs(levels - mean) <= 2 * deviation) == pytest.approx(0.955, abs=0.015)


def test_tones_that_overlap_give_way_and_keep_their_polarity():
    for sample in Synthesizer(ink_tone=(60, 200), paper_tone=(120, 250), count=200, random_seed=0):
        assert sample.row["background_color"][0] - sample.row["stroke_fill"][0] >= 72


def test_a_rule_crosses_the_whole_page_under_the_small_letters():
    for seed in range(6):
        sample = one("payment", ruled_lines=0.4, random_seed=seed, margins=0.15)
        page, foot = grey(sample.image), ink_box(sample.cluster_mask == 2)[3]
        assert (page[foot - 12 : foot + 24].min(axis=0) < 240).all()
        assert page[ink(sample) == 0].min() > 140


def test_pencil_leaves_a_quarter_of_all_ink_and_the_whole_mask():
    plain, pencil = one("mill"), one("mill", pencil_grain=0.7, ink_fading=0.6)
    inside = grey(pencil.image)[ink(plain) == 1]
    assert np.array_equal(ink(plain), ink(pencil))
    assert inside.max() < 192 and inside.std() > 25


def test_a_writer_keeps_one_style_and_writes_each_word_anew():
    style = ["font_file", "pen_width", "pen_joins", "hand_slant", "hand_width", "stroke_fill"]
    styles, pictures = defaultdict(set), set()
    for sample in Synthesizer(preset="handwriting", text=["mill", "river"], writers=6, count=90, random_seed=0):
        if not sample.eased:
            styles[sample.row["writer"]].add(tuple(sample.row[name] for name in style))
        pictures.add(sample.mask.tobytes())
    assert sorted(styles) == list(range(6)) and len(pictures) == 90
    assert [len(own) for own in styles.values()] == [1] * 6
    assert len(set.union(*styles.values())) == 6


def test_a_writer_keeps_one_style_when_a_set_is_drawn_again_with_changes(run):
    made = run("--text mill --writers 3 -c 24 -rsd 0 --ink_tone 0 90 --paper_tone 200 250")
    Path("hands").mkdir()
    for name in HANDS[1:4]:
        shutil.copy(FONTS / name, "hands")
    again = run(f"render {made.folder} --set 'hand_slant=0 0.5' font_dir=hands")
    assert len({(row["writer"], row["hand_slant"], row["font_file"], row["stroke_fill"]) for row in again.rows}) == 3
    assert len(set(again.column("hand_slant"))) == 3


def test_no_width_is_no_pen_at_all(run):
    assert not [name for name in Synthesizer(preset="handwriting", pen_width=None).columns if name.startswith("pen_")]
    made = run("--text mill -c 2 -rsd 0 --pen_width 0.1 --pen_taper 0.5")
    assert (
        run(f"render {made.folder} --set pen_width=off").image_bytes() == run("--text mill -c 2 -rsd 0").image_bytes()
    )


def test_a_fixed_width_goes_to_the_text_and_not_to_a_presets_wide_sides():
    samples = Synthesizer(preset="handwriting", text="word", size=64, width=64, count=20, random_seed=0)
    assert min(right - left for left, _, right, _ in (ink_box(ink(sample), 0.1) for sample in samples)) > 36


def test_rounds_of_fonts_replace_a_presets_writers_and_count(run):
    assert len(Synthesizer(preset="handwriting", text=["mill", "race"], fonts_per_text=3)) == 6
    assert "writer" in Synthesizer(preset="iiit-hws", writers=3).columns
    assert "Give one of them" in run.refused("--writers 2 --fonts_per_text 2")


def test_a_writer_keeps_its_font_for_every_text_that_the_font_has():
    fonts = defaultdict(dict)
    for sample in Synthesizer(text=["mill", "ŋœũ"], writers=40, count=400, random_seed=0):
        fonts[sample.row["writer"]][sample.row["text"]] = sample.row["font_file"]
    able = {own["ŋœũ"] for own in fonts.values() if "ŋœũ" in own}
    both = [own for own in fonts.values() if len(own) == 2]
    assert any(own["mill"] not in able for own in both)
    assert all(own["mill"] == own["ŋœũ"] for own in both if own["mill"] in able)


def test_favoured_fonts_come_as_much_more_often_as_asked():
    samples = Synthesizer(
        text="a", font=["notosans.ttf", "kalam.ttf", "sacramento.ttf"], count=3000, size=8, random_seed=0,
        font_favour={"handwriting": 3, "joined": 2},
    )  # fmt: skip
    names, counts = np.unique([sample.row["font_file"] for sample in samples], return_counts=True)
    assert list(names) == ["kalam.ttf", "notosans.ttf", "sacramento.ttf"]
    assert counts / 3000 == pytest.approx([0.3, 0.1, 0.6], abs=0.03)


def test_each_word_comes_once_in_each_of_its_fonts():
    words = [f"word{number}" for number in range(30)]
    rows = [sample.row for sample in Synthesizer(text=words, font=HANDS, fonts_per_text=4, random_seed=0)]
    assert len(rows) == len({(row["text"], row["font_file"]) for row in rows}) == 120
    assert sorted(row["text"] for row in rows[:30]) == sorted(words) != [row["text"] for row in rows[:30]]
    assert len({frozenset(row["font_file"] for row in rows[first::30]) for first in range(30)}) == 5


def test_iiit_hws_is_nine_million_images_and_says_how_to_get_its_fonts(run):
    with pytest.warns(GlyphmillWarning, match="only 12 .* `glyphmill fonts download handwriting`"):
        assert len(Synthesizer(preset="iiit-hws")) == 9_000_000
    made = run("--preset iiit-hws --count 300 -rsd 0")
    assert len(set(made.column("text"))) == 300
    assert 7.5 < np.mean(list(map(len, made.column("text")))) < 9.5  # The list begins with its shortest words.
    assert "cannot mix in --pattern" in run.refused("--preset iiit-hws --pattern date")


@pytest.mark.parametrize("first", [0x30, 0x660, 0x966, 0xCE6])
def test_digits_are_light_on_dark_with_a_clear_rim_in_any_script(first):
    digits = [chr(first + value) for value in range(10)]
    for sample in Synthesizer(preset="digits", text=digits, count=200, random_seed=0):
        pixels = np.asarray(sample.image)
        assert pixels.shape == (28, 28) and pixels.max() > 100 and not border(pixels).any()


@pytest.mark.parametrize(
    "flags",
    [
        "--preset iiit-hws",
        "--preset digits",
        "--preset handwriting",
        "--preset handwriting --words_per_line 2 5 --wrap 9 --size 96",
        "--preset handwriting --text 'غرفة 25' 'स्थिति ठीक है' Привет 水車は回る",
    ],
)
def test_a_preset_is_drawn_again_byte_for_byte(run, flags):
    made = run(f"{flags} --count 40 -rsd 0")
    assert run(f"render {made.folder}").image_bytes() == made.image_bytes()


def test_boxes_change_no_pixel_of_a_written_word(run):
    flags = "--preset handwriting --count 20 -rsd 0"
    assert run(f"{flags} --output_boxes").image_bytes() == run(flags).image_bytes()


@pytest.mark.parametrize("text, font", [("minimum", "sacramento.ttf"), ("تسليم", "notosansarabic.ttf")])
def test_a_stride_draws_out_the_joins_and_breaks_none(text, font):
    def drawn(**hand):
        mask = ink(one(text, font=font, size=160, pen_width=0.14, **hand))
        left, top, right, bottom = ink_box(mask)
        return (right - left) / (bottom - top), cv2.connectedComponents((mask > 0.3 * mask.max()).view(np.uint8))[0]

    (narrow, pieces), (wide, still) = drawn(), drawn(hand_stride=0.6)
    assert wide > 1.2 * narrow and still == pieces


def test_a_stride_leaves_the_letters_their_width():
    def shapes(**hand):
        return [own.shape[1] for own in letters(one("ooo", font="notosans.ttf", size=100, pen_width=0.14, **hand))]

    assert shapes(hand_stride=0.8) == pytest.approx(shapes(), abs=3)


@pytest.mark.parametrize("preset", ["handwriting", "document"])
def test_no_sliver_stands_beside_the_text_where_it_could_pass_for_a_letter(preset):
    rows = [sample.row for sample in Synthesizer(preset=preset, count=40, random_seed=0)]
    assert {row["neighbours_beside"] for row in rows if row["neighbours"]} == {0}


def test_slivers_beside_the_text_have_a_chance_of_their_own():
    def pictures(**slivers):
        samples = Synthesizer(words="common", font="notosans.ttf", margins="0,0.2,0,0.2", random_seed=0, **slivers)
        return [sample.pixels.tobytes() for sample in samples.take(range(10))]

    assert pictures(neighbours=1, neighbours_beside=0) == pictures() != pictures(neighbours=1)


def test_room_before_a_stop_keeps_it_off_the_last_stroke():
    def pieces(**room):
        mask = ink(one("dawn,", font="satisfy.ttf", pen_width=0.19, hand_stride=0.4, **room))
        return cv2.connectedComponents((mask > 0.3).view(np.uint8))[0]

    assert pieces(stop_spacing=0.12) == pieces() + 1
    assert one("dawn", stop_spacing=0.12).row["stop_spacing"] == 0
