"""Where the camera stands, what its crop shows, and what it does to the light."""

import cv2
import numpy as np
import pytest
from PIL import ImageFilter
from scipy import ndimage
from scipy.signal import find_peaks
from scipy.spatial.transform import Rotation

from glyphmill.outline import Metrics, Outline
from glyphmill.pixels.painting import surroundings
from glyphmill.randomness import Noise
from glyphmill.stages import Guard, Layers, Lettering, Picture
from glyphmill.transforms import next_lines, soft_focus, view
from tests.support import border, grey, one

EIGHT = np.ones((3, 3))
WORD = {"size": 48, "margins": 0, "padding": 0.15}
LIT = {"stroke_fill": "170,170,170", "background": "20,20,20"}


@pytest.mark.parametrize(("side", "below", "distance"), [(0, 0, 4), (50, 0, 1), (-35, 20, 2), (70, -70, 1)])
def test_a_view_is_what_a_pinhole_camera_projects(side, below, distance):
    corners = np.array([[0.0, 0], [0, 3], [4, 3], [4, 0]])
    outline = Outline(corners, bytes([1] * 4), np.array([3]), (0,), 1, Metrics(0.5, 0, 0.001))
    seen = view.transform(outline, view_side=side, view_below=below, view_distance=distance)
    turn = Rotation.from_euler("yx", [-side, below], degrees=True).as_rotvec()
    wall, away = np.column_stack([corners - (2, 1.5), np.zeros(4)]), 5.0 * distance
    expected, _ = cv2.projectPoints(wall, turn, np.array([0, 0, away]), np.diag([away, away, 1]), None)
    assert seen.points * seen.zoom == pytest.approx(expected[:, 0])


def test_from_the_left_and_below_the_right_end_is_smaller_and_lower():
    first, *_, last = one("HHHH", view_side=50, view_below=20, view_distance=1).boxes["clusters"]
    near, far = (np.array(box["polygon"])[:, 1] for box in (first, last))
    assert np.ptp(far) < 0.75 * np.ptp(near) and far.mean() > near.mean() + 10


@pytest.mark.parametrize("shape", [{"shear_y": 0.3}, {"view_side": -50, "view_below": 30}, {"arc": 100}, {}])
@pytest.mark.parametrize("text", ["Quiz:jig", "مكتبتين", "किताबें"])
def test_next_lines_keep_clear_of_the_text_and_show_no_whole_shape(text, shape):
    found = 0
    for seed in range(6):
        sample = one(text, font=None, next_lines=1, random_seed=seed, **WORD | shape)
        mask = sample.mask_pixels > 0
        lines = (sample.pixels[..., 0] < 255) & ~mask
        assert not (lines & ndimage.binary_dilation(mask, EIGHT, 2)).any()
        pieces, count = ndimage.label(lines, EIGHT)
        assert set(border(pieces)) | {0} == set(range(count + 1))
        found += count
    assert found >= 3


def test_next_lines_reach_into_the_corners_of_a_tight_crop():
    sample = one("HEMISPHERE", next_lines=1, shear_y=0.25, size=64, margins=0)
    rows, columns = np.nonzero((grey(sample.image) < 128) & (sample.mask_pixels == 0))
    high, left = rows < 32, columns < sample.image.width / 2
    assert high.any() and (~high).any() and (high == left).all()


