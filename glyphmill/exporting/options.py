"""The formats and options of an export. This module loads quickly, for --help."""

from collections.abc import Sequence
from dataclasses import replace

from glyphmill.options import Flag, Option, switch
from glyphmill.recipes.core_options import CORE_OPTIONS, SPLIT
from glyphmill.values import choice, numbers, one_word, some_words

# By name: the module here that writes it, and its class.
FORMATS = {
    "lmdb": "packed.Lmdb",
    "parquet": "packed.Parquet",
    "webdataset": "packed.WebDataset",
    "paddleocr": "recognisers.PaddleOCR",
    "paddleocr-det": "detectors.PaddleOCRDetection",
    "easyocr": "recognisers.EasyOCR",
    "doctr": "recognisers.DocTR",
    "doctr-det": "detectors.DocTRDetection",
    "tesstrain": "recognisers.Tesstrain",
    "mmocr": "recognisers.MMOCR",
    "mmocr-det": "detectors.MMOCRDetection",
    "coco": "detectors.Coco",
    "imagefolder": "classifiers.ImageFolder",
    "automl": "classifiers.AutoML",
    "autodl": "classifiers.AutoDL",
}


def _shares(words: Sequence[str]) -> list[float]:
    """Many trainers want no test part."""
    shares = numbers(words, [2, 3], least=0)
    return list(SPLIT.parse([*map(str, shares), "0"][:3]))


NEEDED = [
    Option("to", choice(*FORMATS), "NAME", f"The format: {', '.join(FORMATS)}."),
    Option("output_dir", one_word, "DIR", "A new or empty folder."),
]
SPLITTING = [
    Option(
        "split_by", one_word, "WHAT",
        "image, class, text, font, none, or a label column. No value of it is in two parts. "
        "Without it, the dataset's own image_split or split column; with neither, all is train.",
    ),
    Option(
        "split", _shares, "X,X[,X]",
        "Shares of train, validation and, if given, test. Without it, 80,10,10. Alone, it splits by image.",
    ),
    replace(CORE_OPTIONS["random_seed"], help="For another split. Without it, the split is always the same."),
]  # fmt: skip
# Each goes with some formats only.
OF_FORMATS = [
    Option(
        "label_order", choice("logical", "visual"), "logical|visual",
        "Without it, the order that the trainer expects or, if it takes either, the dataset's.",
    ),
    Option(
        "boxes", choice("lines", "words", "clusters"), "lines|words|clusters",
        "What a detector is to find. Without it, lines for PaddleOCR and words for the others.",
    ),
    Option(
        "label_name", one_word, "COLUMN",
        "The column of the classes. Without it text, or for automl and autodl unicode_code_point.", flag=Flag("-l"),
    ),
    switch("is_regression", "-ir", "For automl: the column is a number to predict."),
]  # fmt: skip
REDRAWING = [
    Option("font_dir", some_words, "DIR...", "Where to look for fonts that have moved."),
    Option("image_dir", some_words, "DIR...", "Where to look for photos that have moved."),
    replace(CORE_OPTIONS["plugin"], help="The plug-ins that the dataset was made with."),
    CORE_OPTIONS["nb_processes"],
]
GROUPS = {
    "output": [*NEEDED, CORE_OPTIONS["silent"]],
    "parts": SPLITTING,
    "labels": OF_FORMATS,
    "drawing the rows again, for boxes that were not stored": REDRAWING,
}
EXPORT_OPTIONS = {option.name: option for group in GROUPS.values() for option in group}
