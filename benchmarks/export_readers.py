"""Exports with awkward labels, read back by the trainers' own code. It stops at the first that differs.

These readers bring their own OpenCV, so they need an environment of their own, with `glyphmill` on the PATH:

    pip install datasets mmengine paddlex python-bidi python-doctr torchvision

It also needs `tesseract` and `lstmeval`, with eng, ara and heb.
"""

import csv
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterable
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

AWKWARD = [
    *("NA", "null", "None", "nan", "true", "007", "1e3", "2024-01-05", "=1+1", "a,b", '"q"', "it's", "a\\b"),
    *("x y", "ab\ncd", "###", "*", "a/b", "..", "CON", "test", "A", "a", "Việt", "ปู่", "שָׁלוֹם"),
    *("غرفة 25 USB", "<script>"),
]  # fmt: skip
ONE_LINE = [text for text in AWKWARD if "\n" not in text]
RIGHT_TO_LEFT = {
    "heb": ["הטחנה מסתובבת ביום ובלילה", "בשנת 1948 היה (כנראה) חורף קר", "שלום, מה שלומך היום?"],
    "ara": ["تدور الطاحونة في الليل والنهار", "ذهب الولد (الصغير) إلى المدرسة", "في البيت 25 غرفة كبيرة"],
}


def command(*words: Any) -> str:
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def made(name: str, texts: list[str], flags: str = "") -> Path:
    settings = f"--count {len(texts)} --size 48 --padding 0.15 -rsd 0 --output_subdir {name} {flags}"
    command("glyphmill", "--text", *texts, *settings.split())
    return Path("out", name)


def exported(dataset: Path, to: str, flags: str = "") -> Path:
    folder = Path(tempfile.mkdtemp(dir="."))
    command("glyphmill", "export", dataset, "--to", to, "--output_dir", folder, *flags.split())
    return folder


def same(reader: str, found: Iterable[tuple[str, Any]], dataset: Path, texts: list[str]) -> None:
    """Each label with its own image, none missing and none extra."""
    with (dataset / "label/raw_labels.csv").open(encoding="utf-8", newline="") as file:
        paths = {row["text"]: dataset / "data" / row["image_name"] for row in csv.DictReader(file, delimiter="\t")}
    pairs = sorted(found, key=lambda pair: pair[0])
    assert [label for label, _ in pairs] == sorted(texts), reader
    assert all(np.array_equal(image, np.asarray(Image.open(paths[label]))) for label, image in pairs), reader
    print(f"{reader}: {len(pairs)} labels and images", flush=True)


def hugging_face(dataset: Path) -> None:
    for name, label, image in (("parquet", "text", "image"), ("webdataset", "txt", "png")):
        folder = exported(dataset, name, "--split 2,1,1")
        parts = import_module("datasets").load_dataset(str(folder), cache_dir="cache")
        assert set(parts) == {"train", "validation", "test"}
        rows = (row for part in parts.values() for row in part)
        same(f"datasets {version('datasets')}, {name}", ((row[label], row[image]) for row in rows), dataset, AWKWARD)


def image_folders(dataset: Path) -> None:
    folder = exported(dataset, "imagefolder")
    texts = json.loads((folder / "classes.json").read_text())
    read = import_module("torchvision.datasets").ImageFolder(folder / "train")
    found = ((texts[read.classes[number]], image) for image, number in read)
    same(f"torchvision {version('torchvision')}, imagefolder", found, dataset, ONE_LINE)
    rows = import_module("datasets").load_dataset("imagefolder", data_dir=str(folder), cache_dir="cache")["train"]
    found = ((texts[rows.features["label"].names[row["label"]]], row["image"]) for row in rows)
    same("datasets, imagefolder", found, dataset, ONE_LINE)


def doctr(dataset: Path, page: Path) -> None:
    module, folder = import_module("doctr.datasets"), exported(dataset, "doctr") / "train"
    lines = module.RecognitionDataset(folder / "images", folder / "labels.json")
    found = ((one.target, (255 * one.image.permute(1, 2, 0)).round()) for one in lines)
    same(f"docTR {version('python-doctr')}, doctr", found, dataset, ONE_LINE)
    folder = exported(page, "doctr-det") / "train"
    for use_polygons, shape in ((False, (4,)), (True, (4, 2))):
        (one,) = module.DetectionDataset(folder / "images", folder / "labels.json", use_polygons)
        assert (
            one.target["words"].shape == (5, *shape) and 0 <= one.target["words"].min() < one.target["words"].max() <= 1
        )
    print("docTR, doctr-det: 5 curved words, as boxes and as polygons")


def mmengine(dataset: Path, page: Path) -> None:
    def items(folder: Path, file: str) -> Any:
        return import_module("mmengine.dataset").BaseDataset(file, data_root=str(folder), data_prefix={"img_path": ""})

    lines = items(exported(dataset, "mmocr"), "textrecog_train.json")
    assert lines.metainfo["task_name"] == "textrecog"
    found = ((item["instances"][0]["text"], Image.open(item["img_path"])) for item in lines)
    same(f"mmengine {version('mmengine')}, mmocr", found, dataset, ONE_LINE)
    (item,) = items(exported(page, "mmocr-det"), "textdet_train.json")
    assert [box["text"] for box in item["instances"]] == ["one", "two", "NA", "007", "Việt"]
    assert Image.open(item["img_path"]).size == (item["width"], item["height"])
    print("mmengine, mmocr-det: 5 curved words")


