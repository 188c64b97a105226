"""Each format, read back by its reader where the suite has it, and otherwise by that reader's rules."""

import io
import json
import random
import re
from pathlib import Path

import cv2
import lmdb
import numpy as np
import pyarrow.parquet
import pytest
import webdataset
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from glyphmill.exporting.recognisers import type_in_pandas
from glyphmill.exporting.shapes import four_corners
from glyphmill.pixels import painting
from tests.exporting.support import AWKWARD, READERS, easyocr_table, left_out, paddle_lines, pixels, write
from tests.support import Dataset, tree

# Worked out by hand: from the left of the image, and in Hebrew the points before their letter.
REVERSED = {"שָׁלוֹם": "שָׁלוֹם"[::-1], "غرفة 25 USB": "USB 25 " + "غرفة"[::-1]}
PAGES = ["one two\nthree", "four five six", "###"]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return Dataset(write(tmp_path_factory.mktemp("awkward"), text=AWKWARD, output_mask=True))


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    options = {"size": 96, "margins": 0.1, "arc": (20, 90), "output_mask": True, "output_boxes": True}
    return Dataset(write(tmp_path_factory.mktemp("pages"), text=PAGES, **options))


def export(run, dataset, flags, name="to"):
    before = tree(dataset.folder)
    assert run.status(f"export {dataset.folder} --output_dir {name} --to {flags}") == 0, run.err
    assert tree(dataset.folder) == before
    return Path(name)


def stored_pixels(dataset):
    return {row["text"]: pixels(dataset.folder / "data" / row["image_name"]) for row in dataset.rows}


@pytest.mark.parametrize(
    ("name", "refused", "reordered"),
    [
        ("paddleocr", ["ab\ncd"], REVERSED),
        ("easyocr", ["ab\ncd"], REVERSED | {"שָׁלוֹם": "םוֹלשָׁ"}),
        ("doctr", ["ab\ncd"], {}),
        ("mmocr", ["ab\ncd"], {}),
        ("tesstrain", ["ab\ncd"], {}),
    ],
)
def test_a_recogniser_gets_each_label_exactly_or_not_at_all(run, awkward, name, refused, reordered):
    folder = export(run, awkward, f"{name} --cut none")
    kept = {reordered.get(text, text): image for text, image in stored_pixels(awkward).items() if text not in refused}
    assert [(label, pixels(image)) for image, label in READERS[name](folder)] == list(kept.items())
    assert left_out(folder) == refused and "several lines (1)" in run.err
    assert all(re.fullmatch(r"[a-z0-9_./]+", path) for path in tree(folder))


def test_dictionaries_hold_each_character_once(run, awkward):
    characters = sorted(set("".join(AWKWARD)) - {"\n"})
    paddle, mmocr = export(run, awkward, "paddleocr", "paddle"), export(run, awkward, "mmocr")
    assert (mmocr / "dict.txt").read_text("utf-8").split("\n") == [*characters, ""]
    assert (paddle / "dict.txt").read_text("utf-8").split("\n") == [*characters[1:], ""]
    assert (paddle / "arabic_dict.txt").read_bytes() == (paddle / "dict.txt").read_bytes()
    assert json.loads((paddle / "export.json").read_text())["longest_label"] == max(map(len, AWKWARD))


def test_the_order_is_the_trainers_whichever_the_dataset_has(run):
    text = "שָׁלוֹם 12"
    whole_letters = "12 " + "םוֹלשָׁ"
    dataset = Dataset(write("out", text=[text], label_order="visual"))
    wanted = {
        "paddleocr": "12 " + text[:-3][::-1],
        "paddleocr --label_order visual": "12 " + text[:-3][::-1],
        "paddleocr --label_order logical": text,
        "doctr": whole_letters,
        "doctr --label_order logical": text,
        "tesstrain": text,
    }
    for number, (flags, label) in enumerate(wanted.items()):
        folder = export(run, dataset, flags, f"to{number}")
        assert READERS[flags.split()[0]](folder)[0][1] == label
    width, height = Image.open(folder / "train/000000000.png").size
    box = f"0 0 {width} {height} 0"
    assert (folder / "train/000000000.box").read_text("utf-8") == f"WordStr {box} #{wanted['paddleocr']}\n\t {box}\n"


