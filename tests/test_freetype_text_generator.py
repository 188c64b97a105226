"""Measuring and filling outlines of a few points, with answers worked by hand."""

import numpy as np
import pytest

from glyphmill.freetype_text_generator import FILLED_WHOLE, MOST_POINTS, bounds, rasterize, rasterize_apart
from glyphmill.outline import join
from tests.test_outline import glyph

ON, CONIC, CUBIC = b"\1", b"\0", b"\2"


def box(left, top, right, bottom):
    return [(left, top), (left, bottom), (right, bottom), (right, top)]


def shares(outline, width, height):
    return pytest.approx(rasterize(outline, width, height) / 255, abs=0.005)


def test_the_bounds_of_straight_edges_are_those_of_their_points():
    assert bounds(glyph([(-1, 0.5), (0.25, 3), (2, -0.125)])) == (-1, -0.125, 2, 3)


@pytest.mark.parametrize(
    ("points", "tags", "top"),
    [
        ([(0, 0), (1, 2), (2, 0)], ON + CONIC + ON, 1),  # Halfway along, the control point weighs a half.
        ([(0, 0), (0, 2), (2, 2), (2, 0)], ON + CUBIC * 2 + ON, 1.5),  # Each of the two weighs three eighths.
    ],
)
def test_the_bounds_of_a_curve_stop_short_of_its_control_points(points, tags, top):
    assert bounds(glyph(points, tags=tags)) == pytest.approx((0, 0, 2, top), abs=1 / 4096)


def test_a_pixel_holds_the_share_of_it_that_is_covered_with_y_down():
    # The columns are covered by a half, wholly and not at all, and the rows wholly, by a quarter and not at all.
    assert shares(glyph(box(0.5, 0, 2, 1.25)), 3, 3) == np.outer([1, 0.25, 0], [0.5, 1, 0])


def test_a_diagonal_halves_the_pixels_that_it_crosses():
    assert shares(glyph([(0, 0), (0, 2), (2, 2)]), 2, 2) == np.array([[0.5, 0], [1, 0.5]])


def test_points_are_rounded_to_the_nearest_64th_of_a_pixel():
    # A 64th is 4 of the 256 levels.
    assert [rasterize(glyph(box(0, 0, steps / 64, 1)), 1, 1).item() for steps in (10.4, 10.6)] == pytest.approx(
        [40, 44], abs=1
    )


def test_the_area_under_a_parabola_is_two_thirds_of_its_box():
    arch = glyph([(0, 0), (30, 60), (60, 0)], tags=ON + CONIC + ON)
    assert rasterize(arch, 60, 40).sum() / 255 == pytest.approx(60 * 30 * 2 / 3, rel=0.005)


def test_contours_that_run_the_same_way_add_up_and_one_that_runs_back_is_a_hole():
    outer, inner = box(0, 0, 3, 1), box(1, 0, 2, 1)
    assert rasterize(glyph(outer, inner), 3, 1).tolist() == [[255, 255, 255]]
    assert rasterize(glyph(outer, inner[::-1]), 3, 1).tolist() == [[255, 0, 255]]


def test_what_lies_outside_the_image_is_cut_off():
    assert rasterize(glyph(box(-5, -5, 1, 9)), 2, 2).tolist() == [[255, 0], [255, 0]]


@pytest.mark.parametrize("count", [FILLED_WHOLE // 4 + 1, MOST_POINTS // 3])
def test_a_long_line_is_measured_and_filled_in_parts(count):
    # Bars a pixel and a half wide, edge to edge, so that every other joint lies in a pixel that two of them share.
    line = join([glyph(box(0, 1, 1.5, 2.5))] * count, [(1 + 1.5 * at, 0) for at in range(count)])
    assert bounds(line) == (1, 1, 1 + 1.5 * count, 2.5)
    width = int(1.5 * count) + 3
    expected = np.outer([0, 1, 0.5], [0, *np.clip(1.5 * count - np.arange(width - 1), 0, 1)])
    assert abs(rasterize(line, width, 3) / 255 - expected).max() < 0.01


def test_the_parts_of_a_long_line_may_lie_anywhere():
    origins = np.zeros((MOST_POINTS // 3, 2))
    origins[0], origins[-1] = (-9, 5), (3, -1.5)
    line = join([glyph(box(0, 0, 1, 1))] * len(origins), origins)
    assert bounds(line) == (-9, -1.5, 4, 6)
    assert shares(line, 4, 2) == np.array([[1, 0, 0, 0], [0, 0, 0, 0]])


def test_a_row_with_more_edge_pixels_than_freetype_can_hold_is_filled_in_halves():
    # One edge sinks by a pixel over the whole width, so pixel x is covered by (x + 0.5) / width.
    width = 4096
    wedge = glyph([(0, 0), (width, 1), (width, 0)])
    assert abs(rasterize(wedge, width, 1)[0] / 255 - (np.arange(width) + 0.5) / width).max() < 0.01


@pytest.mark.parametrize("width", [12, 4096])
def test_glyphs_that_lie_apart_are_filled_one_by_one_to_the_same_pixels(width):
    random = np.random.default_rng(width)
    shapes = [glyph(random.uniform(0, 11, (6, 2)))._replace(tags=CONIC * 6) for _ in range(4)]
    shapes += [glyph(box(0, 0, 0, 0)), glyph([(0, 0), (width, 1), (width, 0)])]
    line = join(shapes, [(12 * at, 0) for at in range(6)])
    whole = rasterize(line, 60 + width, 12)
    assert all(part.any() for part in np.hsplit(whole, [12, 24, 36, 48]))
    assert np.array_equal(rasterize_apart(line, (0, 1, 2, 3, 5), 60 + width, 12), whole)
