"""A handwritten digit reads as itself in its finished picture."""

import string

import cv2
import numpy as np
import pytest

from glyphmill import Synthesizer
from glyphmill.drawing import keeping_digits
from glyphmill.drawing.identity.digit_reader import DIGITS, ZEROS, certainties
from glyphmill.drawing.keeping_digits import ALONE

SEVENS = {"preset": "digits", "text": ["1", "7"], "kind_shares": {"by_movement": 1}, "random_seed": 0}


def stroke(*points):
    return cv2.polylines(np.zeros((100, 100), np.uint8), [np.array(points)], False, 255, 7, cv2.LINE_AA)


def bar_length(inked):
    """The width of its top quarter, in heights of the digit."""
    y, x = np.nonzero(inked)
    return np.ptp(x[y < y.min() + np.ptp(y) / 4]) / np.ptp(y)


def test_a_shape_between_one_and_seven_is_neither():
    one, seven = stroke((35, 30), (55, 10), (52, 90)), stroke((20, 12), (75, 10), (45, 90))
    between = stroke((40, 11), (60, 10), (45, 90))
    found = certainties([one, seven, between, between, one, seven], "171771", string.digits)
    assert (found >= ALONE).tolist() == [True, True, False, False, False, False]
    assert certainties([between], "1", "018") > ALONE


@pytest.mark.parametrize("zero", ZEROS)
def test_printed_digits_are_read_as_unicode_numbers_them(zero):
    digits = [digit for digit in DIGITS if 0 <= ord(digit) - ord(zero) < 10]
    samples = Synthesizer(text=digits, size=40, random_seed=0, count=20).take(range(20))
    found = certainties([np.asarray(own.mask) for own in samples], [own.row["text"] for own in samples], digits)
    assert (found > 0.5).sum() >= 18


def test_a_seven_by_movement_keeps_a_bar_and_stored_rows_stay(monkeypatch):
    run = Synthesizer(**SEVENS)
    read = run.take(range(400))
    with monkeypatch.context() as patched:
        patched.setattr(keeping_digits, "ALONE", 0)
        unread = run.take(range(400))
    bars = [
        sorted(bar_length(own.mask_pixels > 100) for own in samples if own.row["text"] == "7")
        for samples in (unread, read)
    ]
    assert bars[0][2] < 0.25 < 0.3 < bars[1][0]
    changed = [old for old, new in zip(unread, read, strict=True) if old.row != new.row]
    assert 0 < len(changed) < 60
    assert all(np.array_equal(run.render(old.row).pixels, old.pixels) for old in changed)


def test_dark_digits_on_colours_are_read_as_well_as_white_on_black():
    colours = {"image_mode": "RGB", "background": "200,220,150", "stroke_fill": "40,0,90"}
    plain, coloured = (Synthesizer(preset="digits", random_seed=0, **own).take(range(60)) for own in ({}, colours))
    assert sum(a.row["noise_seed"] == b.row["noise_seed"] for a, b in zip(plain, coloured, strict=True)) >= 56


def test_a_seven_in_a_number_keeps_its_bar_too(monkeypatch):
    def short_bars():
        hand = {"movement_scatter": 0.18, "movement_habits": (0, 999), "hand_width": 0.6, "pen_width": 0.12}
        samples = Synthesizer(text="70", size=64, count=150, random_seed=0, **hand).take(range(150))
        return sum(bar_length(own.cluster_mask == 1) < 0.25 for own in samples)

    read = short_bars()
    monkeypatch.setattr(keeping_digits, "IN_A_WORD", 0)
    assert read <= 4 and short_bars() >= 12
