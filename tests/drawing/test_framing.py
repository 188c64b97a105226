"""Boxes and triangles in frames, with answers worked by hand. Images are 100 pixels high, and y runs down in them."""

import cv2
import numpy as np
import pytest

from glyphmill.drawing.attempts import Unfit
from glyphmill.drawing.framing import place
from glyphmill.outline import join
from glyphmill.stages import Frame, Reach, Record
from tests.test_outline import glyph

TENTHS = (0.1,) * 4
TRAPEZIUM = (0.25, 0, 0.75, 0, 0, 1, 1, 1)


def box(left, low, right, high, **fields):
    return glyph([(left, low), (left, high), (right, high), (right, low)], **fields)


SQUARE, WIDE = box(0, 0, 1, 1), box(1, -0.5, 3, 0.5)


def placed(outline, reach=Reach(), record=None, **frame):  # noqa: B008
    record = Record() if record is None else record
    return place([outline], [Frame(**{"height": 100} | frame)], [reach], [record], least_ems=[8])[0]


def points(found):
    return found.batch.outline(found.at).points


def extent(found):
    """Left, top, right and bottom."""
    return pytest.approx([*points(found).min(axis=0), *points(found).max(axis=0)], abs=1e-3)


def test_text_fills_the_height_and_is_turned_y_down():
    # The triangle is 3 em high and 6 wide, so an em is 100 / 3 pixels and the image 200 wide.
    found = placed(glyph([(1, 1), (1, 4), (7, 1)]), font_size=50)
    assert (found.width, found.height, found.em, found.scale) == pytest.approx((200, 100, 100 / 3, 2 / 3))
    assert points(found) == pytest.approx(np.array([(0, 100), (0, 0), (200, 100)]))


def test_a_width_is_rounded_up_and_the_text_centred_in_it():
    # 1.125 em are 112.5 pixels, which leaves a quarter of a pixel on either side of 113.
    assert extent(placed(box(0, 0, 1.125, 1))) == [0.25, 0, 112.75, 100]


def test_a_small_mark_is_centred_in_a_quarter_of_an_em():
    # An em is 400 pixels, so an eighth by a sixteenth of one is 50 by 25.
    assert extent(placed(box(0, 0, 0.125, 0.0625))) == [25, 37.5, 75, 62.5]


def test_margins_are_shares_of_the_whole_image():
    # 100 - 10 - 30 leaves 60 for an em. The text's 120 are 1 - 0.2 - 0.05 of the width, which is then 160.
    found = placed(WIDE, margins=(0.1, 0.2, 0.3, 0.05))
    assert found.width == 160 and extent(found) == [32, 10, 152, 70]


def test_padding_is_a_share_of_the_height_on_every_side():
    found = placed(WIDE, padding=(0.1, 0.2, 0.3, 0.05))
    assert found.width == 20 + 120 + 5 and extent(found) == [20, 10, 140, 70]


def test_margins_are_shares_of_the_width_with_its_padding():
    # The text's 100 and 20 + 30 of padding are three quarters of the width.
    found = placed(SQUARE, margins=(0, 0.25, 0, 0), padding=(0, 0.2, 0, 0.3))
    assert found.width == 200 and extent(found) == [70, 0, 170, 100]


@pytest.mark.parametrize("kind", ["margins", "padding"])
def test_any_margin_keeps_the_outermost_pixels_empty(kind):
    # Half a pixel is asked for, and 1.06 are taken. Above alone, that makes an em 98.94, in a width of 99.
    assert extent(placed(SQUARE, **{kind: (0.005, 0, 0, 0)})) == [0.03, 1.06, 98.97, 100]
    assert extent(placed(SQUARE, **{kind: (0.005,) * 4})) == [1.06, 1.06, 98.94, 98.94]


@pytest.mark.parametrize(("anchor", "left"), [(0, 30), (0.5, 110), (1, 190)])
def test_short_text_in_a_fixed_width_sits_at_its_anchor(anchor, left):
    # The text is 80 wide, and has 240 between margins of 30.
    assert extent(placed(SQUARE, width=300, margins=TENTHS, anchor=anchor)) == [left, 10, left + 80, 90]


