"""Pages for detectors: what is to be ignored, pages with no text, and the lines of YOLO and ICDAR."""

import json
import re

import cv2
import numpy as np
import pytest
import yaml
from PIL import Image
from pycocotools.coco import COCO

from tests.exporting.support import boxes_in, exported, paddle_lines, write
from tests.support import Dataset


def icdar_boxes(path):
    """By the rules of the competition's script."""
    for line in path.read_text("utf-8").splitlines():
        *corners, text = line.split(",", 8)
        quoted = re.fullmatch(r'\s*"(.*)"\s*', text)
        yield (
            np.array(corners, np.int32).reshape(4, 2),
            quoted[1].replace("\\\\", "\\").replace('\\"', '"') if quoted else text,
        )


def yolo_boxes(folder):
    names = yaml.safe_load((folder / "data.yaml").read_text())["names"]
    size = Image.open(folder / "images/train/000000000.png").size
    lines = map(str.split, (folder / "labels/train/000000000.txt").read_text().splitlines())
    return [(names[int(number)], np.array(shares, float).reshape(4, 2) * size) for number, *shares in lines]


def test_a_hidden_word_is_marked_as_each_format_marks_it(hidden):
    words = hidden.rows[0]["text"].replace("Blue", "###").split()
    ((_, paddle),) = paddle_lines(exported(hidden, "paddleocr-det", "paddle", boxes="words"))
    assert [box["transcription"] for box in json.loads(paddle)] == words
    assert [text for _, text in icdar_boxes(exported(hidden, "icdar", "icdar") / "train/gt/gt_img_1.txt")] == words
    (mmocr,) = json.loads((exported(hidden, "mmocr-det", "mmocr") / "textdet_train.json").read_text())["data_list"]
    coco = COCO(exported(hidden, "coco") / "instances_train.json").anns.values()
    marks = [word == "###" for word in words]
    assert [box["ignore"] for box in mmocr["instances"]] == [box["iscrowd"] for box in coco] == marks


@pytest.mark.parametrize(
    ("name", "path"), [("yolo", "images/train"), ("doctr-det", "train/images"), ("donut", "train")]
)
def test_where_it_cannot_be_marked_it_is_painted_out(hidden, name, path):
    folder, (stored,), words = exported(hidden, name), hidden.pixels(), boxes_in(hidden)[0]["words"]
    pixels = np.asarray(Image.open(folder / path / "000000000.png"))
    for word in words:
        (left, top), _, (right, bottom), _ = np.array(word["polygon"], int)
        was, now = stored[top:bottom, left:right], pixels[top:bottom, left:right]
        assert was.min() < 128 and (now.min() == 255 if word["text"] == "Blue" else np.array_equal(was, now))
    if name == "yolo":
        assert len(yolo_boxes(folder)) == len(words) - 1
    elif name == "doctr-det":
        assert (
            len(json.loads((folder / "train/labels.json").read_text())["000000000.png"]["polygons"]) == len(words) - 1
        )


def test_a_page_with_no_text_is_a_negative(run, blank):
    assert yolo_boxes(exported(blank, "yolo", "yolo")) == []
    assert (exported(blank, "icdar", "icdar") / "train/gt/gt_img_1.txt").read_text() == ""
    coco = COCO(exported(blank, "coco", "coco") / "instances_train.json")
    assert (len(coco.imgs), len(coco.anns)) == (1, 0)
    (mmocr,) = json.loads((exported(blank, "mmocr-det", "mmocr") / "textdet_train.json").read_text())["data_list"]
    ((_, paddle),) = paddle_lines(exported(blank, "paddleocr-det"))
    assert (mmocr["instances"], [box["transcription"] for box in json.loads(paddle)]) == ([], ["###"])
    assert "docTR's reader needs one" in run.refused(f"export {blank.folder} --to doctr-det --output_dir out/doctr")


@pytest.mark.parametrize("level", ["lines", "words"])
def test_four_corners_hold_the_ink_of_a_curled_page(curled, level):
    (mask,) = curled.pixels("mask_name")
    icdar = [own for own, _ in icdar_boxes(exported(curled, "icdar", "icdar", boxes=level) / "train/gt/gt_img_1.txt")]
    for found in (icdar, [own - 0.5 for _, own in yolo_boxes(exported(curled, "yolo", boxes=level))]):
        inside = np.zeros_like(mask)
        for corners in found:
            cv2.fillPoly(inside, [np.int32(corners * 16)], 1, shift=4)
        assert len(found) == len(boxes_in(curled)[0][level])
        assert mask[inside > 0].sum() > 0.99 * mask.sum() and inside.mean() < 0.2


def test_icdar_keeps_commas_and_quotes_and_goes_clockwise_round_a_mirrored_text():
    texts = ["a,b", '"q"', '"a\\"b"', '"', "1,2,3"]
    folder = exported(Dataset(write("out", text=texts, scale_x=-1)), "icdar")
    found = [box for path in sorted(folder.glob("train/gt/*")) for box in icdar_boxes(path)]
    assert [text for _, text in found] == texts and all(cv2.contourArea(own, oriented=True) > 0 for own, _ in found)


def test_yolo_has_a_class_for_each_kind_of_block(run, hidden):
    found = yolo_boxes(exported(hidden, "yolo", boxes="blocks"))
    assert [name for name, _ in found] == ["table", "heading", "line", *["cell"] * 6, "line"]
    assert found[1][1] == pytest.approx(np.array(boxes_in(hidden)[0]["lines"][0]["polygon"]), abs=0.01)
    assert "goes with --to yolo" in run.refused(f"export {hidden.folder} --to coco --boxes blocks --output_dir out/to")


def test_yolo_names_each_part():
    dataset = Dataset(write("out", text=list("abc")))
    for name, options, wanted in (("one", {}, "train train"), ("all", {"split": (1, 1, 1)}, "train validation test")):
        data = yaml.safe_load((exported(dataset, "yolo", name, **options) / "data.yaml").read_text())
        assert data.pop("names") == {0: "text"}
        assert data == {
            key: f"images/{own}" for key, own in zip(("train", "val", "test"), wanted.split(), strict=False)
        }
