"""Morphology, blur and the enhancers, against SciPy and Pillow."""

import cv2
import numpy as np
import pytest
from PIL import ImageEnhance
from scipy import ndimage

from glyphmill import Synthesizer
from glyphmill.randomness import Noise
from glyphmill.stages import Ink
from glyphmill.transforms import post_elastic
from tests.support import cropped, grey, ink, one, overlap

# Here one final pixel is one canvas pixel: Noto Sans's capitals are 0.714 em high.
ONE_TO_ONE = {"text": "R", "size": 200, "font_size": 140, "margins": 0.25}
CROSS = ndimage.generate_binary_structure(2, 1)


@pytest.mark.parametrize(
    ("flag", "value", "oracle"),
    [
        ("morph_erosion", "3,2", lambda m: ndimage.grey_erosion(m, 5)),
        ("morph_erosion", "3,1,cross", lambda m: ndimage.grey_erosion(m, footprint=CROSS)),
        ("morph_dilation", "5,2", lambda m: ndimage.grey_dilation(m, 9)),
        ("morph_opening", "7", lambda m: ndimage.grey_opening(m, 7)),
        ("morph_closing", "21", lambda m: ndimage.grey_closing(m, 21)),
        ("morph_gradient", "5", lambda m: ndimage.morphological_gradient(m, 5)),
        ("morph_tophat", "13", lambda m: ndimage.white_tophat(m, 13)),
        ("morph_blackhat", "35", lambda m: ndimage.black_tophat(m, 35)),
    ],
)
def test_morphology_agrees_with_scipy(flag, value, oracle):
    plain, changed = ink(one(**ONE_TO_ONE)), one(**ONE_TO_ONE, **{flag: value})
    assert not changed.eased and not np.array_equal(plain, ink(changed))
    assert abs(ink(changed) - oracle(plain)).max() < 0.02


def test_an_elliptic_kernel_lies_between_the_cross_and_the_rectangle():
    cross, ellipse, square = (
        ink(one("o", morph_dilation=f"15,1,{s}")).sum() for s in ("cross", "ellipse", "rectangle")
    )
    assert cross < ellipse < square


@pytest.mark.parametrize("size", [32, 64, 600])
def test_kernels_look_the_same_at_every_image_size(size):
    reference = ink(one(size=200, morph_dilation="11,1"))
    assert overlap(cropped(ink(one(size=size, morph_dilation="11,1")), 24), cropped(reference, 24)) > 0.85


@pytest.mark.parametrize("options", [{"morph_erosion": "40,5"}, {"morph_opening": "60"}, {"morph_erosion": "7,2"}])
def test_erosion_never_takes_a_dot_or_a_bar_and_the_row_says_what_was_used(options):
    samples = Synthesizer(text=list("ieQj"), size=128, margins=0.1, count=40, random_seed=0, **options)
    column = f"{next(iter(options))}_kernel_size"
    for sample in samples:
        whole, left = ink(samples.render(sample.row | {column: 0})), ink(sample)
        assert left.sum() > 0.25 * whole.sum()
        assert ndimage.distance_transform_edt(left < 0.3)[whole > 0.5].max() < 22
        again = samples.render(sample.row)
        assert not again.eased and np.array_equal(ink(again), left)


@pytest.mark.parametrize("flag", ["morph_tophat", "morph_blackhat", "morph_gradient"])
def test_differences_of_images_are_never_left_empty(flag):
    assert min(ink(sample).sum() for sample in Synthesizer(count=30, random_seed=0, **{flag: "1"})) > 12


def test_random_kernels_cover_their_range():
    rows = [s.row for s in Synthesizer(morph_dilation="3,2", random_morph_dilation=True, count=80, random_seed=0)]
    assert {row["morph_dilation_kernel_size"] for row in rows} == {0, 1, 2, 3}
    assert {row["morph_dilation_iterations"] for row in rows} == {0, 1, 2}
    assert {row["morph_dilation_kernel_shape"] for row in rows} == {"rectangle", "ellipse", "cross"}


