"""An export from start to end: each row gets its part, label and boxes, and is written or reported."""

import importlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import repeat
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from glyphmill.dataset.columns import find_column
from glyphmill.dataset.links import check_place
from glyphmill.dataset.reading import StoredDataset, open_dataset
from glyphmill.dataset.write.appending import Progress
from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.exporting.cutting import cuts_of
from glyphmill.exporting.export_folder import check_empty, staged
from glyphmill.exporting.options import EXPORT_OPTIONS, FORMATS, NEEDED, OF_FORMATS
from glyphmill.exporting.redrawn_boxes import redrawn_boxes
from glyphmill.exporting.splits import NONE, Splitter
from glyphmill.exporting.writer import Boxes, Item, Writer
from glyphmill.recipes.layers import find_option
from glyphmill.recipes.output_options import BOX_LEVELS
from glyphmill.system.user_folders import expanded
from glyphmill.text.label_order import STORED, VISUAL, label_in
from glyphmill.values import SPLITS
from glyphmill.version import __version__

LEFT_OUT, SUMMARY = "left_out.jsonl", "export.json"
_NO_BOXES = (
    "this version draws its row otherwise, so its boxes are not known; "
    "`glyphmill render DATASET --output_boxes` draws images and boxes anew"
)


class Exported(NamedTuple):
    folder: Path
    parts: dict[str, int]  # images in each
    left_out: dict[str, int]  # images, by reason
    advice: list[str]

    def __repr__(self) -> str:
        parts = some([f"{count:,} in {part}" for part, count in self.parts.items()])
        return f"<Exported to {self.folder}: {parts}, {sum(self.left_out.values()):,} left out>"


def export_dataset(dataset: str | PathLike[str], progress: Progress | None = None, **options: Any) -> Exported:
    """Write a stored dataset in the format that a trainer reads. This is `glyphmill export`.

    Args:
        dataset: This is the dataset's folder.
        progress: This function is called from time to time with the number of images done, and their total.
        **options: These are the flags of `export`. `to` and `output_dir` must be given.

    Returns:
        An object with the `folder`, the number of images in each of its `parts`, the number `left_out` for each reason,
        and a list of `advice` on the trainer's settings.

    Example:
        >>> glyphmill.export_dataset("out/codes", to="paddleocr", output_dir="paddle").parts
        {'train': 4}
    """
    given = {find_option(name, EXPORT_OPTIONS, "export has no option"): value for name, value in options.items()}
    values = {name: EXPORT_OPTIONS[name].read(value, f"--{name}") for name, value in given.items()}
    if missing := [option for option in NEEDED if not values.get(option.name)]:
        raise GlyphmillError(f"--{missing[0].name} is needed. {missing[0].help}")
    source, folder = expanded(dataset), expanded(values["output_dir"])
    stored = open_dataset(source)
    check_place(folder, source, "--output_dir")
    check_empty(folder)
    if not len(stored):
        raise GlyphmillError(f"{source} has no rows.")
    module, name = FORMATS[values["to"]].rsplit(".", 1)
    kind: type[Writer] = getattr(importlib.import_module(f"glyphmill.exporting.{module}"), name)
    own = _format_options(kind, values, stored)
    shares, seed, label = values.get("split"), values.get("random_seed"), own.get("label_name") or "text"
    splitter = Splitter(stored, values.get("split_by"), shares, seed, label, values.get("font_dir") or ())
    with staged(folder) as stage, ExitStack() as files:
        writer = kind(values["to"], stored, own, values, folder.resolve().name, splitter.by, stage, files)
        parts, left_out = _write(writer, _items(writer, _boxes(writer, values), progress), splitter)
        if not parts:
            raise GlyphmillError(f"No image can go into {values['to']}: {_reasons(left_out)}.")
        writer.finish(list(parts))
        summary = {"format": values["to"], "dataset": stored.folder.resolve().name, "glyphmill_version": __version__}
        summary |= {**own, "split_by": splitter.by, "parts": parts, "left_out": left_out, **writer.facts}
        writer.write(SUMMARY, f"{json.dumps(summary, indent=1)}\n".encode())
    if left_out:
        warn(f"Images were left out, and {folder / LEFT_OUT} lists them: {_reasons(left_out)}.")
    if empty := [part for part in splitter.parts if part not in parts]:
        warn(f"No image is left for {' or '.join(empty)}.")
    if splitter.by == NONE and "split_by" not in values:
        writer.advice.append("All images are in train. To hold some out for validation, export with --split 90,10.")
    return Exported(folder, parts, left_out, writer.advice)


