"""Bands round a few pixels, with answers worked by hand. A pixel is given by its centre, and y runs down."""

import numpy as np
import pytest

from glyphmill.drawing import polygons
from glyphmill.outline import as_complex, as_points


def points(*pairs):
    return np.array(pairs, float)


def straightened(*rails):
    kept, _ = polygons.straightened(np.array([as_complex(rail) for rail in rails]), np.array([len(rails[0])]))
    return [as_points(rail.copy()) for rail in kept]


def band_round(pixels, top, bottom):
    """It is found between two other bands, which must not bear on it."""
    other = points((50.5, 50.5)), points((40, 40), (60, 40)), points((40, 60), (60, 60))
    joined = [
        as_complex(np.concatenate([one, own, one])) for one, own in zip(other, (pixels, top, bottom), strict=True)
    ]
    top, bottom = polygons.bands_round(
        joined[0], np.array([1, len(pixels), 1]), *joined[1:], np.array([2, len(top), 2])
    )
    return as_points(np.concatenate([top[2:-2], bottom[2:-2][::-1]]))


def inside(polygon, width, height):
    return np.array(polygons.inside(polygon.tolist(), width, height))


def test_rails_are_straight_within_three_quarters_of_a_pixel():
    # The chord runs along (3, 4), so a step of (-0.8, 0.6) is one pixel away from it.
    def bent(by):
        return points((5, 0), (8 - 0.8 * by, 4 + 0.6 * by), (11, 8))

    assert [rail.tolist() for rail in straightened(bent(0), bent(0.7))] == [[[5, 0], [11, 8]]] * 2
    assert [len(rail) for rail in straightened(bent(0), bent(-0.8))] == [3, 3]


@pytest.mark.parametrize("rails", [(0, 0, 20, 10), (4, 3, 5, 4)], ids=["in", "out"])
def test_an_upright_band_moves_to_the_edges_of_its_pixels(rails):
    left, top, right, bottom = rails
    pixels = points((2.5, 3.5), (7.5, 1.5), (4.5, 5.5))
    band = band_round(pixels, points((left, top), (right, top)), points((left, bottom), (right, bottom)))
    assert band == pytest.approx(points((2, 1), (8, 1), (8, 6), (2, 6)))


def test_a_band_begins_at_the_texts_own_top_left():
    upside_down = points((20, 10), (0, 10)), points((20, 0), (0, 0))
    band = band_round(points((2.5, 3.5), (7.5, 1.5)), *upside_down)
    assert band == pytest.approx(points((8, 4), (2, 4), (2, 1), (8, 1)))


def test_a_slanted_band_keeps_its_slant():
    # Its ends lie along x + y = constant, which is 10 and 14 at the pixels. Each end goes half a pixel further along x.
    band = band_round(points((7.5, 2.5), (8.5, 5.5)), points((10, 0), (30, 0)), points((0, 10), (20, 10)))
    assert band == pytest.approx(points((7.5, 2), (12.5, 2), (8.5, 6), (3.5, 6)))


def test_a_bent_band_moves_as_a_whole_until_it_touches_a_pixel():
    # A roof: its top is y = |x - 10| and its bottom 10 lower. The pixels lie 4 below the top on the left, and 6 below
    # it on the right, so with half a pixel each the band runs from 3.5 to 6.5 below it, and from x = 2 to 15.
    top = points((0, 10), (10, 0), (20, 10))
    band = band_round(points((2.5, 11.5), (14.5, 10.5)) + 100, top + 100, np.add(top, (100, 110)))
    assert band - 100 == pytest.approx(points((2, 11.5), (10, 3.5), (15, 8.5), (15, 11.5), (10, 6.5), (2, 14.5)))


def test_a_corner_that_is_barely_outside_is_pushed_in():
    polygon = points((-0.4, 2), (5, -0.4), (10.4, 3), (5, 6.4))
    assert inside(polygon, 10, 6).tolist() == [[0, 2], [5, 0], [10, 3], [5, 6]]


def test_corners_that_are_outside_are_cut_off():
    # A diamond with slopes of 1 passes each side of the image by 1, and so crosses it 1 from the middle.
    cut = inside(points((-1, 3), (3, -1), (7, 3), (3, 7)), 6, 6).tolist()
    start = cut.index([0, 2])
    assert cut[start:] + cut[:start] == [[0, 2], [2, 0], [4, 0], [6, 2], [6, 4], [4, 6], [2, 6], [0, 4]]


def test_a_corner_on_the_edge_is_kept_once():
    assert inside(points((0, 0), (4, 4), (-4, 4)), 9, 5).tolist() == [[0, 0], [4, 4], [0, 4]]
