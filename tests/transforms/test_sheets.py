"""Scanning and photographing the sheet of a page."""

import cv2
import numpy as np
import pytest

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.outline import as_points
from glyphmill.page import PageText
from glyphmill.randomness import Noise
from glyphmill.stages import Guard, Sheet
from glyphmill.transforms import crumple, curl, desk, folds, punch_holes, skew, tilt
from glyphmill.transforms._sheet_light import seen
from tests.pages import LINES, again, ignored, lines, near, page

AS_ASKED = Guard(False)
FULL = {"texts": lines(LINES * 3, x=24, y=36, em=20), "size": (290, 320)}


def blank(width=400, height=560, em=14):
    return Sheet(width, height, em, (width, height), np.zeros((0, 4)))


def bent(seed, most=1.0):
    """With every map, each at up to this share of its greatest value."""
    random = np.random.default_rng(seed)
    sheet = blank(*random.integers(150, 700, 2).tolist(), random.uniform(8, 30))
    shape, (side, below) = ("gutter", "roll", "corner", "waves")[seed % 4], random.uniform(-60, 60, 2) * most
    crumple.transform(sheet, crumple=most, noise=Noise(seed, "a"))
    folds.transform(sheet, folds=seed % 9, fold_depth=most, noise=Noise(seed, "b"), guard=AS_ASKED)
    curl.transform(sheet, curl=75 * most, curl_shape=shape, noise=Noise(seed, "c"), guard=AS_ASKED)
    tilt.transform(sheet, tilt_side=side, tilt_below=below, tilt_distance=0.8, guard=AS_ASKED)
    return skew.transform(sheet, skew=random.uniform(-180, 180))


def grid(sheet, count=30):
    return np.dstack(np.meshgrid(np.linspace(0, sheet.width, count), np.linspace(0, sheet.height, count))).reshape(
        -1, 2
    )


def finished(sheet):
    pixels = np.full((*sheet.image_size[::-1], 3), 255, np.uint8)
    for finish in sheet.finishes:
        pixels = finish(pixels, sheet)
    return pixels


def mask(sample):
    return np.asarray(sample.mask)


def grey(sample):
    return cv2.cvtColor(sample.pixels, cv2.COLOR_RGB2GRAY).astype(int)


@pytest.mark.parametrize("seed", range(36))
def test_the_strongest_maps_mirror_nothing_keep_the_sheet_in_the_image_and_can_be_undone(seed):
    sheet = bent(seed)
    flat = grid(sheet)
    here, across, down = (sheet.to_image(flat + nudge) for nudge in ((0, 0), (0.1, 0), (0, 0.1)))
    assert np.linalg.det(np.stack([across - here, down - here], axis=1)).min() > 0
    assert (here > -0.5).all() and (here < np.add(sheet.image_size, 0.5)).all()
    assert abs(sheet.to_flat(here) - flat).max() < 0.5


def test_skew_turns_counter_clockwise_and_a_quarter_turn_swaps_the_sides():
    sheet = skew.transform(blank(), skew=90)
    assert sheet.image_size == (560, 400)
    assert sheet.to_image([[400, 0], [0, 0]]) == pytest.approx(np.array([[0, 0], [0, 400]]), abs=1e-6)


@pytest.mark.parametrize(("values", "nearer", "further"), [({"tilt_below": 25}, 2, 0), ({"tilt_side": 25}, 3, 1)])
def test_the_side_that_is_nearer_to_the_camera_is_longer(values, nearer, further):
    ends = tilt.transform(blank(), **values, guard=AS_ASKED).edge(1)
    sides = np.hypot(*(np.roll(ends, -1, axis=0) - ends).T)
    assert sides[nearer] > 1.15 * sides[further]


@pytest.mark.parametrize("seed", range(4))
def test_the_paper_ends_within_a_pixel_of_the_sheets_edge_and_of_its_holes(seed):
    sheet = bent(seed, 0.4)
    sheet.finishes.clear()
    punch_holes.transform(sheet, punch_holes=2, noise=Noise(seed, "d"))
    desk.transform(sheet, desk=1, desk_surface="black", photos=None, noise=Noise(seed, "e"))
    paper = finished(sheet).min(axis=2) > 140
    edges = [
        own.astype(np.float32) for own in (sheet.edge(200), *map(as_points, seen(sheet, sheet.finishes[0].missing)))
    ]
    rim = np.argwhere(cv2.morphologyEx(paper.view(np.uint8), cv2.MORPH_GRADIENT, np.ones((3, 3))))[::5]
    assert len(rim) > 200
    for y, x in rim.tolist():
        edge, *holes = (cv2.pointPolygonTest(own, (x + 0.5, y + 0.5), True) for own in edges)
        inside = min(edge, -max(holes))
        assert inside > -1 if paper[y, x] else inside < 1


@pytest.mark.parametrize(
    "options",
    [
        {"curl": 55, "curl_shape": "gutter", "tilt_below": 25, "skew": 7},
        {"curl": 50, "curl_shape": "waves", "tilt_side": -25, "desk": 1},
        {"folds": 3, "fold_depth": 1, "crumple": 1, "scanner_border": 1},
    ],
)
def test_boxes_hold_the_ink_of_a_bent_sheet(options):
    sample = page(**FULL, **options)
    held = np.any([near(box["polygon"], mask(sample) > 0) for box in sample.boxes["words"]], axis=0)
    assert np.array_equal(held, mask(sample) > 0) and not ignored(sample)