def _format_options(kind: type[Writer], values: Mapping[str, Any], dataset: StoredDataset) -> dict[str, Any]:
    given = {option.name: values[option.name] for option in OF_FORMATS if values.get(option.name)}
    if idle := sorted(given.keys() - kind.OPTIONS.keys()):
        use = next(option.help for option in OF_FORMATS if option.name == idle[0]).partition(". ")[0].rstrip(".")
        raise GlyphmillError(f"--{idle[0]} does not go with --to {values['to']}. Its use is this: {use}.")
    if given.get("label_order") == VISUAL and kind.OPTIONS["label_order"] != STORED:
        del given["label_order"]  # The trainer has its own kind.
    if given.get("boxes") == "blocks" and values["to"] != "yolo":
        raise GlyphmillError(f"--boxes blocks goes with --to yolo. {values['to']} takes lines, words or clusters.")
    if "label_name" in given:
        given["label_name"] = find_column(given["label_name"], dataset, "--label_name")
    elif given.get("is_regression"):
        raise GlyphmillError("--is_regression needs --label_name, the column to predict, such as rotation.")
    elif kind.OPTIONS.get("label_name") not in (None, "text"):
        has_all = (name := kind.OPTIONS["label_name"]) in dataset.columns and all(row[name] for row in dataset.rows())
        given["label_name"] = name if has_all else "text"
    return {**kind.OPTIONS, **given}


def _boxes(writer: Writer, values: Mapping[str, Any]) -> Iterable[Boxes | None]:
    """One for each row. Only those that the format needs are found anew."""
    stored, level = writer.dataset, writer.options.get("boxes")
    levels = {level} if level in BOX_LEVELS else {"lines", "words"}
    wanted = np.fromiter(map(writer.needs_boxes, stored.rows()), bool)
    if not wanted.any():
        return stored.boxes() if stored.has_boxes and writer.KEEPS_BOXES else repeat(None)
    if levels <= stored.box_levels:
        return stored.boxes()
    return writer.files.enter_context(closing(redrawn_boxes(stored, values, levels, wanted)))


def _items(writer: Writer, boxes: Iterable[Boxes | None], progress: Progress | None) -> Iterator[Item]:
    order, total = writer.label_order, len(writer.dataset)
    for number, (row, own_boxes) in enumerate(zip(writer.dataset.rows(), boxes, strict=False)):
        yield Item(number, row, label_in(order, row), own_boxes)
        if progress and (number % 64 == 0 or number + 1 == total):
            progress(number + 1, total)


def _write(writer: Writer, items: Iterable[Item], splitter: Splitter) -> tuple[dict[str, int], dict[str, int]]:
    """How many images went into each part, and how many were left out for each reason."""
    parts, left_out = Counter[str](), Counter[str]()
    for whole in items:
        part = splitter.part(whole.number, whole.row)
        for item in _pieces(writer, whole, splitter.refusal(whole.row, part)):
            reason = item.flaw or writer.refusal(item)
            if reason := reason or ("" if item.cut is None else splitter.refusal_of_a_cut(item.row, part)):
                left_out[reason] += 1
                entry = {"image_name": whole.row["image_name"], "text": item.row["text"], "reason": reason}
                writer.append(LEFT_OUT, f"{json.dumps(entry)}\n")
            else:
                parts[part] += 1
                writer.survey(item.label)
                writer.add(item, part)
    return {part: parts[part] for part in SPLITS if parts[part]}, dict(left_out.most_common())


def _pieces(writer: Writer, item: Item, flaw: str) -> Iterable[Item]:
    """The image itself, or its lines or words."""
    if item.boxes is None and writer.needs_boxes(item.row):
        flaw = _NO_BOXES
    if flaw or not (level := writer.cuts(item)):
        return [item._replace(flaw=flaw) if flaw else item]
    if not (item.boxes and item.boxes["lines"]):
        return [item._replace(flaw="it has no text")]
    return cuts_of(item, writer.stored_image(item), level, writer.label_order)


def _reasons(left_out: Mapping[str, int]) -> str:
    return "; ".join(f"{reason} ({count:,})" for reason, count in left_out.items())
