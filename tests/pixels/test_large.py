"""Large images are made in other ways than small ones, and must come out the same."""

import tracemalloc

import cv2
import numpy as np
import pytest

from glyphmill import Synthesizer
from glyphmill.pixels.large import dilated
from glyphmill.pixels.measures import local_contrasts
from glyphmill.stages import Ink
from glyphmill.transforms._gaussian import gaussian
from glyphmill.transforms._morphology import morph
from glyphmill.transforms._shifts import displaced
from tests.support import one


@pytest.fixture
def all_are_large(monkeypatch):
    def begin():
        for module in ("pixels.large", "transforms.blending"):
            monkeypatch.setattr(f"glyphmill.{module}.LARGE", 0)
        monkeypatch.setattr("glyphmill.pixels.large._BAND_PIXELS", 3000)

    return begin


def specks(seed, height, width):
    random = np.random.default_rng(seed)
    return random.integers(256, size=(height, width), dtype=np.uint8) * (random.random((height, width)) < 0.002)


@pytest.mark.parametrize("kernel", [(49, 49), (50, 1), (1, 64), (65, 3), (400, 401)])
def test_a_wide_dilation_is_that_of_opencv(kernel):
    pixels = specks(0, 120, 170)
    assert np.array_equal(dilated(pixels, *kernel), cv2.dilate(pixels, np.ones(kernel[::-1], np.uint8)))


@pytest.mark.parametrize("operation", range(cv2.MORPH_BLACKHAT + 1))
@pytest.mark.parametrize(("shape", "side"), [("rectangle", 34), ("rectangle", 75), ("cross", 70)])
def test_morphology_with_a_wide_kernel_is_that_of_opencv_on_endless_paper(operation, shape, side):
    ink = cv2.dilate(specks(1, 30, 50), np.ones((9, 9), np.uint8)).repeat(8, axis=0).repeat(8, axis=1)
    ink[:90, -120:], passes = 200, 1 + (operation in (cv2.MORPH_ERODE, cv2.MORPH_DILATE))
    kernel = cv2.getStructuringElement(cv2.MORPH_CROSS if shape == "cross" else cv2.MORPH_RECT, (side, side))
    expected = cv2.morphologyEx(np.pad(ink, 150), operation, kernel, iterations=passes)[150:-150, 150:-150]
    assert np.array_equal(morph(Ink(ink, 1), operation, side, shape, passes).coverage, expected)


@pytest.mark.parametrize(
    "options",
    [
        {"background": "quasicrystal", "foreground_image": True, "outline": "250,180,0"},
        {"typewriter": 0.6, "post_elastic": 4, "morph_closing": "41,ellipse"},
        {"letterpress": 0.6, "background": "image", "image_blending_method": "poisson"},
    ],
    ids="-".join,
)
def test_bands_change_no_pixel(options, all_are_large):
    whole = one("Mill", size=101, **options)
    all_are_large()
    assert np.array_equal(one("Mill", size=101, **options).pixels, whole.pixels)


def test_bands_change_no_contrast(all_are_large):
    sample = one("Mill", size=101, background="image")
    whole = local_contrasts(sample.pixels, sample.mask_pixels)
    all_are_large()
    assert local_contrasts(sample.pixels, sample.mask_pixels) == pytest.approx(whole, rel=1e-4)


@pytest.mark.parametrize("sigma", [12, 15.9, 61])
def test_a_wide_blur_of_a_large_image_is_within_two_levels_of_the_true_one(sigma, monkeypatch):
    monkeypatch.setattr("glyphmill.transforms._gaussian.LARGE", 0)
    pixels = one("Mill", size=203, margins=0, background="image", stroke_fill="255,255,0").pixels
    true = cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)
    assert abs(gaussian(pixels, sigma) - true).max() <= 2


@pytest.mark.parametrize("shape", [(6, 70_000), (70_000, 6)])
def test_ink_is_displaced_in_an_image_too_long_for_opencv(shape):
    ink = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    moved = displaced(ink, lambda rows: np.full((*ink[rows].shape, 2), (2, -1), np.float32))
    assert np.array_equal(moved, np.pad(ink[:-1, 2:], ((1, 0), (0, 2))))


def peak_bytes(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "options",
    [
        {"text": "Mill", "outline_size": 31},
        {"text": "Mill", "em_size": 30, "width": 3000, "position_x": 0.1},
        {"text": "by the old mill " * 12 + "pond", "wrap": 24, "width": 3000},
    ],
    ids=["filled", "empty", "a paragraph"],
)
def test_the_trials_before_a_run_cost_less_than_one_large_image(options):
    chances = {"chance": {"shadow": 0.5, "outline": 0.5}, "shadow": 0.05, "outline": "250,180,0"}
    source = Synthesizer(font="notosans.ttf", size=3000, random_seed=0, **chances, **options).source
    trials, peak = peak_bytes(source.trials)
    assert len(trials) > 3 and peak < min(trial.area for trial in trials)
    assert {trial.row["image_height_resolution"] for trial in trials} == {3000}


def test_an_image_past_the_limit_is_refused_before_any_is_drawn(run):
    flags = "--background image --text Vichyssoise --font notosans.ttf --size 4096 --width 16000 -rsd 0"
    message, peak = peak_bytes(lambda: run.refused(flags))
    assert "64,000,000" in message and peak < 64_000_000
