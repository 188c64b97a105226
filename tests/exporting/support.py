"""Datasets with awkward labels, and each recogniser's format read by the rules of its reader."""

import json
import warnings
from pathlib import Path

import pandas
from PIL import Image

import glyphmill
from glyphmill.page import page_of
from tests.support import Dataset

AWKWARD = [
    *("NA", "null", "None", "nan", "true", "007", "1e3", "2024-01-05", "=1+1", "a,b", ",", '"q"', "it's", "a\\b"),
    *("x y", "- z", "ab\ncd", "###", "*", "a/b", "..", "CON", "[1]", "A", "a", "Việt", "ปู่", "שָׁלוֹם", "غرفة 25 USB"),
    *("<script>alert(1)</script>", "</script><img src=x onerror=alert(1)>", "<!--", "$data"),
]
TRICKY = [
    *AWKWARD,
    "no",
    "a: b",
    "---",
    "a\n---\nb",
    "~",
    "# x",
    "a|b",
    "`a`",
    "![x](y)",
    "'",
    "&amp;",
    "*a*",
]  # for YAML


def write(folder, name="set", **options):
    options = {"random_seed": 0, "nb_processes": 1} | options
    if "text" in options:
        options.setdefault("count", len(options["text"]))
    return glyphmill.Synthesizer(**options).write(output_dir=str(folder), output_subdir=name)


def left_out(folder):
    path = Path(folder, "left_out.jsonl")
    return [json.loads(line)["text"] for line in path.read_text().splitlines()] if path.exists() else []


def pixels(file):
    image = Image.open(file)
    return image.size, image.convert("RGB").tobytes()


def paddle_lines(folder, name="train.txt"):
    with open(folder / name, "rb") as file:
        cells = [line.decode().strip("\n").split("\t") for line in file]
    return [(folder / own[0], own[1]) for own in cells]


def easyocr_table(file):
    return pandas.read_csv(file, sep="^([^,]+),", engine="python", usecols=["filename", "words"], keep_default_na=False)


def easyocr_lines(folder):
    table = easyocr_table(folder / "train/labels.csv")
    return [(folder / "train" / name, label) for name, label in zip(table.filename, table.words, strict=True)]


def doctr_lines(folder):
    labels = json.loads((folder / "train/labels.json").read_text("ascii"))
    return [(folder / "train/images" / name, label) for name, label in labels.items()]


def mmocr_lines(folder):
    items = json.loads((folder / "textrecog_train.json").read_text("ascii"))["data_list"]
    return [(folder / item["img_path"], item["instances"][0]["text"]) for item in items]


def tesstrain_lines(folder):
    images = sorted(folder.glob("train/*.png"))
    return [(image, image.with_suffix(".gt.txt").read_text("utf-8").strip()) for image in images]


READERS = {
    "paddleocr": paddle_lines,
    "easyocr": easyocr_lines,
    "doctr": doctr_lines,
    "mmocr": mmocr_lines,
    "tesstrain": tesstrain_lines,
}


SHOP = """
[page]
width = 22
em_size = 20
margin = 1.5
gap = 0.5
blocks = [
    { kind = "heading", field = "shop.name" },
    { field = "date", text = "Date: {date}" },
    { kind = "table", each = "items", rules = "grid", columns = [
        { heading = "Item", field = "name" }, { heading = "Price", field = "price", width = "30%" },
    ] },
    { kind = "line", field = "note", max_lines = 3 },
]
"""
SALE = {
    "shop": {"name": "<b>Tom & Co</b>"},
    "date": '"1,2"',
    "items": [{"name": "Blue ink", "price": "4.50"}, {"name": "Paper", "price": "12.00"}],
    "note": "keep this slip until the goods have all been counted twice",
}
HIDING = """
import numpy as np
from glyphmill.stages import Sheet
def transform(sheet: Sheet, *, hidden_x: float = 0, hidden_y: float = 0) -> Sheet:
    sheet.hidden.append(np.array([[0, 0], [12, 0], [12, -12], [0, -12]]) + [hidden_x, hidden_y])
    return sheet
"""


def write_pages(folder, template=SHOP, records=(SALE,), **options):
    (folder / "page.toml").write_text(template, "utf-8")
    if records:
        (folder / "records.jsonl").write_text("\n".join(map(json.dumps, records)), "utf-8")
        options["records"] = str(folder / "records.jsonl")
    options = {"count": len(records) or 1, "output_boxes": True, "font": "notosans.ttf"} | options
    return Dataset(write(folder, template=str(folder / "page.toml"), **options))


def write_hidden(folder):
    """The sale, where the first letter of Blue is marked as hidden."""
    (blue,) = (own for own in page_of(write_pages(folder, name="plain").rows[0]).texts if own.text == "Blue ink")
    (folder / "hiding.py").write_text(HIDING)
    return write_pages(folder, plugin=str(folder / "hiding.py"), hidden_x=blue.x, hidden_y=blue.y)


def boxes_in(dataset):
    return list(map(json.loads, (dataset.folder / "label/boxes.jsonl").read_text().splitlines()))


def exported(dataset, to, name="to", **options):
    with warnings.catch_warnings(action="ignore"):
        return glyphmill.export_dataset(dataset.folder, to=to, output_dir=name, nb_processes=1, **options).folder