@pytest.mark.parametrize("sigma", [1.5, 6])
def test_the_displacement_field_has_the_strength_of_simards(sigma):
    ramp = np.tile(np.arange(250, dtype=np.uint8), (700, 1))
    moved = post_elastic.transform(Ink(ramp, 1.0), post_elastic=sigma, noise=Noise(0, "")).coverage
    expected = ndimage.gaussian_filter(np.random.default_rng(0).uniform(-1, 1, (900, 900)), sigma).std() * 10 * sigma
    assert (moved.astype(float) - ramp)[10:-10, 10:-10].std() == pytest.approx(expected, rel=0.12)


@pytest.mark.parametrize(("flag", "sigma"), [("blur", 3), ("blur", 1.5), ("gaussian_prior_resizing", 3)])
def test_blurs_agree_with_scipy_on_image_and_mask(flag, sigma):
    expected = ndimage.gaussian_filter(ink(one(**ONE_TO_ONE)), sigma)
    blurred = one(**ONE_TO_ONE, **{flag: sigma})
    assert abs(ink(blurred) - expected).max() < 0.012
    assert abs(1 - grey(blurred.image) / 255 - expected).max() < 0.012


def test_a_blur_narrower_than_a_pixel_keeps_its_variance():
    def spread(**options):
        found = cv2.moments(ink(one("l", size=32, margins=0.25, ensure_square_layout=True, **options)))
        return found["mu20"] / found["m00"]

    assert spread(blur=0.4) - spread() == pytest.approx(0.16, abs=0.02)


@pytest.mark.parametrize("background", ["image", "200,220,120"])
@pytest.mark.parametrize("factor", [0.6, 1.5])
@pytest.mark.parametrize(
    ("flag", "enhancer"),
    [
        ("brightness", ImageEnhance.Brightness),
        ("contrast", ImageEnhance.Contrast),
        ("color_enhance", ImageEnhance.Color),
        ("sharpness", ImageEnhance.Sharpness),
    ],
)
def test_enhancers_agree_with_pillow_on_any_background(flag, enhancer, factor, background):
    options = {"background": background, "stroke_fill": "90,10,40", "size": 48}
    plain, ours = one(**options).image, np.asarray(one(**options, **{flag: factor}).image, int)
    assert abs(ours - np.asarray(enhancer(plain).enhance(factor))).max() <= 2
    assert abs(ours - np.asarray(plain)).max() > 4


@pytest.mark.parametrize("options", [{"brightness": 0}, {"contrast": 0.01}, {"brightness": 9}, {"blur": 14}])
def test_what_would_hide_the_text_is_eased_and_recorded(options):
    sample = one(size=32, stroke_fill="80,80,80", **options)
    ((flag, asked),) = options.items()
    assert sample.eased and sample.row["blur_radius" if flag == "blur" else flag] != asked
    assert np.ptp(grey(sample.image)) >= 20


def test_no_part_of_a_textured_text_is_washed_out():
    samples = Synthesizer(
        text="mmmm", size=48, margins=0.1, foreground_image=True, brightness=(1, 5), count=60, random_seed=0
    )
    for sample in samples:
        levels, heart = grey(sample.image), ink(sample) > 0.9
        letters = [levels[heart & (sample.cluster_mask == number)] for number in (1, 2, 3, 4)]
        assert all(255 - letter.mean() > 10 for letter in letters if len(letter))


@pytest.mark.parametrize(
    "options", [{"contrast": 0.1}, {"random_stroke_fill": True, "background": "random_plain_color"}]
)
def test_black_and_white_images_show_the_text_and_no_dither(options):
    for sample in Synthesizer(image_mode="1", size=48, margins=0.1, count=30, random_seed=0, **options):
        bits = np.asarray(sample.image)
        assert overlap((bits != bits[0, 0]).astype(float), (ink(sample) > 0.35).astype(float)) > 0.8


def test_a_large_disc_agrees_with_scipy():
    plain, ours = ink(one(**ONE_TO_ONE)), ink(one(**ONE_TO_ONE, morph_dilation="41,1,ellipse"))
    disc = np.hypot(*np.ogrid[-20:21, -20:21]) <= 20
    assert overlap(ours, ndimage.binary_dilation(plain > 0.5, disc)) > 0.97