def test_long_text_in_a_fixed_width_is_made_smaller():
    # 2 em in 120 - 12 - 8 pixels are 50 high, and stand midway between 10 and 100.
    found = placed(WIDE, width=120, margins=(0.1, 0.1, 0, 0), padding=(0, 0, 0, 0.08))
    assert extent(found) == [12, 30, 112, 80]


@pytest.mark.parametrize(
    ("x", "y", "left", "top"), [(0, 1, 1.06, 18.94), (1, None, 118.94, 10), (0.25, 0, 30.53, 1.06)]
)
def test_moved_text_may_use_its_margins_but_for_the_outermost_pixels(x, y, left, top):
    # Text of 80 in 200 can start from 1.06 to 118.94, and a quarter of the way is 1.06 + 117.88 / 4.
    found = placed(SQUARE, width=200, margins=TENTHS, translation_x=x, translation_y=y)
    assert extent(found) == [left, top, left + 80, top + 80]


def test_a_reach_in_final_pixels_is_left_free():
    found = placed(WIDE, Reach(final=5))
    assert found.width == 190 and extent(found) == [5, 5, 185, 95]
    # A wider margin holds the reach of its own side.
    assert extent(placed(SQUARE, Reach(final=5), margins=(0.2, 0, 0, 0))) == [5, 20, 80, 95]
    assert extent(placed(SQUARE, Reach(final=5), margins=(0, 0, 0.2, 0))) == [5, 5, 80, 80]


@pytest.mark.parametrize(
    ("margins", "top", "bottom"),
    [((0, 0, 0, 0), 10, 90), ((0.28, 0, 0, 0), 28, 92), ((0, 0, 0.28, 0), 8, 72), ((0.2, 0, 0.3, 0), 20, 70)],
)
def test_a_reach_on_the_canvas_grows_with_the_text_and_may_lie_in_a_margin(margins, top, bottom):
    # 24 canvas pixels and one more are an eighth of an em of 200. With no margin 1.25 em fill the 100 pixels, and
    # with one of 28, 1.125 em fill the other 72.
    found = placed(SQUARE, Reach(canvas=24), font_size=200, margins=margins)
    em = bottom - top
    assert found.width == np.ceil(1.25 * em)
    assert extent(found) == [(found.width - em) / 2, top, (found.width + em) / 2, bottom]


def test_the_size_that_the_points_leave_out_counts_in_canvas_pixels():
    assert placed(box(0, 0, 1, 1, zoom=2), font_size=200).scale == 100 / 400


@pytest.mark.parametrize(
    ("reach", "left"), [(Reach(0, 0, 8, 3), 10), (Reach(5, 2, 8, 3), 15), (Reach(0, 0, 0, 40), 25)]
)
def test_moved_text_leaves_two_sigmas_for_blur_as_far_as_the_margins_allow(reach, left):
    # An em is 50 pixels and 100 on the canvas, so 8 there are 4 here. Sigmas of 4 and 3 make one of 5.
    # A reach comes on top of that: 2, and half of 5 + 1.
    found = placed(SQUARE, reach, width=100, font_size=100, margins=(0.25,) * 4, translation_x=0)
    assert extent(found) == [left, 25, left + 50, 75]


def test_line_room_is_what_missing_ascenders_and_descenders_would_take():
    # Small letters are 0.5 em high, so a line goes from -0.45 to 1. Half that room makes it -0.225 to 0.75.
    word = box(0, 0, 1, 0.5)
    assert extent(placed(word, height=195, line_room=0.5)) == [0, 50, 200, 150]
    assert extent(placed(box(0, -0.5, 1, 1.5), line_room=1)) == [0, 0, 50, 100]
    assert extent(placed(word._replace(vertical=True), line_room=1)) == [0, 0, 200, 100]


