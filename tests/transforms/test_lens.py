"""The blurs leave the strokes of a text apart."""

import numpy as np
import pytest

from tests.support import grey, one

LINE = {"size": 48, "margins": 0, "padding": 0.15}


@pytest.mark.parametrize("effect", ["defocus", "motion_blur", "low_resolution", "blur"])
def test_a_blur_is_limited_by_the_texts_own_spacing_and_eased_to_that_limit(effect):
    column = "blur_radius" if effect == "blur" else effect
    strong, stronger = {
        "defocus": (0.1, 0.2),
        "motion_blur": (0.3, 0.4),
        "low_resolution": (0.15, 0.05),
        "blur": (3, 6),
    }[effect]

    def used(text, value):
        return one(text, font="notosansjp.otf", **LINE | {"size": 32, effect: value}).row[column]

    dense, open_ = used("警察", strong), used("人口", strong)
    assert dense > open_ if effect == "low_resolution" else dense < open_
    assert used("警察", stronger) == pytest.approx(dense, rel=0.06)
    assert used("警察", dense) == dense


def test_blurs_together_leave_the_strokes_of_a_dense_character_apart():
    def strokes(sample):
        levels = grey(sample.image)
        return (levels[1:-1] < np.minimum(levels[:-2], levels[2:]) - 8).sum()

    given = {"font": "notosansjp.otf"} | LINE | {"size": 48}
    assert strokes(one("書量", defocus=0.06, low_resolution=0.5, **given)) >= 0.6 * strokes(one("書量", **given)) >= 60
