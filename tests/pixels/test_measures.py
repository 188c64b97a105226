"""Measures of how well text shows, on pictures whose answers are known."""

import cv2
import numpy as np
import pytest

from glyphmill.pixels.measures import all_local_contrasts, black_and_white, local_contrasts
from tests.support import one


def test_black_and_white_is_cut_by_the_ink_that_was_painted():
    grey, cut = (one(dropouts=0.5, image_mode=mode) for mode in ("L", "1"))
    assert np.array_equal(cut.image, black_and_white(grey.pixels, 255 - grey.pixels))


def test_local_contrast_is_the_slope_of_grey_on_ink_in_each_cell():
    random = np.random.default_rng(2)
    coverage, slopes = random.integers(0, 256, (20, 30), np.uint8), random.uniform(0.1, 0.8, (2, 3))
    grey = (230 - np.kron(slopes, np.ones((10, 10))) * coverage).round().astype(np.uint8)
    found = local_contrasts(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), coverage)
    assert found == pytest.approx(slopes.ravel() * coverage.max(), abs=0.5)


def test_images_that_are_stacked_by_shape_keep_their_own_contrasts():
    random = np.random.default_rng(3)
    coverages = [random.integers(0, 256, (32, width), np.uint8) for width in random.choice([32, 50], 60)]
    pixels = [random.integers(0, 256, (*own.shape, 3), np.uint8) for own in coverages]
    contrasts, owners = all_local_contrasts(pixels, coverages, [float(own.max()) for own in coverages])
    for at, image in enumerate(zip(pixels, coverages, strict=True)):
        assert contrasts[owners == at] == pytest.approx(local_contrasts(*image), abs=0.01)