def test_easyocr_gets_brackets_as_they_look(run):
    dataset = run("--text 'אב (ג)' '(a) ב' -c 2")
    assert [label for _, label in READERS["easyocr"](export(run, dataset, "easyocr"))] == ["(ג) " + "בא", "(a) ב"]
    assert paddle_lines(export(run, dataset, "paddleocr", "paddle"))[0][1] == "אב (ג)"[::-1]


def test_a_wrapped_text_is_no_line(run):
    dataset = run("--text 'a b' 'the mill turns by day' -c 2 --wrap 5 --size 96")
    folder = export(run, dataset, "paddleocr --cut none")
    assert [label for _, label in paddle_lines(folder)] == ["a b"]
    assert left_out(folder) == ["the mill turns by day"]


def test_what_only_another_program_can_put_in_a_label_is_reported(run):
    dataset = run("--text first second third fourth fifth sixth -c 6")
    labels, odd = dataset.folder / "label/raw_labels.csv", ["a\tb", "é" * 512, "e\u0301", "x ", " y"]
    table = labels.read_text()
    for text, label in zip(dataset.column("text"), odd, strict=False):
        table = table.replace(f"\t{text}\t", f'\t"{label}"\t')
    labels.write_text(table, "utf-8")
    for name in ("manifest.json", "checksums.txt"):  # OmniPrint writes neither.
        next(dataset.folder.rglob(name)).unlink()
    assert left_out(export(run, dataset, "paddleocr")) == ["a\tb"]
    assert left_out(export(run, dataset, "easyocr", "easy")) == ["x "]
    assert left_out(export(run, dataset, "tesstrain", "other")) == odd


def test_easyocr_is_refused_labels_that_it_would_read_as_numbers(run):
    dataset = run("--text 007 1e3 -c 2")
    assert "looks like a number" in run.refused(f"export {dataset.folder} --to easyocr --output_dir out/new/to")
    assert not Path("out/new").exists()


def test_what_pandas_takes_for_a_number():
    chooser = random.Random(0)
    pieces = [*"0011..+-eE _,٣", "inf", "Infinity", "nan", "true", "False", "tRue", "0x"]
    for label in {"".join(chooser.choices(pieces, k=chooser.randint(1, 4))).rstrip() or "7" for _ in range(300)}:
        read = easyocr_table(io.StringIO(f"filename,words\n0.png,{label}\n")).words[0]
        assert isinstance(read, str) == (type_in_pandas(label) == "text"), label


@pytest.mark.parametrize("flags", ["-e gif -im P", "-e tiff -im F", "-im RGBA", "-im 1", "-e jpg -im CMYK", "-e jpg"])
def test_any_image_becomes_one_that_opencv_reads(run, flags):
    dataset = run(f"--text ab -c 1 --background 200,220,90 {flags}")
    ((path, _),) = READERS["tesstrain"](export(run, dataset, "tesstrain"))
    assert cv2.imread(str(path))[..., ::-1].tobytes() == stored_pixels(dataset)["ab"][1]


def packed_samples(name, folder):
    if name == "lmdb":
        with lmdb.open(str(folder), readonly=True, lock=False) as environment, environment.begin() as store:
            keys = range(1, 1 + int(store.get(b"num-samples")))
            found = [[store.get(b"%s-%09d" % (kind, n)) for kind in (b"label", b"image", b"mask")] for n in keys]
        return [(label.decode(), image, mask) for label, image, mask in found]
    if name == "parquet":
        rows = pyarrow.parquet.read_table(folder).to_pylist()
        return [(row["text"], row["image"]["bytes"], row["mask"]["bytes"]) for row in rows]
    samples = webdataset.WebDataset(list(map(str, sorted(folder.iterdir()))), shardshuffle=False)
    return [(sample["txt"].decode(), sample["png"], sample["mask.png"]) for sample in samples]


@pytest.mark.parametrize("name", ["lmdb", "parquet", "webdataset"])
def test_packed_formats_hold_every_label(run, awkward, name):
    folder = export(run, awkward, f"{name} --split 2,1,0")
    files = [[(awkward.folder / "data" / r[c]).read_bytes() for c in ("image_name", "mask_name")] for r in awkward.rows]
    train, validation = (packed_samples(name, folder / part) for part in ("train", "validation"))
    assert (len(train), len(validation)) == (22, 11)
    assert sorted(train + validation) == sorted((text, *own) for text, own in zip(AWKWARD, files, strict=True))


