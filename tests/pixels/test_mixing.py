"""One fill over another."""

import cv2
import numpy as np

from glyphmill.pixels.painting import mix
from glyphmill.values import Colour


def test_mixing_rounds_as_opencv_blends_for_any_type_of_coverage():
    random = np.random.default_rng(0)
    under, over = random.integers(0, 256, (2, 200, 200, 3), np.uint8)
    for coverage in (random.integers(0, 256, (200, 200), np.uint8), 255 * random.random((200, 200))):
        weight = coverage.astype(np.float32)
        assert np.array_equal(mix(under, over, coverage), cv2.blendLinear(over, under, weight, 255 - weight))


def test_two_flat_colours_mix_to_the_nearest_level():
    coverage = np.arange(256, dtype=np.uint8).reshape(8, 32)
    share = coverage[..., None] / 255
    for under, over in np.random.default_rng(1).integers(0, 256, (50, 2, 3)).tolist():
        assert np.array_equal(mix(Colour(*under), Colour(*over), coverage), np.rint((1 - share) * under + share * over))
