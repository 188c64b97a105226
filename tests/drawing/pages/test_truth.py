import cv2
import numpy as np
import pytest

from glyphmill.page import Block, Mark, PageText
from glyphmill.values import Colour
from tests.pages import LINES, extent, ignored, lines, near, page
from tests.support import border, grey, ink, ink_box

BENT = [
    {"curl": 60, "curl_shape": "waves", "tilt_side": 30, "tilt_below": 20, "skew": 7},
    {"curl": 70, "curl_shape": "gutter", "tilt_below": -35, "tilt_distance": 1.2},
    {"curl": 60, "curl_shape": "roll", "skew": -100, "pen_width": 0.12, "hand_warp": 0.1, "thermal": 0.05},
]
HOLE = """
from glyphmill.stages import Sheet
def transform(sheet: Sheet, *, shove: float = 0) -> Sheet:
    sheet.maps.append(lambda points: points + shove)
    sheet.hidden.append([[78, 55], [128, 55], [128, 80], [78, 80]])
    return sheet
"""


@pytest.mark.parametrize("options", BENT)
def test_under_curl_and_perspective_each_word_lies_in_its_polygon(options):
    texts = lines(["Pack my jugs quickly", "at 12.50 or jump", "over lazy dogs"])
    whole = page(texts, **options)
    assert [word["text"] for word in whole.boxes["words"]] == whole.row["text"].split() and not border(whole.mask).any()
    inside = [near(word["polygon"], ink(whole) > 0) for word in whole.boxes["words"]]
    assert ink(whole)[~np.any(inside, axis=0)].max() <= 0.1
    # The words stand apart, so each piece of ink belongs to the word that holds most of it.
    count, pieces = cv2.connectedComponents((ink(whole) > 0.1).view(np.uint8))
    held = np.array([np.bincount(pieces[own], ink(whole)[own], count)[1:] for own in inside])
    owners, all_ink = held.argmax(axis=0), np.bincount(pieces.ravel(), ink(whole).ravel())[1:]
    for at, word in enumerate(whole.boxes["words"]):
        assert held[at, owners == at].sum() >= 0.99 * all_ink[owners == at].sum() > 10 * len(word["text"])
        assert cv2.contourArea(np.float32(word["polygon"])) < 8 * all_ink[owners == at].sum()


def test_the_mask_is_where_the_picture_has_ink_on_a_bent_sheet():
    sample = page(skew=9, tilt_side=25)
    assert np.corrcoef(grey(sample.image).ravel(), ink(sample).ravel())[0, 1] < -0.999


def test_boxes_count_in_the_text_of_the_row_and_name_their_blocks():
    blocks = [Block("table", (10, 10, 300, 150)), Block("cell", (10, 10, 60, 50), 0, "total", 0, 1, 1, 2)]
    styled = PageText("two words", 20, 150, 20, 1, cells={"spans": '[{"start": 4, "end": 9, "styles": "bold"}]'})
    sample = page([*lines(), styled], blocks)
    boxes, text = sample.boxes, sample.row["text"]
    assert [line["text"] for line in boxes["lines"]] == text.split("\n") == [*LINES, "two words"]
    assert [line["block"] for line in boxes["lines"]] == [0, 0, 0, 1] and boxes["spans"][0]["text"] == "words"
    for box in (box for level in ("clusters", "words", "lines", "spans") for box in boxes[level]):
        assert text[box["start"] : box["end"]] == box["text"] and "ignore" not in box
    assert boxes["blocks"] == [
        {"kind": "table", "polygon": [[10, 10], [300, 10], [300, 150], [10, 150]]},
        {"kind": "cell", "polygon": [[10, 10], [60, 10], [60, 50], [10, 50]]}
        | {"parent": 0, "field": "total", "row": 0, "column": 1, "column_span": 2},
    ]


def test_a_block_bends_with_its_marks():
    box = (40, 30, 280, 130)
    sample = page([], [Block("box", box, angle=5, marks=(Mark("box", box),))], curl=60, curl_shape="waves", skew=5)
    (block,), dark = sample.boxes["blocks"], grey(sample.image) < 60
    assert len(block["polygon"]) > 4 and np.allclose(extent(block), ink_box(dark), atol=2)
    assert cv2.contourArea(np.float32(block["polygon"])) == pytest.approx(dark.sum(), rel=0.02)


