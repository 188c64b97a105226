"""Full stops, commas, dots and vowel marks stay what they are. scikit-image measures them."""

import numpy as np
import pytest
from scipy import ndimage
from skimage import measure

from glyphmill import Synthesizer
from tests.support import grey, ink, one

LINE = {"size": 48, "margins": 0, "padding": 0.15}
THAI = {"font": "sarabun.ttf", **LINE}


def last_sign(sample):
    own = (ink(sample) > 0.3) & (sample.cluster_mask == sample.cluster_mask.max())
    return measure.regionprops(own.astype(int))[0]


def test_a_full_stop_that_a_hand_draws_out_to_a_tick_gives_way():
    hand = {"hand_slant": (0, 1.5), "hand_width": (1, 2), "size": 96, "padding": 0.1, "margins": 0, "random_seed": 0}
    run = Synthesizer(text="mine.", font="notosans.ttf", count=40, **hand)
    samples = run.take(range(40))
    stops = [last_sign(sample) for sample in samples]
    ticks = [stop.axis_major_length > 2.6 * stop.axis_minor_length for stop in stops]
    assert sum(ticks) <= 6 and 10 < sum(sample.redrawn for sample in samples) < 35
    stored = run.render(samples[0].row | {"hand_slant": 1.5, "hand_width": 2.0})
    assert last_sign(stored).axis_major_length > 2.6 * last_sign(stored).axis_minor_length


def test_a_text_and_a_hand_that_were_asked_for_are_drawn_all_the_same():
    assert one("mine.", hand_slant=1.5, hand_width=2).row["hand_slant"] == 1.5


def test_a_full_stop_is_not_faded_as_far_as_a_letter():
    given = {"font": "crimsontext-italic.ttf", "faded": 0.88, **LINE}
    word, with_a_stop = one("STONE", **given), one("STONE.", **given)
    assert with_a_stop.row["faded"] < word.row["faded"] - 0.05
    stop = with_a_stop.cluster_mask == with_a_stop.cluster_mask.max()
    assert 255 - grey(with_a_stop.image)[stop].min() > 35


@pytest.mark.parametrize("blur", [{"blur": 3.0}, {"soft_focus": 1}, {"low_resolution": 0.15}, {"defocus": 0.07}])
def test_marks_bear_less_blur_than_their_letters(blur):
    def sigma(text):
        """In em, of the Gaussian that does most nearly the same."""
        sharp, blurred = (grey(one(text, font="kanit.ttf", em_size=60, **own).image) for own in ({}, blur))
        tried = np.arange(0.5, 4, 0.05)
        return tried[np.argmin([abs(ndimage.gaussian_filter(sharp * 1.0, own) - blurred).sum() for own in tried])] / 60

    assert 0.02 < sigma("เอ้า") < 0.032 and sigma("เอา") > 0.036


@pytest.mark.parametrize(("name", "asked", "finest"), [("thermal", 0.05, 0.04), ("dot_matrix", 0.055, 0.048)])
def test_marks_get_a_finer_grid_and_stored_rows_keep_theirs(name, asked, finest):
    options = {**THAI, "size": 96, "random_seed": 0, name: asked}
    assert Synthesizer(text="เอา", **options)[0].row[name] == asked
    run = Synthesizer(text="เอ้า", **options)
    assert run[0].row[name] == finest
    assert run.render(run[0].row | {name: asked}).row[name] == asked


def test_the_dot_of_an_arabic_letter_stands_well_out_of_the_noise():
    given = {"font": "notonaskharabic.ttf", "stroke_fill": "110,110,110", "background": "160,160,160", **LINE}
    clean, noisy = one("بيت", **given), one("بيت", sensor_noise=40, **given)
    pieces = measure.label(ink(clean) > 0.2)
    dot = ink(clean) * (pieces == np.bincount(pieces.ravel()).argmin())
    grain = grey(noisy.image)[clean.mask_pixels == 0].std()
    assert ((160 - grey(noisy.image)) * dot).sum() / np.linalg.norm(dot) > 9.5 * grain


def test_the_hand_makes_no_dash_of_one_dot():
    def dot(sample):
        """Its width and height, in heights of the word."""
        pieces = measure.regionprops(measure.label(inked := ink(sample) > 0.3))
        return np.array(min(pieces, key=lambda own: own.area).image.shape[::-1]) / inked.any(axis=1).sum()

    font, hand = {"font": "notonaskharabic.ttf"}, {"hand_width": 2.5, "hand_slant": 0.0}
    run = Synthesizer(text="بل", size=128, random_seed=0, **font, **hand)
    plain, new, stored = map(dot, (one("بل", **font), run[0], run.render(run[0].row | hand)))
    assert stored[0] > 2.2 * plain[0] and 1.1 * plain[0] < new[0] < 1.5 * plain[0]
