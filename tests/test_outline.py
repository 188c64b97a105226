"""Outlines of a few points, with answers worked by hand."""

import pickle

import numpy as np
import pytest

from glyphmill.outline import Metrics, Outline, as_complex, as_points, join, moved_by, paired

METRICS = Metrics(body_top=0.5, body_bottom=0, font_unit=0.001, x_height=0.5)
TRIANGLE, SQUARE = [(0, 0), (0, 3), (4, 0)], [(1, 1), (1, 2), (2, 2), (2, 1)]


def glyph(*contours, **fields):
    """Of straight edges."""
    points = np.concatenate(contours, dtype=float)
    ends = np.cumsum([len(contour) for contour in contours]) - 1
    return Outline(points, b"\1" * len(points), ends, (0,), 1.0, METRICS)._replace(**fields)


def test_edges_go_round_each_contour_and_never_from_one_to_the_next():
    # A right triangle with sides of 3 and 4 has a third of 5.
    assert glyph(TRIANGLE, SQUARE).edges.tolist() == [3, 5, 4, 1, 1, 1, 1]


def test_guides_are_in_no_measure():
    guided = glyph(TRIANGLE).moved(np.array([*TRIANGLE, (50, -50)], float))
    assert guided.ink_points.tolist() == [[0, 0], [0, 3], [4, 0]]
    assert guided.edges.tolist() == [3, 5, 4]
    assert np.array_equal(guided.glyph_corners, [[(0, 0)], [(4, 3)]])


def test_the_body_goes_by_the_longer_side_of_a_lone_glyph_and_by_the_font_in_a_word():
    wide, tall = glyph(np.add(TRIANGLE, 10)), glyph(np.multiply(TRIANGLE, (1, 2)))
    assert (wide.body, tall.body) == pytest.approx((0.7 * 4, 0.7 * 6))
    # A dot of 0.1 em counts as the least box, of 0.25.
    assert glyph(np.multiply(SQUARE, 0.1)).body == pytest.approx(0.7 * 0.25)
    assert join([wide, tall], [(0, 0), (5, 0)]).body == 0.5


def test_joined_glyphs_are_put_at_their_origins_and_numbered_on():
    word = join([glyph(TRIANGLE, SQUARE, glyph_size=3.5), glyph(SQUARE, tags=b"\0" * 4)], [(10, 0), (20, -1)])
    assert word.points[[2, 3, 7, 9]].tolist() == [[14, 0], [11, 1], [21, 0], [22, 1]]
    # The contours have 3, 4 and 4 points, and the first glyph has the first two.
    assert word.contour_ends.tolist() == [2, 6, 10]
    assert list(word.glyph_starts) == [0, 7]
    assert word.tags == b"\1" * 7 + b"\0" * 4
    assert word.glyph_size.ravel().tolist() == [3.5] * 7 + [1] * 4
    assert np.array_equal(word.glyph_corners, [[(10, 0), (21, 0)], [(14, 3), (22, 1)]])


def test_glyphs_taken_out_of_a_word_keep_their_places():
    word = join([glyph(SQUARE), glyph(TRIANGLE, SQUARE), glyph(TRIANGLE)], [(0, 0), (10, 0), (20, 0)])
    middle, outer = word.only([1]), word.only([0, 2])
    assert (middle.points[:, 0].tolist(), middle.contour_ends.tolist()) == ([10, 10, 14, 11, 11, 12, 12], [2, 6])
    assert (outer.points[:, 0].tolist(), outer.contour_ends.tolist()) == ([1, 1, 2, 2, 20, 20, 24], [3, 6])


def test_moving_keeps_the_notes_and_multiplies_the_zooms():
    first = glyph(SQUARE, traced=True, notes={"seams": [1.5]})
    last = first.moved(first.points + 1, zoom=2).moved(first.points + 2, zoom=3)
    assert (last.points[0].tolist(), last.zoom, last.traced, last.notes) == ([3, 3], 6, True, {"seams": [1.5]})


def test_an_outline_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(glyph(SQUARE))).edges.tolist() == [1, 1, 1, 1]


@pytest.mark.parametrize("stored", [np.array, np.float32, np.float64, np.asfortranarray, list])
def test_points_are_complex_numbers_however_they_are_stored(stored):
    numbers = as_complex(stored(TRIANGLE))
    assert numbers.tolist() == [0, 3j, 4]
    # Times j is a quarter turn counter-clockwise.
    assert as_points(numbers * 1j).tolist() == [[0, 0], [-3, 0], [0, 4]]


def test_shifting_leaves_the_first_points_alone():
    points = paired(np.array([0.0, 4]), np.array([3.0, 0]))
    assert moved_by(points, 1, -2).tolist() == [[1, 1], [5, -2]]
    assert points.tolist() == [[0, 3], [4, 0]]
