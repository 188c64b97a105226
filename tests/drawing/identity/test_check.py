"""The hand, the pen and the camera leave each character itself. scikit-image counts the pieces and loops."""

import string

import numpy as np
import pytest
from scipy import ndimage
from skimage import measure

from glyphmill import Synthesizer
from glyphmill.drawing.identity.check import harm_done
from glyphmill.drawing.identity.shapes import in_a_strip
from glyphmill.errors import GlyphmillError
from glyphmill.freetype_text_generator import Face
from glyphmill.outline import Metrics, Outline
from glyphmill.stages import Style
from glyphmill.typesetting.glyphs import regular
from glyphmill.typesetting.layout import lay_out
from tests.support import FONTS, grey, ink, ink_box, one

WIDE_PEN = {"pen_width": (0.25, 0.5), "hand_width": (0.6, 1), "hand_warp": 0.13, "pen_drift": 0.14, "hand_slant": 0.5}
LINE = {"size": 48, "margins": 0, "padding": 0.15}


def pieces_and_loops(mask):
    pieces = measure.label(mask, connectivity=2).max()
    return pieces, pieces - measure.euler_number(mask, connectivity=2)


def some(count, text, **options):
    return Synthesizer(text=text, count=count, **{"random_seed": 0} | options).take(range(count))


def plain(text, font="notosans.ttf"):
    return lay_out(text, regular(Face(FONTS / font)), (), Style())


def test_a_square_ring_and_a_dot_are_two_pieces_and_a_loop():
    def square(left, side, way):
        return np.array([[0, 0], [0, 1], [1, 1], [1, 0]], float)[::way] * side + left

    points = np.concatenate([square(0, 20, 1), square(5, 10, -1), square(26, 4, 1)])
    outline = Outline(points, b"\1" * 12, np.array([3, 7, 11], np.int16), (0,), 0, Metrics(1, 0, 1))
    assert outline.edges.sum() == 80 + 40 + 16
    assert in_a_strip(outline, 32).shapes()[0][:2] == (2, [pytest.approx(100, abs=2)])


@pytest.mark.parametrize(
    ("font", "characters"),
    [
        ("notosans.ttf", "35689aeßð"),
        ("comicneue.otf", "3569"),
        ("lohitdevanagari.ttf", "२३६७"),
        ("notosanskannada.ttf", "೩೪೬೯"),
    ],
)
def test_a_wide_pen_on_a_narrow_hand_closes_no_gap_and_fills_no_loop(font, characters):
    for character in characters:
        printed = pieces_and_loops(ink(one(character, font=font, size=64)) > 0.5)
        for sample in some(12, character, font=font, size=64, **WIDE_PEN):
            mask = ndimage.binary_fill_holes(inked := ink(sample) > 0.5)
            loops = np.bincount(measure.label(mask & ~inked).ravel())[1:]
            assert (measure.label(inked).max(), (loops > 6).sum()) == printed, (character, sample.row)


@pytest.mark.parametrize(
    ("text", "font"), [("ئۇ", "notonaskharabic.ttf"), ("ที่", "notosansthai.ttf"), ("Ïǟ", "notosans.ttf")]
)
def test_marks_stay_apart(text, font):
    printed = pieces_and_loops(ink(one(text, font=font)) > 0.5)[0]
    for sample in some(25, text, font=font, preset="handwriting", size=128, padding=0.1, pen_width=0.31):
        # Dots over one letter may touch those over the next, but no mark touches its own letter.
        numbers = sample.cluster_mask * (ink(sample) > 0.4)
        assert sum(measure.label(numbers == own).max() for own in range(1, numbers.max() + 1)) >= printed


def test_ascenders_stay_ascenders():
    hand = {"hand_ascenders": 0.6, "hand_x_height": 1.3, "hand_letters": 0.2, "pen_width": 0.1, "hand_slant": 0}
    for sample in some(30, "ndn", font="comicneue.otf", size=128, letter_spacing=0.1, **hand):
        (_, first, _, foot), (_, middle, _, _), (_, last, _, _) = (ink_box(sample.cluster_mask == n) for n in (1, 2, 3))
        assert (first + last) / 2 - middle > 0.15 * (foot - first)


def test_a_lamed_stays_tall_and_a_yod_short():
    hand = {"hand_ascenders": 0.6, "hand_letters": 0.2, "hand_warp": 0.15, "pen_drift": 0.15, "pen_width": 0.1}
    for sample in some(30, "דלדיד", font="notosanshebrew.ttf", size=128, margins=0.1, letter_spacing=0.05, **hand):
        first, lamed, second, yod, third = (ink_box(sample.cluster_mask == n) for n in range(1, 6))
        height = second[3] - second[1]
        assert max(first[1], second[1]) - lamed[1] > 0.08 * height and max(second[3], third[3]) - yod[3] > 0.15 * height


