"""Letters that are embossed or engraved, and letters of lit bars."""

import numpy as np
import pytest
from scipy import ndimage

from glyphmill import Synthesizer
from tests.support import border, grey, one

EIGHT = np.ones((3, 3))
STONE = {"background": "140,140,140", "relief_paint": 0}
DISPLAY = {"stroke_fill": "255,255,255", "background": "0,0,0", "segments": 0.08}


@pytest.mark.parametrize("relief", [1, -1])
@pytest.mark.parametrize("degrees", [0, 90, 135, -60])
def test_raised_letters_are_bright_toward_the_light_and_cut_ones_away_from_it(relief, degrees):
    flat, lit = (grey(one(".", relief=own, relief_light=degrees, **STONE).image) for own in (0, relief))
    bright, dark = (np.array(ndimage.center_of_mass((sign * (lit - flat.astype(int))).clip(0))) for sign in (1, -1))
    down, right = relief * (bright - dark)
    assert np.degrees(np.arctan2(-down, right)) == pytest.approx(degrees, abs=4)


@pytest.mark.parametrize(("paint", "tone"), [(0, 36), (0.5, 88), (1, 140)])
def test_a_stroke_that_runs_toward_the_light_still_shows(paint, tone):
    levels = grey(one("l", relief=1, relief_light=90, **STONE | {"relief_paint": paint}).image)
    assert 140 - levels[64].min() == pytest.approx(tone, abs=1)


def test_unpainted_letters_stand_out_from_a_rough_ground():
    samples = Synthesizer(
        text="88", relief=0.01, texture=1.5, size=48, count=30, random_seed=0, font="notosans.ttf", **STONE
    )
    roughest = 0
    for sample in samples:
        levels, ink = grey(sample.image), np.asarray(sample.mask) > 250
        bare = grey(samples.render(sample.row | {"relief": None, "relief_paint": None, "relief_light": None}).image)
        ground = bare[np.asarray(sample.mask) == 0]
        assert ground.mean() - levels[ink].mean() > 1.2 * ground.std()
        roughest = max(roughest, ground.std())
    assert roughest > 36


def test_small_unpainted_letters_get_more_tone():
    def tone(paint):
        return 140 - grey(one("l", relief=0.01, size=12, **STONE | {"relief_paint": paint}).image).min()

    assert tone(0) / tone(1) > 1.3 * 36 / 140  # A wide stroke keeps 36 of its 140 levels.


@pytest.mark.parametrize("shape", [{}, {"view_side": 40, "view_below": 20, "arc": 60}])
@pytest.mark.parametrize("text", ["S5B80OD", "jig, 4.5!", "مكتبة", "営業中", "किताबें", "ที่นี่"])
def test_bars_follow_every_stroke_of_the_font_and_add_none(text, shape):
    font = {"font": None, "font_category": "sans-serif", "size": 160} | shape
    lit = one(text, **DISPLAY | font)
    bars, strokes = lit.mask_pixels > 127, one(text, **font).mask_pixels > 127
    assert lit.row["segments"] == 0.08 and not border(lit.mask).any()
    width = 2 * ndimage.distance_transform_edt(strokes).max()
    assert ndimage.distance_transform_edt(~bars)[strokes].max() < width
    assert ndimage.distance_transform_edt(~strokes)[bars].max() < width
    assert ndimage.label(bars, EIGHT)[1] > 2 * ndimage.label(strokes, EIGHT)[1]


def test_an_h_is_five_bars():
    assert ndimage.label(one("H", **DISPLAY).mask_pixels > 127, EIGHT)[1] == 5


@pytest.mark.parametrize("font", ["notosans.ttf", "oswald.ttf", "inter.ttf"])
def test_bars_fill_the_square_corners_that_tell_letters_from_round_ones(font):
    def corner_gap(text):
        rows, columns = np.nonzero(one(text, font=font, **DISPLAY).mask_pixels > 127)
        return (rows + columns).min() - rows.min() - columns.min()

    assert max(map(corner_gap, "DB")) < min(map(corner_gap, "O8"))


def test_unlit_bars_are_faint_and_in_no_mask():
    plain, ghostly = (one("7", segment_unlit=own, **DISPLAY) for own in (0, 0.12))
    assert (plain.mask_pixels == ghostly.mask_pixels).all()
    assert grey(ghostly.image)[plain.mask_pixels == 0].max() == pytest.approx(0.12 * 255, abs=1)


def test_the_glow_fades_away_from_the_bars():
    sample = one("7", segment_unlit=0, segment_glow=0.6, **DISPLAY)
    away, levels = ndimage.distance_transform_edt(sample.mask_pixels == 0), grey(sample.image)
    assert levels[(away > 0) & (away < 4)].mean() > 30 and levels[away > 45].max() == 0


@pytest.mark.parametrize(("text", "options"), [("a●", {"font": "uchen.ttf"}), ("Ab", {"pen_width": 0.1})])
def test_a_text_that_has_no_bars_says_so_in_its_row(text, options):
    sample = one(text, segment_glow=0.3, **DISPLAY | options)
    assert sample.row["segments"] is sample.row["segment_glow"] is None
    assert (grey(sample.image)[sample.mask_pixels == 0] == 0).all()