def test_the_centre_of_mass_goes_to_the_middle_as_far_as_there_is_room():
    # An em is 20 pixels. A triangle's mass lies a third of the way along its legs, however many points they have:
    # here 20 right of its left side and 20 above its base. The mean of the four points is 15 and 22.5.
    triangle = glyph([(0, 0), (0, 1.5), (0, 3), (3, 0)])
    frame = {"width": 100, "margins": (0.2,) * 4, "by_mass": True}
    assert extent(placed(triangle, **frame)) == [30, 10, 90, 70]
    assert extent(placed(triangle._replace(traced=True), **frame)) == [35, 12.5, 95, 72.5]
    assert extent(placed(triangle, **frame | {"margins": TENTHS})) == [18.94, 1.06, 98.94, 81.06]
    opposite = triangle.moved(-triangle.points)
    assert extent(placed(opposite, **frame | {"margins": TENTHS})) == [1.06, 18.94, 81.06, 98.94]


def test_each_contour_weighs_by_its_area():
    # Areas of 4 and 1 have their middles at 2, 2 and 4.5, 1.5, so the mass is at 2.5, 1.9. An em is 10 pixels.
    both = glyph(box(1, 1, 3, 3).points, box(4, 1, 5, 2).points)
    assert extent(placed(both, width=100, margins=(0.4, 0) * 2, by_mass=True)) == [35, 39, 75, 59]


def test_the_row_measures_the_place_in_canvas_pixels():
    # The image of 160 by 100 has its text at 32, 10, and an em of 60 pixels is 200 on the canvas.
    placed(WIDE, record=(record := Record()), font_size=200, margins=(0.1, 0.2, 0.3, 0.05))
    assert record == {
        "offset_horizontal": 107,
        "offset_vertical": 33,
        "original_image_width_resolution": 533,
        "original_image_height_resolution": 333,
        "image_width_resolution": 160,
    }


@pytest.mark.parametrize("corners", [TRAPEZIUM, (0.1, 0.2, 0.8, 0.1, 0.3, 0.7, 0.9, 0.95)])
def test_perspective_takes_the_corners_where_it_says(corners):
    bottom_left, top_left, top_right, bottom_right = points(placed(WIDE, corners=corners))
    assert [*top_left, *top_right, *bottom_left, *bottom_right] == pytest.approx(np.multiply(corners, (200, 100) * 4))


def test_perspective_takes_the_middle_to_where_the_diagonals_cross():
    # They divide each other as the parallel sides do, 1 to 2.
    found = placed(glyph([(0, 0), (0.5, 0.5), (0, 1), (1, 1), (1, 0)]), corners=TRAPEZIUM)
    assert points(found)[1] == pytest.approx([50, 100 / 3])


@pytest.mark.parametrize(
    ("corners", "margins", "expected"),
    [
        ((0.5, -0.25, 1.5, -0.25, 0.5, 0.75, 1.5, 0.75), TENTHS, [18.94, 1.06, 98.94, 81.06]),  # only shifted
        ((-0.5, 0, 1.5, 0, -0.5, 1, 1.5, 1), (0, 0, 0, 0), [0, 25, 100, 75]),  # twice too wide, so halved
        ((0, 0, 1, 0, 0, 4, 1, 4), (0, 0, 0, 0), [37.5, 0, 62.5, 100]),  # four times too high
        # 160 by 80 are shrunk to the 97.88 between the outermost pixels, and so to 48.94 the other way.
        ((-1, 0, 1, 0, -1, 1, 1, 1), TENTHS, [1.06, 25.53, 98.94, 74.47]),
        ((0, -1, 1, -1, 0, 1, 1, 1), TENTHS, [25.53, 1.06, 74.47, 98.94]),
        ((-1, 0, 0, 0, -1, 2, 0, 2), (0, 0, 0, 0), [0, 0, 50, 100]),  # halved, and shifted to the near side
        ((0, -1, 2, -1, 0, 0, 2, 0), (0, 0, 0, 0), [0, 0, 100, 50]),
    ],
)
def test_text_that_perspective_pushes_out_is_brought_back(corners, margins, expected):
    assert extent(placed(SQUARE, corners=corners, margins=margins)) == expected


