import numpy as np
import pytest

from glyphmill.page import PageText
from tests.pages import extent, ignored, lines, page
from tests.support import border, cropped, ink, ink_box, one, overlap


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Quiz 42", {}),
        ("Quiz 42", {"shear_x": 0.3, "letter_spacing": 0.2}),
        ("غرفة ٢٥", {"font": "notonaskharabic"}),
        ("Quiz", {"direction": "vertical"}),
    ],
)
def test_a_text_on_a_page_is_the_word_that_is_drawn_alone(text, options):
    on_a_page = page([PageText(text, 150, 150, 60, anchor=0.5)], size=(300, 300), text=text, **options)
    alone = one(text, size=300, width=400, em_size=60, **options)
    sizes = [np.diff(np.reshape(ink_box(ink(own)), (2, 2)), axis=0) for own in (on_a_page, alone)]
    assert abs(sizes[0] - sizes[1]).max() <= 1 and overlap(cropped(ink(on_a_page)), cropped(ink(alone))) > 0.8


@pytest.mark.parametrize(("text", "font"), [("HUH", "notosans.ttf"), ("H", "notosans.ttf"), ("שלום", "notosanshebrew")])
def test_the_anchor_goes_by_left_and_right_in_any_script(text, font):
    edges = [
        ink_box(ink(page([PageText(text, 160, 80, 40, anchor=anchor)], text=text, font=font))) for anchor in (0, 0.5, 1)
    ]
    assert 160 <= edges[0][0] <= 165 and abs(edges[1][0] + edges[1][2] - 320) <= 3 and 155 <= edges[2][2] <= 160
    assert {own[3] for own in edges} == {80}


def test_vertical_text_runs_down_the_middle_of_its_column():
    sample = page([PageText("日本語", 100, 20, 30)], text="日本語", font=None, direction="vertical")
    left, top, right, bottom = ink_box(ink(sample))
    assert abs(left + right - 200) <= 3 and 20 <= top < 26 and 104 < bottom <= 110
    assert np.allclose(np.array(sample.boxes["lines"][0]["baseline"])[:, 0], 100, atol=0.5)


def test_an_angle_turns_a_text_counter_clockwise_about_its_place():
    (line,) = page([PageText("HHHH", 100, 140, 30, angle=90)]).boxes["lines"]
    (x, y), (end_x, end_y) = line["baseline"][0], line["baseline"][-1]
    assert x == end_x == 100 and 135 < y <= 140 and end_y < 60


def test_a_text_is_narrowed_to_its_room_and_then_made_lower():
    whole, narrow, tiny, speck = (page([PageText("HHHHHHHH", 20, 80, 40, room=room)]) for room in (300, 180, 60, 15))
    boxes = [ink_box(ink(own), 0.3) for own in (whole, narrow, tiny)]
    assert boxes[0][2] > 240 and 194 < boxes[1][2] <= 200 and 76 < boxes[2][2] <= 80
    assert boxes[0][1] == boxes[1][1] < boxes[2][1] - 10
    assert not ignored(tiny) and ignored(speck) == ["HHHHHHHH"]
    least, less = (page([PageText("HHHHHHHH", 20, 80, 40, room=room)]) for room in (1, 0.05))
    assert ignored(less) == ["HHHHHHHH"] and less.mask.tobytes() == least.mask.tobytes()


@pytest.mark.parametrize(("x", "y", "em"), [(300, 80, 22), (-50, 0, 22), (20, 170, 22), (20, 80, 200)])
def test_a_text_that_would_leave_the_sheet_is_drawn_whole(x, y, em):
    sample, inside = page([PageText("Jiggly box", x, y, em)]), page([PageText("Jiggly box", 20, 80, 50)])
    assert not border(sample.mask).any() and overlap(cropped(ink(sample)), cropped(ink(inside))) > 0.6


def test_effects_on_the_ink_get_their_room_at_the_edge():
    sample = page([PageText("Jiggly", 0, 0, 40)], morph_dilation="25,2")
    assert not border(sample.mask).any() and ink(sample).sum() > 2 * ink(page([PageText("Jiggly", 0, 0, 40)])).sum()


def test_a_text_takes_its_own_cells_and_inherits_the_rest():
    texts = lines(["HHH"] * 4, y=30, em=20)
    for at, cells in enumerate([{}, {"letter_spacing": None}, {"letter_spacing": 1}, {"font_weight": 900}]):
        texts[at] = texts[at]._replace(cells=cells)
    sample = page(texts, letter_spacing=0.5, font_weight=400)
    spaced, plain, wide, _ = (extent(line)[2] for line in sample.boxes["lines"])
    assert spaced - plain == pytest.approx(20, abs=1.1) and wide - plain == pytest.approx(40, abs=1.1)
    assert ink(sample)[105:].sum() > 1.5 * ink(sample)[:35].sum()


def test_each_text_has_noise_of_its_own_unless_it_names_a_seed():
    def twins(**fields):
        mask = ink(page([PageText("wobble", 20, y, 30, **fields) for y in (50, 130)], pre_elastic=0.05))
        return abs(mask[:80] - mask[80:]).max() < 0.05

    assert twins(cells={"noise_seed": 5}) and not twins()