def test_the_cluster_mask_numbers_the_clusters_of_all_texts():
    sample = page(blocks=[Block("rule", (0, 0, 9, 9), marks=(Mark("line", (0, 150, 320, 150), 3),))], skew=4)
    assert np.array_equal(sample.cluster_mask > 0, ink(sample) > 0)
    for number, cluster in enumerate(sample.boxes["clusters"], 1):
        own = (sample.cluster_mask == number) & (ink(sample) > 0.3)
        assert own.any() and np.array_equal(near(cluster["polygon"], own), own)


def test_what_the_sheet_hides_is_ignored_and_what_it_shoves_out_comes_back(tmp_path):
    (tmp_path / "hole.py").write_text(HOLE)
    for shove in (0, 200):
        sample = page(plugin=str(tmp_path / "hole.py"), shove=shove)
        assert ignored(sample) == ["dozen"] and ignored(sample, "lines") == [LINES[1]]
        assert "".join(ignored(sample, "clusters")) in ("ozen", "dozen")
        assert not border(sample.mask).any() and ink(sample).sum() == pytest.approx(ink(page()).sum(), rel=0.01)


def test_what_a_stamp_covers_is_ignored_and_not_the_stamp():
    stamp = PageText("I", 118, 84, 50, anchor=0.5, cells={"stroke_fill": "200,0,0", "font_weight": 900})
    assert ignored(page([*lines(), stamp])) == ["dozen"]


@pytest.mark.parametrize("colour", [None, Colour(25, 40, 130)])
@pytest.mark.parametrize("options", [{}, {"skew": 9, "tilt_side": 20}])
def test_a_word_that_an_overlaid_stroke_crosses_is_ignored_and_not_one_that_it_passes(colour, options):
    def with_a_tick(*points, overlaid=True):
        marks = (Mark("line", points, 1, colour),)
        return ignored(page(blocks=[Block("scribble", (0, 0, 9, 9), marks=marks, overlaid=overlaid)], **options))

    assert with_a_tick(212, 84, 228, 56) == ["12.50"]
    assert with_a_tick(280, 84, 300, 56) == with_a_tick(212, 84, 228, 56, overlaid=False) == []


def test_texts_that_are_printed_over_each_other_are_ignored():
    assert set(ignored(page([*lines(), PageText("WWWW", 22, 78, 22)]))) == {"five", "dozen", "WWWW"}


@pytest.mark.parametrize("colour", [None, Colour(8, 8, 8)])
def test_a_word_under_a_black_bar_is_ignored_but_not_one_on_a_rule(colour):
    marks = Mark("box", (15, 55, 62, 82), colour=colour), Mark("line", (0, 111, 320, 111), 1.5, colour)
    assert ignored(page(blocks=[Block("rule", (0, 0, 9, 9), marks=marks)])) == ["five"]


def test_white_text_is_read_on_a_dark_box_and_ignored_off_it():
    bar = Block("box", (0, 0, 9, 9), marks=(Mark("box", (0, 10, 320, 50), colour=Colour(20, 20, 90)),))
    assert ignored(page(lines(LINES[:2], cells={"stroke_fill": "white"}), [bar]), "lines") == [LINES[1]]


def test_small_print_is_ignored_and_so_is_what_the_layout_says():
    texts = [PageText("tiny", 9, 20, 5), PageText("small", 9, 50, 9), PageText("aside", 9, 90, 20, ignore=True)]
    assert ignored(page(texts)) == ["tiny", "aside"]


def test_what_black_and_white_loses_in_a_shade_is_ignored():
    shade = [Block("box", (0, 0, 9, 9), marks=(Mark("box", (0, 90, 320, 125), colour=Colour(90, 90, 90)),))]
    assert not ignored(page(blocks=shade)) and ignored(page(blocks=shade, image_mode="1"), "lines") == [LINES[2]]