def test_the_matrix_and_the_rows_coefficients_hold_the_whole_perspective():
    corners = (-0.2, 0.1, 1.3, -0.2, 0.1, 0.9, 0.9, 1.4)
    found = placed(WIDE, record=(record := Record()), font_size=200, corners=corners)
    assert cv2.perspectiveTransform(WIDE.points[None], found.matrix)[0] == pytest.approx(points(found))
    # On the canvas, which is twice as large, they lead back to the corners that the text filled.
    back = np.reshape([*record["perspective_params"], 1], (3, 3))
    before = cv2.perspectiveTransform(2 * points(found)[None], back)[0]
    assert before == pytest.approx(np.array([(0, 200), (0, 0), (400, 0), (400, 200)]), abs=1e-6)


def test_another_outline_is_centred_at_the_same_size():
    expected = np.zeros((100, 200))
    expected[25:75, 50:150] = 255
    assert np.array_equal(placed(WIDE).with_other(box(7, 7, 8, 7.5)), expected)


@pytest.mark.parametrize(("rings", "least"), [(0, 8), (1, 8), (2, 8 * 2**0.75), (16, 20)])
def test_words_need_more_pixels_the_more_strokes_they_have(rings, least):
    # Each ring has a Latin letter's perimeter of 4 em. However many there are, 2.5 times 8 pixels are enough.
    letter = glyph(*[SQUARE.points] * rings) if rings else box(0, 0, 0.1, 1)
    word = join([letter, letter], [(0, 0), (2, 0)])
    assert placed(word, height=least + 0.01).em > least
    assert f"too small to read, at {least - 0.1:.1f} pixels an em" in placed(word, height=least - 0.1).reason


def test_a_glyph_alone_needs_two_pixels_an_em():
    assert placed(SQUARE, height=2).em == 2 and "at 1.9 pixels" in placed(SQUARE, height=1.9).reason


@pytest.mark.parametrize("padding", [0.25, 0.45])
def test_a_frame_with_no_room_is_unfit(padding):
    found = placed(SQUARE, Reach(final_blur=99), margins=(0.25, 0) * 2, padding=(padding, 0) * 2, corners=TRAPEZIUM)
    assert "at 0.0 pixels" in found.reason


def test_an_image_past_the_limits_is_unfit():
    assert placed(box(0, 0, 650, 1)).width == 65_000 and placed(SQUARE, height=8000).width == 8000
    assert "would be 65,100 x 100 pixels" in placed(box(0, 0, 651, 1)).reason
    assert "would be 8,001 x 8,001 pixels" in placed(SQUARE, height=8001).reason


def test_each_outline_of_a_batch_is_placed_as_it_is_alone_to_the_bit():
    random, cases = np.random.default_rng(0), []

    def sometimes(value, otherwise):
        return value if random.random() < 0.5 else otherwise

    for _ in range(150):
        frame = Frame(
            height=int(random.integers(4, 60)),
            width=sometimes(int(random.integers(4, 200)), None),
            margins=sometimes(tuple(random.uniform(0, 0.3, 4).tolist()), (0,) * 4),
            padding=sometimes(tuple(random.uniform(0, 0.3, 4).tolist()), (0,) * 4),
            anchor=random.random(),
            translation_x=sometimes(random.random(), None),
            translation_y=sometimes(random.random(), None),
            line_room=sometimes(random.random(), 0),
            by_mass=sometimes(True, False),
            corners=sometimes(tuple(random.normal(TRAPEZIUM, 0.05).tolist()), None),
        )
        reach = Reach(*(sometimes(random.uniform(0, 3), 0) for _ in range(4)))
        cases.append((glyph(random.uniform(-1, 2, (random.integers(3, 9), 2))), frame, reach, Record()))
    together = place(*zip(*cases, strict=True), [8] * len(cases))
    assert 10 < sum(isinstance(found, Unfit) for found in together) < 75
    for (outline, frame, reach, record), found in zip(cases, together, strict=True):
        (alone,) = place([outline], [frame], [reach], [own := Record()], [8])
        assert own == record
        if isinstance(alone, Unfit):
            assert alone == found
        else:
            assert (alone.width, alone.em, alone.scale) == (found.width, found.em, found.scale)
            assert np.array_equal(points(alone), points(found)) and np.array_equal(alone.matrix, found.matrix)
