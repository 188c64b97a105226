"""Lines and words that are cut from pages and paragraphs."""

import csv
import json
from collections import defaultdict

import cv2
import numpy as np
import pyarrow.parquet
import pytest
from PIL import Image

from glyphmill import Synthesizer, read_labels
from glyphmill.dataset.sources.replay import Replay
from glyphmill.exporting.straightening import Strip
from tests.exporting.support import READERS, SALE, boxes_in, exported, left_out, paddle_lines, write, write_pages
from tests.support import Dataset, tree


def cuts(folder, part="train"):
    with (folder / part / "label/raw_labels.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [(row, np.asarray(Image.open(folder / part / "data" / row["image_name"]).convert("L"))) for row in rows]


def ink(pixels):
    """In its own box, at one size."""
    dark = Image.fromarray(255 - pixels)
    return np.asarray(dark.crop(dark.point(lambda level: level > 127).getbbox()).resize((96, 8), Image.Resampling.BOX))


def likeness(one, other):
    return np.corrcoef(ink(one).ravel(), ink(other).ravel())[0, 1]


@pytest.mark.parametrize("name", READERS)
def test_every_recogniser_gets_the_lines_of_a_page_that_can_be_read(hidden, name):
    folder = exported(hidden, name)
    wanted = [text for text in hidden.rows[0]["text"].split("\n") if text != "Blue ink"]
    assert [label for _, label in READERS[name](folder)] == wanted and left_out(folder) == ["Blue ink"]


def test_packed_formats_cut_when_they_are_asked_to(hidden):
    assert pyarrow.parquet.read_table(exported(hidden, "parquet", "whole") / "train").num_rows == 1
    rows = pyarrow.parquet.read_table(exported(hidden, "parquet", cut="words") / "train").to_pylist()
    page = hidden.rows[0]["text"]
    assert [row["text"] for row in rows] == [word for word in page.split() if word != "Blue"]
    assert all(page[int(row["source_start"]) : int(row["source_end"])] == row["text"] for row in rows)
    assert [(row["block"], row["field"]) for row in rows if row["text"] == "4.50"] == [("cell", "items.price")]


@pytest.mark.parametrize("level", ["lines", "words"])
def test_cuts_of_a_curled_page_hold_all_their_ink_and_are_level(curled, level):
    found = cuts(exported(curled, "folder", cut=level))
    assert [row["text"] for row, _ in found] == [box["text"] for box in boxes_in(curled)[0][level]]
    for row, pixels in found:
        paper = np.median(pixels)
        rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        assert row["block"] == "cell" or rim.min() > 0.6 * paper, row["text"]  # A cell may show its rules.
        assert len(pixels) < 40, row["text"]  # two ems


def test_no_ink_lies_outside_the_strip_of_its_line():
    warps = {"arc": (-120, 120), "rotation": (-180, 180), "shear_x": (-0.5, 0.5), "random_perspective_transform": 0.2}
    text, options = "Just a big fjord\ni\n- -", {"size": 160, "margins": 0, "count": 12, "random_seed": 0}
    for sample in Synthesizer(text=text, **options, **warps):
        for line in sample.boxes["lines"]:
            own = [
                at for at, box in enumerate(sample.boxes["clusters"], 1) if line["start"] <= box["start"] < line["end"]
            ]
            strip = Strip(line["baseline"], line["polygon"])
            edge, points = (
                strip.edge(strip.whole),
                np.argwhere(np.isin(sample.cluster_mask, own) & (sample.mask_pixels > 31)),
            )
            assert min(cv2.pointPolygonTest(edge, (x + 0.5, y + 0.5), True) for y, x in points.tolist()) > -1


@pytest.mark.parametrize(
    "options",
    [{"rotation": 140}, {"arc": 80}, {"rotation": 20, "margins": 0}, {"scale_x": -1}, {"direction": "vertical"}],
)
def test_a_cut_looks_as_its_text_does_when_it_is_drawn_alone(options):
    texts, alike = ["Hamburg fjord", "quick Zebras"], {"font": "notosans.ttf"}
    alone = [np.asarray(Image.fromarray(own).convert("L")) for own in Dataset(write("a", text=texts, **alike)).pixels()]
    paragraph = Dataset(
        write("b", text=["\n".join(texts)], size=256, leading=2, **{"margins": 0.1, **alike, **options})
    )
    found = cuts(exported(paragraph, "folder"))
    assert [row["text"] for row, _ in found] == texts
    assert all(likeness(pixels, own) > 0.85 for (_, pixels), own in zip(found, alone, strict=True))
    assert likeness(found[0][1], alone[1]) < 0.6


def test_single_lines_stay_whole_and_only_the_others_are_drawn_again(monkeypatch):
    dataset, drawn, samples = Dataset(write("out", text=["one", "two\nthree", "four"], size=64)), [], Replay.samples
    monkeypatch.setattr(Replay, "samples", lambda self, block: drawn.extend(block) or samples(self, block))
    found = paddle_lines(exported(dataset, "paddleocr"))
    assert [label for _, label in found] == ["one", "two", "three", "four"] and len(drawn) == 1
    assert [found[at][0].read_bytes() for at in (0, 3)] == dataset.image_bytes()[::2]
    assert [row["text"] for row in read_labels(exported(dataset, "folder", "again"))] == ["one", "two", "three", "four"]


def test_a_word_that_is_broken_has_the_hyphen_that_is_drawn():
    dataset = Dataset(write("out", text=["extra\u00adordinary long\u200bwords"], wrap=4, size=160))
    assert [label for _, label in paddle_lines(exported(dataset, "paddleocr"))] == [
        "extra-",
        "ordinary",
        "long",
        "words",
    ]


def test_a_line_goes_the_way_of_its_paragraph():
    dataset = Dataset(write("out", text=["אבגדהוזח USB גד"], wrap=4.5, size=96, font="frankruhllibre.ttf"))
    assert [label for _, label in paddle_lines(exported(dataset, "paddleocr"))] == ["אבגדהוזח"[::-1], "דג USB"]
    assert [row["text"] for row, _ in cuts(exported(dataset, "folder", "typed"))] == ["אבגדהוזח", "USB גד"]


def test_a_word_whose_parts_stand_apart_is_left_out():
    """Its full stop ends the sentence, and so stands at the far left, beyond the word before it."""
    dataset = Dataset(write("out", text=["אב new car."], size=48, font="frankruhllibre.ttf"))
    folder = exported(dataset, "paddleocr", cut="words")
    assert [label for _, label in paddle_lines(folder)] == ["בא"] and left_out(folder) == ["new", "car."]


def test_a_dataset_in_visual_order_gives_cuts_in_that_order():
    dataset = Dataset(write("out", text=["אב 12\nגד"], size=96, label_order="visual"))
    assert [label for _, label in READERS["doctr"](exported(dataset, "doctr"))] == ["12 " + "בא", "דג"]
    rows = pyarrow.parquet.read_table(exported(dataset, "parquet", "packed", cut="lines") / "train").to_pylist()
    assert [(row["text"], row["logical_text"]) for row in rows] == [("12 " + "בא", "אב 12"), ("דג", "גד")]


@pytest.mark.parametrize("by", ["image", "text"])
def test_the_cuts_of_a_page_are_in_one_part(tmp_path, by):
    dataset = write_pages(tmp_path, records=[SALE | {"date": f"May {day}"} for day in range(1, 5)], em_size=12)
    folder, pages, texts = exported(dataset, "folder", split_by=by, split=(1, 1)), defaultdict(set), defaultdict(set)
    for part in ("train", "validation"):
        for row, _ in cuts(folder, part):
            pages[row["source_image"]].add(part)
            texts[row["text"]].add(part)
    assert [len(parts) for parts in pages.values()] == [1] * 4
    assert max(map(len, texts.values())) == (1 if by == "text" else 2)


def test_the_pages_of_a_record_are_in_one_part_by_default(tmp_path):
    dataset = write_pages(tmp_path, records=[SALE | {"date": f"May {day}"} for day in (1, 2)], em_size=12, count=8)
    folder = exported(dataset, "folder", split=(1, 1))
    dates = [{row["text"] for row, _ in cuts(folder, part) if "May" in row["text"]} for part in ("train", "validation")]
    assert list(map(len, dates)) == [1, 1] and dates[0] != dates[1]


def test_a_page_without_boxes_gives_the_same_cuts(tmp_path):
    stored, plain = (write_pages(tmp_path, name=str(own), output_boxes=own, skew=10) for own in (True, False))
    assert tree(exported(plain, "doctr") / "train") == tree(exported(stored, "doctr", "stored") / "train")


def test_a_page_of_one_word_is_no_line(run, tmp_path):
    dataset = write_pages(tmp_path, '[page]\nwidth = 9\nheight = 9\nblocks = [{ text = "Exit" }]\n', ())
    assert "it is a page (1)" in run.refused(f"export {dataset.folder} --to doctr --cut none --output_dir out/to")
    ((_, pixels),) = cuts(exported(dataset, "folder"))
    assert len(pixels) < 30


def test_a_blank_page_has_no_lines(run, blank):
    assert "it has no text (1)" in run.refused(f"export {blank.folder} --to paddleocr --output_dir out/to")


def test_the_summary_counts_cuts(hidden):
    summary = json.loads((exported(hidden, "mmocr", cut="words") / "export.json").read_text())
    assert (summary["parts"], summary["longest_label"]) == ({"train": len(hidden.rows[0]["text"].split()) - 1}, 7)
