import pickle

import numpy as np
import pytest

from glyphmill.errors import GlyphmillError
from glyphmill.page import PageText
from tests.pages import LINES, again, ignored, lines, page, recipe
from tests.support import ink

HAND = {"pen_width": 0.2, "hand_warp": 0.2}


@pytest.mark.parametrize(
    ("options", "column"),
    [
        ({"blur": 4}, "blur_radius"),
        ({"low_resolution": 0.15}, "low_resolution"),
        ({"sensor_noise": 40, "stroke_fill": "170,170,170"}, "sensor_noise"),
        ({"faded": 0.92}, "faded"),
        ({"thermal": 0.11, "thermal_heat": 1}, "thermal"),
    ],
)
def test_what_would_hide_the_text_is_eased_and_the_row_draws_the_picture_at_once(options, column):
    sample, asked = page(lines(em=14), **options), page(lines(em=14), **options, as_asked=True)
    assert sample.row[column] != asked.row[column] == next(iter(options.values())) and not ignored(sample)
    assert sample.eased and not asked.eased and 0 <= asked.row["legibility"] < 0.8
    stored = again(sample)
    assert not stored.eased and np.array_equal(stored.pixels, sample.pixels) and stored.boxes == sample.boxes


def test_what_is_drawn_as_asked_and_cannot_be_read_is_ignored():
    assert ignored(page(blur=8, as_asked=True), "lines") == LINES


def test_the_smallest_print_sets_the_limit_of_a_blur():
    large, footnote = lines(["Large print", "is most of it"], y=50, em=44), PageText("but for this note", 20, 150, 12)
    limits = [page(texts, blur=4).row["blur_radius"] for texts in (large, [*large, footnote], [footnote])]
    assert limits[0] > 2 * limits[1] and limits[1] == limits[2]


@pytest.mark.parametrize(
    ("options", "cause"), [(HAND, "the hand or the pen"), ({"morph_erosion": "15,2"}, "morph_erosion")]
)
def test_a_text_is_eased_by_itself(options, cause):
    exempt = dict.fromkeys(name for name in page([], **options).row if name.startswith(("hand_", "pen_", "morph_")))
    texts = [*lines(), PageText("plain", 20, 150, 22, cells=exempt)]
    sample, asked = page(texts, **options), page([], **options)
    *eased, plain = sample.row["page_texts"]
    assert cause in sample.eased and any(own.cells for own in eased) and plain.cells == exempt
    assert all(sample.row[name] == asked.row[name] for name in exempt)
    stored = again(sample)
    assert not stored.eased and np.array_equal(stored.pixels, sample.pixels)


def test_paint_of_its_own_stays_near_its_text_and_goes_into_the_mask():
    cells = {"outline": "255,0,0", "outline_color": "255,0,0", "outline_size": 5, "shadow": 0.1}
    plain, ringed = (
        page([*lines(LINES[:1]), PageText("Ring", 200, 130, 30, cells=own)], paper_grain=6, stroke_fill="0,0,90")
        for own in ({}, cells)
    )
    changed = (plain.pixels != ringed.pixels).any(axis=2)
    assert (
        changed[90:155, 185:285].sum() == changed.sum() > 500 and ink(ringed)[100:].sum() > 2 * ink(plain)[100:].sum()
    )
    assert {(255, 0, 0), (0, 0, 90)} <= {tuple(own) for own in ringed.pixels[100:].reshape(-1, 3).tolist()}


def test_a_page_without_text_is_drawn_and_gets_its_effects():
    options = {"low_resolution": 0.6, "typewriter": 0.5, "skew": 3, "output_boxes": True}
    sample = page([], size=(640, 900), **options)
    assert sample.row["text"] == "" and not ink(sample).any() and not sample.cluster_mask.any() and not sample.eased
    assert [len(own) for own in sample.boxes.values()] == [0, 0, 0, 1]
    assert np.array_equal(again(sample).pixels, sample.pixels)


def test_a_row_says_the_size_of_its_image_and_a_sample_can_be_pickled():
    sample = page(size=(200, 5000), skew=2)
    assert sample.image.size == (sample.row["image_width_resolution"], sample.row["image_height_resolution"])
    copy = pickle.loads(pickle.dumps(again(sample)))
    assert copy.boxes == sample.boxes and copy.mask == sample.mask and copy.image == sample.image


def test_a_soft_hyphen_that_does_not_show_leaves_the_label():
    sample = page([PageText("con\xadtent", 20, 40, 20), PageText("next", 20, 80, 20)])
    assert sample.row["text"] == "content\nnext" and sample.boxes["words"][1]["start"] == 8


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"blur_radius": 1}, "cannot have a cell 'blur_radius'"),
        ({"rotaton": 1}, "Did you mean rotation"),
        ({"rotation": "much"}, "page_texts, rotation: 'much' is not a number"),
        ({"font_file": None}, "cannot empty its font_file"),
        ({"font_file": "../other.ttf"}, "not one of this dataset's fonts"),
    ],
)
def test_a_faulty_cell_of_a_text_is_named(cells, said):
    with pytest.raises(GlyphmillError, match=said):
        page(lines(cells=cells))


def test_an_edited_page_is_held_to_the_rules_for_labels():
    row = page().row

    def edited(old, new, **cells):
        return recipe().render(row | {"page_texts": str(row["page_texts"]).replace(old, new)} | cells)

    with pytest.raises(GlyphmillError, match="Edit page_texts, and empty the text"):
        edited("lazy", "busy")
    with pytest.raises(GlyphmillError, match=r"it lacks U\+6F22"):
        edited("lazy", "漢", text="")
    assert edited("", "", text=row["text"].replace("\n", "\r\n")).row["text"] == row["text"]
    assert edited("lazy", "be\u0301e\u200b", text="").row["text"] == row["text"].replace("lazy", "bée")


def test_a_single_text_has_no_sheet():
    with pytest.raises(GlyphmillError, match="skew acts on the sheet of a page"):
        recipe().render(recipe()[0].row | {"skew": 3})