def test_packed_rows_follow_the_order_asked_for_and_keep_their_boxes(run):
    dataset = run("--text 'אב 12' -c 1 --output_boxes")
    (row,) = pyarrow.parquet.read_table(export(run, dataset, "parquet --label_order visual") / "train").to_pylist()
    assert (row["text"], row["logical_text"]) == ("12 " + "אב"[::-1], "אב 12")
    assert [word["text"] for word in json.loads(row["boxes"])["words"]] == ["אב", "12"]


def detections(name, folder):
    """For each image, its path and polygons."""
    if name == "paddleocr-det":
        return [(path, [box["points"] for box in json.loads(boxes)]) for path, boxes in paddle_lines(folder)]
    if name == "doctr-det":
        labels = json.loads((folder / "train/labels.json").read_text())
        assert all(np.shape(entry["polygons"])[1:] == (4, 2) for entry in labels.values())
        return [(folder / "train/images" / path, entry["polygons"]) for path, entry in labels.items()]
    if name == "mmocr-det":
        items = json.loads((folder / "textdet_train.json").read_text())["data_list"]
        return [(folder / item["img_path"], [box["polygon"] for box in item["instances"]]) for item in items]
    coco = COCO(folder / "instances_train.json")
    polygons = {number: [box["segmentation"][0] for box in boxes] for number, boxes in coco.imgToAnns.items()}
    return [(folder / "train" / image["file_name"], polygons[number]) for number, image in coco.imgs.items()]


@pytest.mark.parametrize(
    ("flags", "counts"),
    [
        ("paddleocr-det", [2, 1, 1]),
        ("doctr-det", [3, 3, 1]),
        ("mmocr-det", [3, 3, 1]),
        ("coco --boxes clusters", [11, 11, 3]),
    ],
)
def test_a_detectors_polygons_hold_the_ink(run, pages, flags, counts):
    found = detections(flags.split()[0], export(run, pages, flags))
    assert ("takes the text ### for a region to ignore" in run.err) == (flags == "paddleocr-det")
    assert [len(polygons) for _, polygons in found] == counts
    assert [pixels(path) for path, _ in found] == list(stored_pixels(pages).values())
    for (_, polygons), mask in zip(found, pages.pixels("mask_name"), strict=True):
        inside = np.zeros_like(mask)
        for polygon in polygons:
            cv2.fillPoly(inside, [((np.reshape(polygon, (-1, 2)) - 0.5) * 16).astype(np.int32)], 1, shift=4)
        assert mask[inside > 0].sum() > 0.99 * mask.sum() and inside.mean() < 0.9


def test_coco_scores_perfectly_against_itself(run, pages):
    truth = COCO(export(run, pages, "coco") / "instances_train.json")
    assert [box["text"] for box in truth.anns.values()] == " ".join(PAGES).split()
    for box in truth.anns.values():
        left, top, width, height = cv2.boundingRect(truth.annToMask(box))
        assert box["bbox"] == pytest.approx([left, top, width, height], abs=3)
        assert box["area"] == pytest.approx(truth.annToMask(box).sum(), rel=0.05)
    scores = COCOeval(truth, truth.loadRes([box | {"score": 1} for box in truth.anns.values()]), "bbox")
    scores.evaluate(), scores.accumulate(), scores.summarize()
    assert scores.stats[0] == pytest.approx(1)


def test_four_corners_go_clockwise_from_the_texts_start():
    bent = np.array([[0, 1], [50, 0], [100, 1], [100, 20], [50, 19], [0, 20]])
    for angle in np.radians(range(0, 360, 25)):
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        wanted = np.array([[0, 0], [100, 0], [100, 20], [0, 20]]) @ turn
        assert four_corners((bent @ turn).tolist()) == pytest.approx(wanted, abs=0.02)