@pytest.mark.parametrize(("name", "options"), [("tilt_side", {"tilt_distance": 0.8}), ("curl", {"curl_shape": "roll"})])
def test_what_would_squeeze_text_is_eased_unless_it_is_drawn_as_asked(name, options):
    options = options | {name: 60 if name == "tilt_side" else 75}
    at_the_edges = [PageText("mill", x, y, 20) for x in (2, 278) for y in (18, 156)]
    sample = page(at_the_edges, **options)
    assert 0 < sample.row[name] < options[name]
    assert np.array_equal(again(sample).pixels, sample.pixels)
    assert page(at_the_edges, **options, as_asked=True).row[name] == options[name]


@pytest.mark.parametrize("options", [{"punch_holes": 6}, {"staples": 4}, {"folds": 4, "fold_depth": 0, "fold_wear": 1}])
def test_words_that_are_hit_are_ignored_and_no_others(options):
    whole = {"texts": lines(["nonsense " * 3 + "name"] * 9, x=2, y=16, em=18), "size": (300, 260)}
    sample, plain = page(**whole, **options), page(**whole)
    changed = abs(grey(sample) - grey(plain)) > 100
    close = cv2.dilate(changed.view(np.uint8), np.ones((7, 7))) > 0
    assert ignored(sample)
    for word in sample.boxes["words"]:
        inside = cv2.fillPoly(np.zeros(changed.shape, np.uint8), [np.int32(word["polygon"])], 1) > 0
        assert (close & inside).any() if word.get("ignore") else np.count_nonzero(changed & inside) < 30


@pytest.mark.parametrize("shape", ["ragged", "teeth", "cut"])
def test_a_torn_edge_stops_short_of_the_text(shape):
    sample, plain = page(**FULL, torn_edge=8, torn_shape=shape), page(**FULL)
    gone = grey(sample) != grey(plain)
    assert gone.sum() > 200 and not mask(plain)[gone].any() and not ignored(sample)


def test_dust_keeps_away_from_the_text():
    sample, plain = page(size=(500, 400), dust=20), page(size=(500, 400))
    specks = grey(sample) != grey(plain)
    assert specks.sum() > 50
    assert cv2.distanceTransform((mask(plain) == 0).view(np.uint8), cv2.DIST_L2, 5)[specks].min() > 0.6 * 22


@pytest.mark.parametrize("seed", range(4))
def test_a_cast_shadow_takes_no_more_light_than_asked(seed):
    assert 0.58 * 255 < grey(page([], size=(500, 400), cast_shadow=0.4, random_seed=seed)).min() < 0.8 * 255


def test_a_scanners_border_lies_beside_the_sheet():
    sample = page(**FULL, scanner_border=2)
    assert np.count_nonzero(grey(sample)[mask(sample) == 0] < 40) > 1000
    assert mask(sample).sum() == mask(page(**FULL)).sum() and not ignored(sample)


def test_a_word_has_no_sheet():
    with pytest.raises(GlyphmillError, match="skew acts on the sheet of a page"):
        Synthesizer(text="mill", skew=3)[0]


def test_fading_leaves_the_desk_and_the_shadows_alone():
    options = {"desk": 2, "desk_surface": "black", "cast_shadow": 0.4}
    sample, plain = page(**FULL, **options, faded=0.6), page(**FULL, **options)
    change = grey(sample) - grey(plain)
    assert change[mask(plain) == 255].min() > 50
    assert not change[cv2.dilate(mask(plain), np.ones((3, 3))) == 0].any()


def test_what_shows_through_is_mirrored_and_lies_as_the_sheet_does():
    texts = lines(["HHHHHHHHHHH"] * 6, x=10, em=16)
    sample, plain = (page(texts, size=(400, 220), skew=8, **own) for own in ({"show_through": 0.25}, {}))
    back, front = grey(plain) - grey(sample) > 15, mask(plain) > 128

    def rows_and_middle(where):
        y, x = np.nonzero(where)
        down = np.rint(y * np.cos(np.radians(8)) + x * np.sin(np.radians(8))).astype(int)
        return np.count_nonzero(np.bincount(down) > 10), x.mean() / where.shape[1]

    (rows, middle), (front_rows, front_middle) = rows_and_middle(back), rows_and_middle(front)
    assert front_middle < 0.3 and middle > 0.7 and rows < 1.35 * front_rows


def test_rules_cover_a_page_and_keep_in_step_with_its_lines():
    sample = page(lines(["minimum"] * 5, em=20), size=(320, 400), ruled_lines=0.5)
    rules = np.flatnonzero(grey(sample)[:, -5] < 230)
    assert rules.min() < 32 and rules.max() > 368
    assert max(abs(rules - foot).min() for foot in 40 + 32 * np.arange(5)) <= 4


def test_stains_on_a_page_go_by_its_text_and_not_by_its_size():
    def count(side):
        stained = grey(page(lines(["mill"], em=9), size=(side, side), paper_stains=0.4)) < 245
        return cv2.connectedComponents(stained.view(np.uint8))[0]

    assert count(1200) > 3 * count(300)


@pytest.mark.parametrize("flag", ["neighbours", "next_lines"])
def test_a_page_shows_no_parts_of_other_words_which_would_have_no_box(flag):
    texts = lines(["minimum"] * 4, x=40, y=60, em=20)
    sample, plain = (page(texts, size=(200, 200), **own) for own in ({flag: 1}, {}))
    assert np.array_equal(sample.pixels, plain.pixels) and sample.row[flag] is None
