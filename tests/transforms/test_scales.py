"""A row claims no scaling that fitting the text to its image undoes."""

import numpy as np
import pytest

from glyphmill import Synthesizer
from tests.support import ink, one


@pytest.mark.parametrize(
    ("given", "held"),
    [
        ({"scale_x": 0.5, "scale_y": 0.5}, {"scale_x": 1, "scale_y": 1}),
        ({"scale_x": -3, "scale_y": 3}, {"scale_x": -1, "scale_y": 1}),
        ({"scale_x": 0.4, "scale_y": 0.1}, {"scale_x": 2, "scale_y": 0.5}),
        ({"alpha": 0.3, "beta": 0.15, "delta": 0.3}, {"alpha": 1, "beta": 0.5, "delta": 1}),
        ({"linear_transform": "2,0,0,2"}, {"linear_transform": (1, 0, 0, 1)}),
        ({"linear_transform": "0,-2,2,0"}, {"linear_transform": (0, -1, 1, 0)}),
        ({"linear_transform": "10,0,0,2,2,3,0,0,3"}, {"linear_transform": (10, 0, 0, 1, 1, 1, 0, 0, 1)}),
        ({"scale_x": 0.6}, {"scale_x": 0.6}),
        ({"scale_x": 2, "scale_y": 1}, {"scale_x": 2, "scale_y": 1}),
        ({"linear_transform": "0.866,-0.5,0.5,0.866"}, {"linear_transform": (0.866, -0.5, 0.5, 0.866)}),
    ],
)
def test_the_row_holds_what_shows(given, held):
    assert {name: one(**given).row[name] for name in held} == held


def test_drawn_scales_are_those_of_the_ink():
    shape = {"font": "notosans.ttf", "size": 200, "margins": 0.05, "ensure_square_layout": True}
    plain = ink(one("H", **shape))
    for sample in Synthesizer(text="H", scale_x=(0.2, 0.5), scale_y=(0.2, 0.5), count=10, random_seed=0, **shape):
        (wide, high), (was_wide, was_high) = ((own.max(0).sum(), own.max(1).sum()) for own in (ink(sample), plain))
        x, y = sample.row["scale_x"], sample.row["scale_y"]
        assert x * y == pytest.approx(1) and x / y == pytest.approx(wide / high / (was_wide / was_high), rel=0.03)


def test_a_stored_row_keeps_its_common_factor_which_sizes_the_canvas():
    samples = Synthesizer(text="R", size=64, scale_x=1, scale_y=1, morph_dilation="5,1", random_seed=0)
    row = samples[0].row
    stored = samples.render(row | {"scale_x": 0.5, "scale_y": 0.5})
    assert stored.row["scale_x"] == 0.5
    assert np.array_equal(ink(stored), ink(samples.render(row | {"font_size": 96})))


def test_render_sets_no_common_factor(run):
    made = run("--text R --count 2 --scale_x 0.7")
    again = run("render out/set1 --set scale_x=0.5 scale_y=0.5")
    assert (made.column("scale_x"), again.column("scale_x"), again.column("scale_y")) == (
        ["0.7"] * 2,
        ["1.0"] * 2,
        ["1.0"] * 2,
    )
