"""Polygons and cluster masks stay right under every geometric transform."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from glyphmill import Synthesizer
from glyphmill.drawing.boxes import cluster_mask, find_boxes
from glyphmill.drawing.sample import boxes_of
from tests.support import ink, one, tree

TEXTS = ["Hi - l", "Typography fjord", "غرفة 25 USB", "स्थिति ठीक है", "水車は回る。", "two\nlines here"]
WARPS = [
    {},
    {"rotation": (-180, 180), "shear_x": (-0.5, 0.5)},
    {"random_perspective_transform": 0.1, "random_translation_x": True, "margins": 0.1},
    {"arc": (-200, 200)},
    {"wave": 0.25, "rotation": (-20, 20)},
    {"pre_elastic": 0.04, "stretch_ascender": 200},
    {"post_elastic": 6, "morph_dilation": "5,1"},
    {"outline": "255,0,0", "outline_size": 5, "width": 300},
    {"direction": "vertical", "arc": (-40, 40), "size": 300},
    {"rotation": (-30, 30), "random_perspective_transform": 0.06, "arc": (-80, 80), "post_elastic": 5, "margins": 0},
    {"hand_warp": 0.1, "hand_letters": 0.15, "hand_baseline": 0.2, "hand_slant": 0.5, "hand_ascenders": 1.4},
    {"pen_width": (0.1, 0.3), "pen_joins": 1, "pen_nib": 0.5, "pen_drift": 0.1, "hand_warp": 0.06, "rotation": 8},
    {"pen_width": 0.15, "direction": "vertical", "hand_letters": 0.1, "size": 300},
]


def distances(polygon, points):
    """Positive outside."""
    contour = np.array(polygon, np.float32)
    return -np.array([cv2.pointPolygonTest(contour, point, True) for point in np.asarray(points, float).tolist()])


def nearest(side, points):
    """How near the points come to a straight side."""
    start, step = side[0], side[1] - side[0]
    along = np.clip((points - start) @ step / max(step @ step, 1e-12), 0, 1)
    return np.linalg.norm(points - start - along[:, None] * step, axis=1).min()


def centres(where):
    return np.argwhere(where)[:, ::-1] + 0.5


@pytest.mark.parametrize("warp", WARPS, ids=lambda warp: "-".join(warp))
def test_polygons_hold_their_ink_and_touch_it_on_every_side(warp):
    for sample in Synthesizer(text=TEXTS, count=6, random_seed=1, **{"size": 64, "margins": 0.03} | warp):
        width, height = sample.image.size
        mask, ids, clusters = ink(sample), sample.cluster_mask, sample.boxes["clusters"]
        inked = centres(mask > 0)
        assert np.array_equal(ids > 0, mask > 0)
        assert "".join(box["text"] for box in clusters) == "".join(sample.row["text"].split())
        for kind, boxes in sample.boxes.items():
            for box in boxes:
                numbers = [n for n, own in enumerate(clusters, 1) if box["start"] <= own["start"] < box["end"]]
                where, polygon = np.isin(ids, numbers), np.array(box["polygon"])
                outside = distances(polygon, centres(where)) > 1
                assert mask[where][outside].sum() <= 0.01 * mask[where].sum(), (kind, box["text"])
                assert (polygon >= 0).all() and (polygon <= (width, height)).all()
                assert cv2.contourArea(polygon.astype(np.float32), oriented=True) > 0
                if len(polygon) == 4:
                    sides = zip(polygon, np.roll(polygon, -1, axis=0), strict=True)
                    assert max(nearest(side, inked) for side in sides) < 1.5


@pytest.mark.parametrize("warp", [{"post_elastic": 8}, {"morph_dilation": "5,1"}, {}])
def test_each_cluster_owns_the_ink_that_a_gap_sets_apart(warp):
    """Connected blots of widely spaced letters say, with no help from the layout, whose ink is whose."""
    spaced = {"text": "HEMPSZ", "font": "notosans.ttf", "size": 80, "letter_spacing": 0.2, "random_seed": 0}
    for sample in Synthesizer(**spaced, arc=(-60, 60), random_perspective_transform=0.05, **warp):
        count, blots, _, middles = cv2.connectedComponentsWithStats((ink(sample) > 0.3).astype(np.uint8))
        assert count == 7
        for number, blot in enumerate(1 + np.argsort(middles[1:, 0]), 1):
            assert set(sample.cluster_mask[blots == blot]) == {number}
            assert distances(sample.boxes["clusters"][number - 1]["polygon"], centres(blots == blot)).max() < 1


def test_polygons_turn_with_the_text_and_the_baseline_runs_under_it():
    sample = one("HHHH", rotation=130, size=200)
    (line,) = sample.boxes["lines"]
    top_left, top_right, bottom_right, bottom_left = np.array(line["polygon"])
    x, y = top_right - top_left
    assert np.degrees(np.arctan2(-y, x)) == pytest.approx(130, abs=0.2)
    assert np.array(line["baseline"]) == pytest.approx(np.array([bottom_left, bottom_right]), abs=1.5)
    assert cv2.contourArea(np.float32(line["polygon"])) < 1.06 * np.prod(
        cv2.minAreaRect(centres(ink(sample) > 0.1).astype(np.float32))[1]
    )


def test_three_hundred_clusters_have_three_hundred_ids(run):
    dataset = run(f"--text {'abcdefghij' * 30} --font notosans -c 1 --output_cluster_mask --post_elastic 4 -om")
    (ids,), (mask,) = dataset.pixels("cluster_mask_name"), dataset.pixels("mask_name")
    assert ids.shape == mask.shape and list(np.unique(ids)) == list(range(301))
    assert (np.diff([np.nonzero(ids == number)[1].mean() for number in range(1, 301)]) > 0).all()


def test_the_boxes_file_matches_python_changes_no_pixel_and_is_resumed(run):
    flags = "--text 'a \"b\"' سلام --count 700 -s 16 -rsd 0 --rotation -9 9 --pre_elastic 0.02"
    dataset = run(f"{flags} --output_boxes -p 2", name="set")
    assert dataset.image_bytes() == run(flags).image_bytes()
    path = dataset.folder / "label/boxes.jsonl"
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    assert [line.pop("image_name") for line in lines] == dataset.column("image_name")
    options = {"size": 16, "rotation": (-9, 9), "pre_elastic": 0.02, "count": 700, "random_seed": 0}
    assert lines[601] == Synthesizer(text=['a "b"', "سلام"], **options)[601].boxes
    whole = tree(dataset.folder)
    path.write_bytes(path.read_bytes()[:-20_000])
    assert run.status(f"{flags} --output_boxes --output_subdir set --resume") == 0 and tree(dataset.folder) == whole


def test_preview_draws_the_boxes(run):
    from PIL import Image

    assert run.status("preview --text 'ab cd' --output_boxes -c 2") == 0
    assert (np.asarray(Image.open("out/preview.png")) == (255, 40, 40)).all(axis=2).sum() > 500


def test_a_batch_has_the_boxes_that_each_image_has_alone(monkeypatch):
    monkeypatch.setattr("glyphmill.drawing.boxes._BATCH_PIXELS", 20_000)
    samples = [
        sample
        for warp in (WARPS[1], WARPS[6], WARPS[8], {"markup": True, "text": "a <u>bc</u> <b>d</b>"})
        for sample in Synthesizer(**{"text": TEXTS, "count": 3, "random_seed": 2, "size": 40} | warp)
    ]
    assert boxes_of(samples) == [sample.boxes for sample in samples]
    assert boxes_of(samples, ["words"]) == [
        {level: own if level == "words" else [] for level, own in sample.boxes.items()} for sample in samples
    ]
    assert not any(boxes_of(samples[:1], ["spans"])[0].values())


def test_a_bent_band_holds_the_middle_of_a_long_stroke():
    for sample in Synthesizer(text=["E", "TL", "一二"], count=9, size=128, arc=(-200, 200), random_seed=1):
        assert distances(sample.boxes["lines"][0]["polygon"], centres(ink(sample) > 0.2)).max() < 0.5


def test_texts_in_their_own_rectangles_have_boxes_and_numbers_in_the_whole_image():
    samples = [one(text, size=24, markup=True, margins=0.1) for text in ("<u>ab</u> c", "de")]
    corners = (30, 5), (2, 40)
    texts = [
        sample._find_truth().texts[0]._replace(corner=corner, image_size=(200, 70))
        for sample, corner in zip(samples, corners, strict=True)
    ]
    expected, count = np.zeros((70, 200), int), 0
    for sample, (x, y), boxes in zip(samples, corners, find_boxes(texts), strict=True):
        for level, own in sample.boxes.items():
            moved = np.add([box["polygon"] for box in own], (x, y))
            assert np.array([box["polygon"] for box in boxes[level]]) == pytest.approx(moved, abs=0.011)
        own = sample.cluster_mask
        expected[y : y + 24, x : x + own.shape[1]] = np.where(own, own + count, 0)
        count += len(boxes["clusters"])
    assert count == 5 and np.array_equal(cluster_mask(texts, 200, 70), expected)


def test_a_cluster_of_too_many_points_for_one_call_is_filled_in_parts(monkeypatch):
    expected = one("aq̈b", size=48).boxes
    monkeypatch.setattr("glyphmill.freetype_text_generator.MOST_POINTS", 20)
    for box, same in zip(one("aq̈b", size=48).boxes["clusters"], expected["clusters"], strict=True):
        assert np.array(box["polygon"]) == pytest.approx(np.array(same["polygon"]), abs=0.1)


def test_only_the_levels_asked_for_are_stored_and_the_others_can_still_be_exported(run):
    def stored(dataset):
        return json.loads((dataset.folder / "label/boxes.jsonl").read_text().splitlines()[0])

    flags = "--text 'ab cd' --count 2 -rsd 0 --output_boxes"
    whole, lines = run(flags, name="whole"), run(f"{flags} --box_levels lines", name="lines")
    assert stored(lines) == stored(whole) | {"image_name": "lines_0.png", "clusters": [], "words": []}
    assert run.status(f"verify {lines.folder} --redraw") == 0
    assert run.status(f"export {lines.folder} --to coco --boxes words --output_dir exported") == 0
    (annotations,) = Path("exported").rglob("*train*.json")
    assert len(json.loads(annotations.read_text())["annotations"]) == 4
    assert "differ in --box_levels" in run.refused(f"merge {whole.folder} {lines.folder} --output_subdir both")
    assert run("--text a -c 1 --box_levels lines") and "does nothing without --output_boxes" in run.err
