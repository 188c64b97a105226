"""The formats and options of an export. This module loads quickly, for --help."""

from dataclasses import replace

from glyphmill.options import Flag, Option, switch
from glyphmill.recipes.core_options import CORE_OPTIONS, MOVED_FILES
from glyphmill.text.options import LABEL_ORDER
from glyphmill.value_types import Choice, Folder, Number, NumberList, Word, shares

# By name: the module here that writes it, and its class.
FORMATS = {
    "folder": "recognisers.Folder",
    "lmdb": "packed.Lmdb",
    "parquet": "packed.Parquet",
    "webdataset": "packed.WebDataset",
    "huggingface": "huggingface.writer.HuggingFace",
    "paddleocr": "recognisers.PaddleOCR",
    "paddleocr-det": "detectors.PaddleOCRDetection",
    "easyocr": "recognisers.EasyOCR",
    "doctr": "recognisers.DocTR",
    "doctr-det": "detectors.DocTRDetection",
    "tesstrain": "recognisers.Tesstrain",
    "mmocr": "recognisers.MMOCR",
    "mmocr-det": "detectors.MMOCRDetection",
    "coco": "detectors.Coco",
    "yolo": "detectors.Yolo",
    "icdar": "detectors.Icdar",
    "pagexml": "layouts.PageXml",
    "alto": "layouts.Alto",
    "hocr": "layouts.Hocr",
    "donut": "donut.Donut",
    "imagefolder": "classifiers.ImageFolder",
    "automl": "classifiers.AutoML",
    "autodl": "classifiers.AutoDL",
}
UNCUT = "none"
# By their SPDX names. The Hugging Face Hub knows each by the same name in small letters.
LICENCES = (
    *("CC0-1.0", "CC-BY-4.0", "CC-BY-SA-4.0", "CC-BY-ND-4.0", "CC-BY-NC-4.0", "CC-BY-NC-SA-4.0", "CC-BY-NC-ND-4.0"),
    *("CDLA-Permissive-2.0", "CDLA-Sharing-1.0", "Apache-2.0", "MIT", "BSD-3-Clause"),
)

NEEDED = [
    Option("to", Choice(FORMATS), "Write the layout that this trainer or library reads."),
    Option("output_dir", Folder(), "Write into this folder, which must be new or empty."),
]
SPLITTING = [
    Option(
        "split_by", Word("WHAT"),
        "Keep all images that share this in one part: image, class, text, font, document or a label column. none "
        "makes a single part. Without it, the dataset's own image_split or split column decides, or else all images "
        "are in train.",
    ),
    Option(
        "split", NumberList(Number(None, 0), [2, 3], shares, "X,X[,X]"),
        "Divide the images among train, validation and, if given, test by these shares. Without it, they are "
        "80,10,10. Without --split_by, it splits by image, the lines of a corpus by document, and pages from "
        "--records by record.",
    ),
    replace(CORE_OPTIONS["random_seed"], help="Split in another way. Without it, the split is always the same."),
]  # fmt: skip
# Each goes with some formats only.
OF_FORMATS = [
    Option(
        "label_order", LABEL_ORDER,
        "Write right-to-left text in this order. Without it, the order is the one that the trainer expects or, if it "
        "takes either, the dataset's.",
    ),
    Option(
        "boxes", Choice(["lines", "words", "clusters", "blocks"]),
        "Give a detector the boxes of this level. Without it, PaddleOCR gets lines and the others get words. blocks "
        "is for yolo.",
    ),
    Option(
        "cut", Choice(["lines", "words", UNCUT]),
        "Cut each image into straightened lines or words. Without it, a recogniser gets the lines of pages and "
        "paragraphs, and lmdb, parquet, webdataset and huggingface get whole images.",
    ),
    Option(
        "target", Choice(["text", "fields"]),
        "With --to donut, put each page's text or its fields in the JSON. Without it, that is the text.",
    ),
    Option(
        "label_name", Word("COLUMN"),
        "Take the classes from this column. Without it, that is text, or unicode_code_point for automl and autodl, "
        "and huggingface has classes only if every text is one character.",
        flag=Flag("-l"),
    ),
    switch("is_regression", "-ir", "With --to automl, treat the column as a number to predict."),
    Option(
        "licence", Choice(LICENCES),
        "With --to huggingface, give the dataset this licence. Without it, the dataset card names none.",
        flag=Flag("--license"),
    ),
]  # fmt: skip
GROUPS = {
    "output": [*NEEDED, CORE_OPTIONS["silent"]],
    "parts": SPLITTING,
    "labels": OF_FORMATS,
    "the dataset's files, for boxes that were not stored and for --split_by font": [
        *MOVED_FILES,
        CORE_OPTIONS["nb_processes"],
    ],
}
EXPORT_OPTIONS = {option.name: option for group in GROUPS.values() for option in group}