@pytest.mark.parametrize("flags", ["", "-e jpg", "-e gif -im P"])
def test_boxes_that_were_not_stored_are_drawn_again(run, flags):
    recipe = f"--preset scene --text 'one two' three -c 6 -rsd 3 {flags}"
    stored, plain = run(f"{recipe} --output_boxes"), run(recipe)
    wanted = (export(run, stored, "coco", "stored") / "instances_train.json").read_text()
    assert (export(run, plain, "coco -p 1") / "instances_train.json").read_text() == wanted


def test_an_edited_row_gives_its_image_no_wrong_boxes(run):
    dataset = run("--text one two --font firacode.ttf -c 2 --width 96")
    labels = dataset.folder / "label/raw_labels.csv"
    labels.write_text(labels.read_text().replace("\tone\t", "\tore\t"))
    assert "render" in run.refused(f"export {dataset.folder} --to coco --output_dir out/coco")


def test_an_image_that_is_drawn_otherwise_today_gets_no_wrong_boxes(run, monkeypatch):
    dataset = run("--text one two -c 2 --stroke_fill 200,0,0")
    mixes = painting._every_mix
    monkeypatch.setattr(painting, "_every_mix", lambda *colours: mixes(*colours) // 2)
    assert "--output_boxes" in run.refused(f"export {dataset.folder} --to coco --output_dir out/coco -p 1")


def test_image_folder_keeps_classes_apart_on_any_file_system(run, awkward):
    folder = export(run, awkward, "imagefolder")
    classes = json.loads((folder / "classes.json").read_text())
    assert list(classes) == sorted(path.name for path in (folder / "train").iterdir())
    found = {classes[path.parent.name]: pixels(path) for path in folder.glob("train/*/*")}
    assert found == {text: image for text, image in stored_pixels(awkward).items() if text != "ab\ncd"}


def test_image_folder_numbers_shared_classes_alike_in_every_part(run):
    dataset = run("--dict ascii_digits -c 2 --equal_char")
    folder = export(run, dataset, "imagefolder --split 17,3,0")
    assert "empty class folders. Give torchvision's ImageFolder allow_empty=True" in run.err
    assert len(list(folder.glob("train/*"))) == len(list(folder.glob("validation/*"))) == 10
    folder = export(run, dataset, "imagefolder --split_by class", "apart")
    assert [len(list(folder.glob(f"{part}/*"))) for part in ("train", "validation", "test")] == [8, 1, 1]


def test_automl_and_autodl_are_omniprints(run):
    dataset = run("--text d c 5 c -c 4 --size 8 -esl --rotation -30 30")
    files = {name: data.decode() for name, data in tree(export(run, dataset, "automl", "my_set")).items()}
    assert np.loadtxt("my_set/my_set.data").tolist() == [image.ravel().tolist() for image in dataset.pixels()]
    assert files["my_set.solution"] == "0 0 1\n0 1 0\n1 0 0\n0 1 0"
    assert files["my_set_label.name"] == "53\n99\n100"
    assert files["my_set_feat.name"].split("\n") == [f"value_{number}" for number in range(192)]
    assert files["my_set_feat.type"] == "\n".join(["Numerical"] * 192)
    assert files["my_set_public.info"].replace("\n", ";") == (
        "usage='My Set';name='my_set';task='multiclass.classification';target_type='Binary';metric='auc_metric';"
        "target_num=3;label_num=3;feat_type='Numerical';feat_num=192;is_sparse=0;time_budget=500"
    )
    folder = export(run, dataset, "automl -ir -l rotation --split 1,1,0", "turn")
    solutions = [(folder / f"turn_{part}.solution").read_text().split("\n") for part in ("train", "valid")]
    assert sorted(solutions[0] + solutions[1]) == sorted(dataset.column("rotation"))
    assert "task='regression'" in (folder / "turn_public.info").read_text()

    files = tree(export(run, dataset, "autodl"))
    assert files["label.name"] == b"53\n99\n100"
    lines = [line.split(",") for line in files["labels.csv"].decode().splitlines()]
    assert lines[0] == ["FileName", "Labels"]
    assert [(files[name], label) for name, label in lines[1:]] == list(zip(dataset.image_bytes(), "2101", strict=True))


def test_words_are_classes_by_their_text(run, awkward):
    names = (export(run, awkward, "autodl") / "label.name").read_text("utf-8")
    assert names.split("\n") == sorted(set(AWKWARD) - {"ab\ncd"})
