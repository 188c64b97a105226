"""Strips along baselines whose answers are known."""

import cv2
import numpy as np
import pytest

from glyphmill.exporting.straightening import Strip

NOISE = np.random.default_rng(0).integers(0, 256, (120, 200), np.uint8)


def cut(pixels, baseline, polygon):
    strip = Strip(baseline, polygon)
    return strip.cut(pixels, strip.whole, (0,))


def test_a_level_line_keeps_its_very_pixels():
    found = cut(NOISE, [[21.3, 44.6], [148.2, 44.6]], [[20, 30], [150, 30], [150, 50], [20, 50]])
    assert np.array_equal(found, NOISE[30:50, 20:150])


def test_a_column_is_turned_as_paddleocr_turns_it():
    found = cut(NOISE, [[40, 11], [40, 99]], [[30, 10], [50, 10], [50, 100], [30, 100]])
    assert np.array_equal(found, np.rot90(NOISE[10:100, 30:50]))


def test_a_mirrored_line_is_turned_back():
    found = cut(NOISE, [[150, 45], [20, 45]], [[150, 30], [20, 30], [20, 50], [150, 50]])
    assert np.array_equal(found, NOISE[30:50, 20:150][:, ::-1])


def test_a_line_may_be_longer_than_opencv_takes():
    pixels = np.tile(NOISE[:12], 170)
    assert np.array_equal(cut(pixels, [[0, 9], [34000, 9]], [[0, 0], [34000, 0], [34000, 12], [0, 12]]), pixels)


@pytest.mark.parametrize("degrees", [40, 180, 300])
def test_a_ring_becomes_a_bar(degrees):
    def arc(radius):
        angles = np.radians(np.linspace(-degrees / 2, degrees / 2, 40) - 90)
        return (200 + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)).tolist()

    ring = cv2.circle(np.zeros((400, 400), np.uint8), (200, 200), 160, 255, 6)
    found = cut(ring, arc(150), arc(170) + arc(150)[::-1])
    assert found.shape == pytest.approx((20, 150 * np.radians(degrees)), abs=2.5, rel=0.02)
    assert np.ptp(np.arange(len(found)) @ found / found.sum(axis=0)) < 3


def test_a_line_in_perspective_has_one_height():
    polygon = [[10, 20], [190, 35], [190, 60], [10, 60]]
    found = cut(cv2.fillPoly(np.zeros_like(NOISE), [np.array(polygon)], 255), [[10, 60], [190, 60]], polygon)
    assert found.shape == pytest.approx((40, 180), abs=1) and (found > 127).mean() > 0.95