def test_a_one_that_has_become_the_fonts_seven_is_found():
    one_, seven = plain("1"), plain("7")
    flag = one_.outline.points.copy()
    tip = (flag[:, 0] < 0.25) & (flag[:, 1] > 0.4)
    flag[tip] = (flag[tip] - (0.27, 0.71)) * (2.2, 0.45) + (0.27, 0.71)
    flag[:, 0] += 0.35 * flag[:, 1]
    assert harm_done(one_, one_.outline.moved(flag), string.digits) == "form"
    assert harm_done(one_, one_.outline.moved(flag), "018") is None
    for text in (one_, seven):
        assert harm_done(text, text.outline.moved(text.outline.points @ [[1.2, 0], [0.3, 1]]), string.digits) is None


@pytest.mark.parametrize("asked", [{"rotation": 180}, {"scale_x": -1}, {"shear_x": 1}])
def test_what_the_recipe_turns_or_mirrors_keeps_its_pen(asked):
    samples = Synthesizer(dict="ascii_digits", font="notosans.ttf", count=20, random_seed=0, pen_width=0.1, **asked)
    assert sum(sample.row["pen_width"] == 0.1 for sample in samples) >= 16


def test_classes_that_are_one_picture_keep_their_hand():
    samples = some(20, ["O", "О"], font="notosans.ttf", pen_width=0.1, hand_warp=0.05)
    assert not any(sample.eased for sample in samples)


def test_a_letter_of_an_uncased_script_keeps_its_form_in_a_word():
    word = plain("กาก", "notosansthai.ttf")
    (x, y), (_, start, stop) = word.outline.points.T, word.outline.glyph_starts
    turned = word.outline.points.copy()
    turned[start:stop] = np.stack([x[start:stop].mean() * 2 - x[start:stop], y.max() - y[start:stop]], axis=1)
    assert harm_done(word, word.outline.moved(turned), "") == "form"
    assert harm_done(word, word.outline.moved(word.outline.points @ [[1.3, 0], [0.3, 1]]), "") is None


def test_only_a_running_hand_leans_far():
    def slant(text):
        return one(text, font=["notosans.ttf", "lohitdevanagari.ttf"], hand_slant=1.2, count=1).row["hand_slant"]

    assert slant("minimum") == 1.2 and 0.5 < slant("HILL") < 0.8 and 0.2 < slant("कमल") < 0.55


@pytest.mark.parametrize("preset", ["digits", "handwriting", "scene"])
def test_an_eased_row_draws_its_picture_at_the_first_try(preset):
    samples = Synthesizer(preset=preset, random_seed=3)
    eased = [sample for sample in samples.take(range(150)) if sample.eased][:20]
    assert eased
    for sample in eased:
        again = samples.render(sample.row)
        assert not again.eased and np.array_equal(again.pixels, sample.pixels)


def test_dense_words_need_more_pixels_than_latin_ones():
    small = {"font": "notosansjp.otf", "size": 14, "margins": 0, "padding": 0.07}
    assert one("人口", **small).pixels.any()
    with pytest.raises(GlyphmillError, match="too small to read"):
        one("警察", **small)


def test_noise_leaves_a_full_stop_standing_out_and_is_no_weaker_than_it_must_be():
    given = {"font": "sacramento.ttf", "stroke_fill": "70,70,70", "background": "160,160,160"} | LINE | {"size": 32}
    clean, used = one("STONE.", **given), []
    stop = ink(clean) * (clean.cluster_mask == clean.cluster_mask.max())
    for asked in (25, 40):
        sample = one("STONE.", sensor_noise=asked, **given)
        grain = grey(sample.image)[clean.mask_pixels == 0].std()
        assert ((160 - grey(sample.image)) * stop).sum() / np.linalg.norm(stop) > 4 * grain
        used.append(sample.row["sensor_noise"])
    assert min(used) > 4 and max(used) - min(used) < 3


@pytest.mark.parametrize("effect", [{"dropouts": 0.18}, {"pencil_grain": 0.7, "ink_fading": 0.3}, {"defocus": 0.04}])
def test_an_effect_is_sized_by_the_line_and_not_by_the_page(effect):
    page = "\n".join(["one line of words"] * 20)
    sample = one(page, size=700, **effect)
    assert not sample.eased
    numbers, clean = np.arange(1, sample.cluster_mask.max() + 1), one(page, size=700)
    left, whole = (ndimage.sum((255 - grey(s.image)) ** 2, clean.cluster_mask, numbers) for s in (sample, clean))
    assert (left / whole).min() > 0.3


def test_a_bar_gets_no_slivers_however_its_row_is_made(run):
    made = run("--text 一 --size 64 --ensure_square_layout --margins 0.12 -c 6 -rsd 0")
    again = run(f"render {made.folder} --set neighbours=1")
    assert again.image_bytes() == made.image_bytes() and set(again.column("neighbours")) == {""}
    samples = Synthesizer(text="ー", size=64, margins=0.12, random_seed=0)
    assert np.array_equal(samples.render(samples[0].row | {"neighbours": 1}).pixels, samples[0].pixels)


def test_a_rule_under_a_paragraph_is_as_fine_as_under_a_line():
    sample = one("\n".join(["one line of words"] * 20), size=700, ruled_lines=0.5)
    ruled = grey(sample.image)[:, 3] < 250
    assert 0 < np.bincount(measure.label(ruled))[1:].max() <= 3
