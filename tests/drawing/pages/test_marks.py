import math

import cv2
import numpy as np
import pytest
from PIL import Image

from glyphmill.errors import GlyphmillError
from glyphmill.page import Block, Mark
from glyphmill.values import Colour
from tests.pages import lines, page, page_row, recipe
from tests.support import grey, ink_box


def darkness(*marks, angle=0):
    return 1 - grey(page([], [Block("rule", (100, 40, 200, 120), angle=angle, marks=marks)]).image) / 255


@pytest.mark.parametrize(
    ("mark", "area", "pieces"),
    [
        (Mark("line", (10, 20, 110, 20), 2), 200, 1),
        (Mark("line", (10, 20, 70, 100), 3), 300, 1),
        (Mark("line", (10, 20, 110, 20), 2, dashes=(6, 4)), 120, 10),
        (Mark("line", (10, 20, 110, 20), 1, copies=5, step=(0, 10)), 500, 5),
        (Mark("box", (10, 20, 110, 70)), 5000, 1),
        (Mark("box", (10, 20, 110, 70), 2, dashes=(22, 8)), 440, 10),
        (Mark("box", (10, 20, 110, 70), 2), 102 * 52 - 98 * 48, 1),
        (Mark("ellipse", (10, 20, 110, 70)), math.pi * 50 * 25, 1),
        (Mark("ellipse", (10, 20, 110, 120), 4), math.pi * 100 * 4, 1),
        (Mark("polygon", (10, 20, 10, 80, 90, 20)), 2400, 1),
        (Mark("bars", (10, 20, 110, 60), pattern="10110 00001"), 1600, 2),
        (Mark("box", (300, 150, 400, 300)), 200, 1),
        (Mark("box", (400, 0, 500, 9), colour=Colour(0, 0, 0)), 0, 0),
    ],
)
def test_a_mark_has_the_area_of_its_shape(mark, area, pieces):
    dark = darkness(mark)
    assert dark.sum() == pytest.approx(area, rel=0.015)
    assert cv2.connectedComponents((dark > 0.4).view(np.uint8))[0] - 1 == pieces


def test_marks_that_overlap_leave_no_holes():
    both_ways = Mark("polygon", (10, 10, 60, 10, 60, 60, 10, 60)), Mark("polygon", (10, 10, 10, 60, 60, 60, 60, 10))
    assert darkness(*both_ways, Mark("line", (60, 30, 10, 30), 6), Mark("box", (20, 20, 40, 40), 4)).sum() == 2500


def test_a_block_turns_its_marks_about_its_centre():
    assert ink_box(darkness(Mark("box", (150, 75, 200, 85)), angle=90)) == (145, 30, 155, 80)


def test_a_mark_is_in_the_ink_of_the_page_or_dyes_its_paper_and_is_no_text():
    marks = Mark("box", (0, 130, 50, 160)), Mark("box", (100, 130, 150, 160), colour=Colour(255, 128, 0))
    options = {"stroke_fill": "0,0,120", "background": "200,200,200"}
    sample, plain = page(blocks=[Block("box", (0, 0, 9, 9), marks=marks)], **options), page(**options)
    assert sample.pixels[140, [20, 120, 200]].tolist() == [[0, 0, 120], [200, 100, 0], [200, 200, 200]]
    assert sample.mask == plain.mask and sample.boxes["words"] == plain.boxes["words"]


@pytest.fixture
def with_a_photo(tmp_path):
    photo = np.random.default_rng(0).integers(150, 256, (160, 320, 3), np.uint8)
    photo[:80, 160:] = 255, 0, 0
    Image.fromarray(photo).save(tmp_path / "form.png")
    samples = recipe(random_seed=7)
    (name,) = samples.source.generator.photos.names_in(str(tmp_path))
    return lambda texts, points, angle=0, **fields: samples.render(
        page_row(
            samples,
            texts,
            [Block("picture", points, angle=angle, marks=(Mark("picture", points, photo=name, **fields),))],
        )
    ), photo


def test_a_picture_as_large_as_the_sheet_is_left_as_it_is_around_the_texts(with_a_photo):
    drawn, photo = with_a_photo
    sample = drawn(lines()[:1] + lines(cells={"stroke_fill": "0,0,255"})[1:], (0, 0, 320, 160))
    mask = np.asarray(sample.mask)
    assert np.array_equal(sample.pixels[mask == 0], photo[mask == 0])
    assert {tuple(own) for own in sample.pixels[mask == 255].tolist()} == {(0, 0, 0), (0, 0, 255)}


def test_a_picture_is_cropped_and_turned(with_a_photo):
    drawn, _ = with_a_photo
    red = drawn([], (100, 50, 200, 90), 90, crop=(0.5, 0, 1, 1)).pixels[..., 1] < 60
    assert ink_box(red) == (130, 20, 150, 120)


@pytest.mark.parametrize(
    ("mark", "said"),
    [
        (Mark("line", (0, 0, 40_000, 0), 1, dashes=(0.25, 0.25), copies=20_000), "too many corners"),
        (Mark("polygon", (0, 0, 9, 9) * 500, copies=20_000), "too many corners"),
        (Mark("picture", (0, 0, 4000, 4000), photo="a", copies=130), "the rectangles of its marks"),
        (Mark("picture", (0, 0, 9, 9), photo="lost.jpg"), "lost.jpg is not one of"),
    ],
)
def test_marks_that_cannot_be_drawn_are_refused(mark, said):
    with pytest.raises(GlyphmillError, match=said):
        page([], [Block("rule", (0, 0, 9, 9), marks=(mark,))], (4000, 4000) if mark.copies == 130 else (99, 99))
