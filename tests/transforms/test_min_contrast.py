"""The floor of contrast, lowered and raised."""

import numpy as np
import pytest
from scipy import ndimage
from skimage.color import deltaE_ciede2000, rgb2lab

from glyphmill import GlyphmillWarning, Synthesizer
from tests.support import grey, ink, one

WEIGHTS = [0.299, 0.587, 0.114]
RANDOM = {"random_stroke_fill": True, "background": "random_plain_color"}


def colours(**options):
    rows = Synthesizer(text="R", random_seed=0, **options).source.sampler.rows(range(3000))
    return (np.array([row[name] for row in rows], float) for name in ("stroke_fill", "background_color"))


def least_apart(**options):
    """In grey levels, and in CIEDE2000."""
    text, ground = colours(**options)
    return abs((text - ground) @ WEIGHTS).min(), deltaE_ciede2000(rgb2lab(text / 255), rgb2lab(ground / 255)).min()


@pytest.mark.parametrize("floor", [5, 30, 72, 127])
def test_random_colours_come_down_to_the_floor_and_no_further(floor):
    assert floor <= least_apart(min_contrast=floor, **RANDOM)[0] < floor + 1


def test_omniprints_rule_has_no_floor_in_grey_and_there_is_room_below_it():
    in_grey, distance = least_apart(min_contrast=0, min_delta_e=10, **RANDOM)
    assert in_grey < 1
    assert 9.99 < distance < 10.5
    assert least_apart(min_contrast=0, **RANDOM)[1] < 5


def test_each_row_goes_by_its_own_floor():
    rows = Synthesizer(text="R", random_seed=0, min_contrast=(0, 127), **RANDOM).source.sampler.rows(range(500))
    spare = [
        abs(np.subtract(row["stroke_fill"], row["background_color"]) @ WEIGHTS) - row["min_contrast"] for row in rows
    ]
    assert 0 <= min(spare) < 1


@pytest.mark.parametrize(("floor", "gap"), [(None, 73), (20, 21), (0, 10), (120, 121)])
def test_tones_give_way_as_far_as_the_floor(floor, gap):
    assert least_apart(ink_tone=150, paper_tone=160, min_contrast=floor)[0] == pytest.approx(gap, abs=1.01)


def test_a_palette_keeps_its_spare_over_any_floor():
    assert least_apart(palette="signs", min_contrast=120)[0] == pytest.approx(136, abs=1)
    assert least_apart(palette="signs", min_contrast=20)[0] == pytest.approx(36, abs=1)


def test_a_grid_names_the_tones_that_gave_way():
    with pytest.warns(GlyphmillWarning, match="1 of 2 images"):
        rows = [own.row for own in Synthesizer(text="R", grid="ink_tone=0,200", paper_tone=(220, 230), count=1)]
    assert [row["eased"] for row in rows] == [None, "stroke_fill"]


@pytest.mark.parametrize("text", [{"random_stroke_fill": True}, {"foreground_image": True}])
@pytest.mark.parametrize("floor", [15, 127])
def test_photos_are_toned_as_far_as_the_floor(floor, text):
    gaps = []
    for sample in Synthesizer(text="H", size=48, background="image", min_contrast=floor, random_seed=0, **text)[:30]:
        levels, inked = grey(sample.image), ink(sample)
        own, ground = levels[inked == 1], levels[ndimage.binary_dilation(inked > 0) & (inked == 0)]
        gaps.append(max(own.min() - ground.max(), ground.min() - own.max()))
    assert floor - 2 <= min(gaps) < floor + 5


def test_at_0_no_photo_is_toned():
    samples = Synthesizer(text="H", background="image", random_stroke_fill=True, min_contrast=0, random_seed=0)
    assert {own.row["background_tone"] for own in samples[:20]} == {(1, 0)}


def test_a_floor_that_a_fixed_colour_leaves_no_room_for_does_what_it_can():
    sample = one(stroke_fill="128,128,128", pencil_grain=0.7, background="image", min_contrast=127)
    assert grey(sample.image)[ndimage.binary_dilation(ink(sample) > 0) & (ink(sample) == 0)].max() < 3


def test_the_guards_move_with_the_floor():
    kept = [one("minimum", contrast=0.03, min_contrast=floor).row["contrast"] for floor in (10, 72, 127)]
    assert 0.03 == kept[0] < kept[1] < kept[2]
