"""Datasets with awkward labels, and each recogniser's format read by the rules of its reader."""

import json
from pathlib import Path

import pandas
from PIL import Image

import glyphmill

AWKWARD = [
    *("NA", "null", "None", "nan", "true", "007", "1e3", "2024-01-05", "=1+1", "a,b", ",", '"q"', "it's", "a\\b"),
    *("x y", "- z", "ab\ncd", "###", "*", "a/b", "..", "CON", "[1]", "A", "a", "Việt", "ปู่", "שָׁלוֹם", "غرفة 25 USB"),
    *("<script>alert(1)</script>", "</script><img src=x onerror=alert(1)>", "<!--", "$data"),
]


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