def test_a_steep_next_line_of_joined_letters_shows_half_of_its_thickness():
    band = np.zeros((100, 100), np.uint8)
    for column in range(100):
        band[column * 4 // 5 :][:20, column] = 255
    lettering = Lettering("ab", band, 20, 100, False, lambda: band)
    layers = next_lines.transform(
        Layers(band, band), next_lines=1, noise=Noise(0, ""), lettering=lettering, guard=Guard()
    )
    assert (layers.background[..., 0] < 255).sum(axis=0).max() == pytest.approx(10, abs=1)


@pytest.mark.parametrize(("text", "options"), [("二", {}), ("——", {}), ("以来", {"direction": "vertical"})])
def test_no_next_line_comes_where_it_would_be_read_with_the_text(text, options):
    sample = one(text, font=None, next_lines=1, **WORD | {"size": 96} | options)
    assert sample.row["next_lines"] is None and (grey(sample.image)[sample.mask_pixels == 0] == 255).all()


def blur_of(text, **options):
    """The sigma of SciPy's Gaussian that comes nearest."""
    sharp, soft = (grey(one(text, font="notosansjp.otf", **WORD | own).image).astype(float) for own in ({}, options))
    sigmas = np.arange(0, 5, 0.05)
    return min(sigmas, key=lambda sigma: abs(ndimage.gaussian_filter(sharp, sigma, mode="nearest") - soft).sum())


def test_soft_focus_is_a_share_of_the_blur_that_the_text_bears():
    dense, open_ = (blur_of(text, soft_focus=1) for text in ("警察", "人口"))
    assert open_ > 1.5 * dense > 0.5
    assert blur_of("人口", soft_focus=0.5) == pytest.approx(open_ / 2, abs=0.06)


@pytest.mark.parametrize("size", [28, 48, 96])
def test_the_softest_focus_leaves_the_bars_of_a_character_to_be_counted(size):
    for text, bars in (("日", 3), ("目", 4)):
        levels = grey(one(text, font="notosansjp.otf", soft_focus=1, **WORD | {"size": size}).image)
        assert len(find_peaks(255 - levels[:, levels.shape[1] // 2], prominence=10)[0]) == bars


def test_a_script_without_letter_case_gets_less_soft_focus():
    sharp = one("人口", font="notosansjp.otf", **WORD).mask_pixels
    picture = Picture(np.dstack([sharp] * 3), sharp.view)

    def smear(text):
        lettering = Lettering(text, sharp, 36, 48, False, lambda: sharp)
        return soft_focus.transform(picture, soft_focus=1, lettering=lettering).smear

    assert smear("人口") == pytest.approx(0.6 * smear("AO")) == pytest.approx(0.6 * smear("10"))


def test_other_blurs_count_toward_soft_focus():
    assert blur_of("人口", soft_focus=0.8, blur=1.5) == pytest.approx(blur_of("人口", soft_focus=0.8), abs=0.06)


def test_overexposure_swells_light_strokes_and_leaves_the_gaps_between_them():
    sharp = one("Hemmed", **LIT | WORD).mask_pixels
    plain, burnt = (grey(one("Hemmed", soft_focus=0.7, **LIT | WORD | own).image) for own in ({}, {"overexposure": 1}))
    assert plain.max() < 170 and (burnt > 170).sum() > 0.8 * (sharp > 128).sum()
    assert burnt.max() == 255 and burnt[sharp == 0].max() <= 226


def test_overexposure_burns_out_no_hairline_of_dark_text():
    options = {"font": "notoserif.ttf", "stroke_fill": "60,60,60", "background": "170,170,170"} | WORD
    sample = one("Hence", overexposure=1, bloom=0.5, **options)
    assert grey(sample.image)[sample.mask_pixels > 90].max() <= 226 and np.median(grey(sample.image)) > 210


def test_bloom_lights_the_ground_near_the_strokes_only():
    sample = one("Hi", bloom=1, **LIT | WORD | {"side_padding": 1})
    away, levels = ndimage.distance_transform_edt(sample.mask_pixels == 0), grey(sample.image)
    assert levels[(away > 0) & (away < 3)].mean() > 50 and (levels[away > 20] == 20).all()


def test_camera_noise_has_its_deviation_in_soft_blotches_of_little_colour():
    flat = {"background": "128,128,128", "size": 128}
    clean, noisy = one("Riverside", **flat), one("Riverside", camera_noise=8, camera_noise_size=0.03, **flat)
    added, bare = noisy.pixels - clean.pixels.astype(float), clean.mask_pixels == 0
    levels = added @ [0.299, 0.587, 0.114]
    assert (levels[bare].mean(), levels[bare].std()) == pytest.approx((0, 8), abs=0.5)
    assert np.corrcoef(levels[:8, 1:].ravel(), levels[:8, :-1].ravel())[0, 1] > 0.85
    assert np.corrcoef(added[bare].T).min() > 0.85


def test_a_halo_is_pillows_unsharp_mask():
    colours = {"stroke_fill": "170,170,170", "background": "90,90,90", "size": 64, "margins": 0.25}
    plain, sharpened = one("HH", **colours), one("HH", halo=1, halo_width=0.05, **colours)
    em = 32 / 0.714  # by the height of the font's capitals
    expected = grey(plain.image.filter(ImageFilter.UnsharpMask(0.05 * em, 100, 0)))
    assert abs(grey(sharpened.image) - expected).max() <= 3 and grey(sharpened.image).min() < 70


def test_the_surroundings_are_found_again_only_when_the_mask_has_changed():
    layers = Layers(mask := np.zeros((9, 9), np.uint8), mask)
    assert surroundings(layers) is surroundings(layers)
    mask[4, 4] = 255
    assert np.count_nonzero(surroundings(layers)) == 9