def paddlex(dataset: Path) -> None:
    for name, task, texts in (("paddleocr", "recognition", ONE_LINE), ("paddleocr-det", "detection", AWKWARD)):
        checker = import_module(f"paddlex.modules.text_{task}.dataset_checker.dataset_src")
        counts = checker.check(str(exported(dataset, name, "--split 2,1,0")), "checked")
        assert counts["train_samples"] + counts["val_samples"] == len(texts)
        print(f"PaddleX {version('paddlex')}, {name}: its checker passes {len(texts)} images")


def turned_round() -> None:
    """What EasyOCR and PaddleOCR do to their recogniser's output must give the text as it was typed."""
    texts = [*RIGHT_TO_LEFT["heb"], *RIGHT_TO_LEFT["ara"], "שָׁלוֹם עֲלֵיכֶם", "مَدْرَسَة", "می\u200cروم"]
    dataset, display = made("turned", texts), import_module("bidi").get_display
    lines = (exported(dataset, "easyocr") / "train/labels.csv").read_text("utf-8").splitlines()[1:]
    assert [display(line.partition(",")[2]) for line in lines] == texts
    print(f"python-bidi {version('python-bidi')}, easyocr: {len(texts)} right-to-left labels come out as typed")
    decoder = import_module("paddlex.inference.models.text_recognition.processors").CTCLabelDecode()
    lines = (exported(dataset, "paddleocr") / "train.txt").read_text("utf-8").splitlines()
    assert [decoder.pred_reverse(line.partition("\t")[2]) for line in lines] == texts
    print(f"PaddleOCR 2's rule, paddleocr: {len(texts)} right-to-left labels come out as typed")


def turned_by_paddleocr() -> None:
    """Real lines hold signs and numbers, which neither version always puts back where they were typed."""
    as_version_3 = import_module("bidi.algorithm").get_display
    for language in ("ar", "he"):
        name = f"lines_{language}"
        command("glyphmill", *f"--preset document --language {language} -c 300 -rsd 0 --output_subdir {name}".split())
        labels = {}
        for order in ("logical", "visual"):
            flags = f"--to paddleocr --label_order {order} --output_dir {name}_{order}"
            advice = command("glyphmill", "export", f"out/{name}", *flags.split())
            lines = Path(f"{name}_{order}/train.txt").read_text("utf-8").splitlines()
            labels[order] = [line.partition("\t")[2] for line in lines]
        by_2 = re.findall(r"out of order in (\d+)", advice) or [0]
        by_3 = sum(as_version_3(shown) != typed for typed, shown in zip(*labels.values(), strict=True))
        print(f"Of 300 document lines in {language}, PaddleOCR 2 turns {by_2[0]} wrongly and PaddleOCR 3 {by_3}")


def tesseract(dataset: Path) -> None:
    def training_files(folder: Path, language: str) -> list[Path]:
        for image in folder.glob("train/*.png"):
            command("tesseract", image, image.with_suffix(""), "-l", language, "--psm", 13, "lstm.train")
        return sorted(folder.glob("train/*.lstmf"))

    files = training_files(exported(dataset, "tesstrain"), "eng")
    assert len(files) == len(ONE_LINE) - 2  # those with a space at an end
    for file in files:
        text = file.with_suffix(".gt.txt").read_text("utf-8")[:-1]
        label = {"שָׁלוֹם": text[::-1], "غرفة 25 USB": f"USB 25 {text[3::-1]}"}.get(text, text).encode()
        assert len(label).to_bytes(4, "little") + label in file.read_bytes(), label
    print(f"{command('tesseract', '--version').splitlines()[0]}, tesstrain: {len(files)} labels in lstm.train's files")

    models = re.findall(r'"(.*)"', command("tesseract", "--list-langs"))[0]
    for language, font in (("heb", "frankruhllibre.ttf"), ("ara", "cairo.ttf")):
        folder, rates = exported(made(language, RIGHT_TO_LEFT[language], f"--font {font}"), "tesstrain"), []
        for _ in ("as exported", "in logical order"):
            Path("list").write_text("".join(f"{file}\n" for file in training_files(folder, language)))
            said = command("lstmeval", "--model", f"{models}{language}.traineddata", "--eval_listfile", "list")
            rates.append(float(re.findall(r"BWER eval=([\d.]+)", said)[-1]))  # BCER ignores the order
            for box in folder.glob("train/*.box"):
                text = box.with_suffix(".gt.txt").read_text("utf-8")
                box.write_text(re.sub("#.*\n", f"#{text}", box.read_text("utf-8")), "utf-8")
        assert rates[0] < rates[1] / 2
        print(f"lstmeval, {language}: word error {rates[0]:.1f}% as exported, and {rates[1]:.1f}% in logical order")


def main() -> None:
    os.environ |= {"HF_HUB_OFFLINE": "1", "PADDLE_PDX_DISABLE_MODEL_SOURCE_CHECK": "True", "OMP_THREAD_LIMIT": "1"}
    os.environ["HF_DATASETS_DISABLE_PROGRESS_BARS"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        dataset, page = made("awkward", AWKWARD), made("page", ["one two\nNA 007 Việt"], "--size 128 --arc 60")
        hugging_face(dataset)
        image_folders(dataset)
        doctr(dataset, page)
        mmengine(dataset, page)
        paddlex(dataset)
        turned_round()
        turned_by_paddleocr()
        tesseract(dataset)


if __name__ == "__main__":
    main()
