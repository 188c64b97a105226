"""The images that the page holds: all, or examples of everything and a fair sample, as far as they fit."""

import base64
import io
import json
import math
import random
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from PIL import Image

from glyphmill.dataset.cells import level
from glyphmill.dataset.columns import font_spans
from glyphmill.dataset.decoding import ImageFile, as_png, decoded, plain_file
from glyphmill.dataset.reading import StoredDataset
from glyphmill.dataset.stores.common import Cells
from glyphmill.page import is_page

MOST_BYTES = 30 * 2**20
_MOST_PIXELS = 2**19
_PAGE_PIXELS, _PAGE_BYTES = 2**22, 2**20
_LEAST_SIDE = 16
# What has to be shown, and a function that tells what a row shows.
Need = tuple[set[Any], Callable[[Cells], Iterable[Any]]]


class Reservoir:
    """A fixed random choice among however many rows are offered."""

    def __init__(self, size: int) -> None:
        self._size, self._seen, self._chooser = size, 0, random.Random(0)
        self._rows: list[tuple[int, Cells]] = []

    def add(self, rows: Iterable[tuple[int, Cells]]) -> None:
        for row in rows:
            self._seen += 1
            if self._seen <= self._size:
                self._rows.append(row)
            elif (at := self._chooser.randrange(self._seen)) < self._size:
                self._rows[at] = row

    def shuffled(self) -> list[tuple[int, Cells]]:
        return self._chooser.sample(self._rows, len(self._rows))


def needs_of(
    label: str, classes: Collection[str], characters: Collection[str], fonts: Collection[str], charts: Iterable[Any]
) -> list[Need]:
    """`charts` are columns as `Histogram.described` gives them."""
    needs: list[Need] = [
        (set(classes), partial(_value, label)),
        (set(characters), lambda row: row[label]),
        (set(fonts), lambda row: [row.get("font_file", ""), *(span.file for span in font_spans(row))]),
    ]
    for chart in charts:
        values = {value for value, _ in chart.get("values", ())} | ({""} if chart["empty"] else set())
        needs.append((values, partial(_value, chart["name"])))
        if bars := chart.get("bars"):
            filled = {at for at, count in enumerate(bars["counts"]) if count}
            needs.append((filled, partial(_bar, chart["name"], bars["edges"])))
    return needs


def examples(needs: list[Need], rows: Iterable[tuple[int, Cells]]) -> Mapping[int, Cells]:
    """The rows that are the first to meet some need. It uses the needs up, and reads no further than it must."""
    found = {}
    for number, row in rows:
        for missing, shown_by in needs:
            if shown := missing.intersection(shown_by(row)):
                missing -= shown
                found[number] = row
        if number in found and not (needs := [need for need in needs if need[0]]):
            break
    return found


def _value(column: str, row: Cells) -> list[str]:
    return [row[column]]


def _bar(column: str, edges: list[float], row: Cells) -> list[int]:
    return [] if (number := level(row[column])) is None else [bisect_right(edges, number) - 1]


def grid_cells(
    dataset: StoredDataset,
    columns: Sequence[str],
    examples: Mapping[int, Cells],
    sample: Sequence[tuple[int, Cells]],
    most: int | None,
) -> list[dict[str, Any]]:
    """In the dataset's order. Examples are made small enough for all to fit, and the sample fills the room left."""
    rows = dict(islice((dict(examples) | dict(sample)).items(), most))
    share = MOST_BYTES // min(len(examples), len(rows))
    # Whatever comes last in this order gives way when the page is full, so what stays of the sample is still fair.
    order, total = list(rows), 0
    cells: dict[int, tuple[int, dict[str, Any]]] = {}
    for number, boxes in enumerate(dataset.boxes()) if dataset.has_boxes else ((n, None) for n in sorted(rows)):
        if number in rows:
            cell = _cell(dataset, rows[number], columns, boxes, share)
            cells[number] = len(json.dumps(cell)), cell
            total += cells[number][0]
        while total > MOST_BYTES and len(order) > 1:
            del rows[last := order.pop()]
            total -= cells.pop(last, (0,))[0]
    return [cell for _, cell in cells.values()]


def _cell(
    dataset: StoredDataset, row: Cells, columns: Sequence[str], boxes: Mapping[str, Any] | None, most_bytes: int
) -> dict[str, Any]:
    image = shown = plain_file(dataset.file(row), row["image_name"])
    cell: dict[str, Any] = {"cells": [row[name] for name in columns], "size": [image.width, image.height]}
    if boxes:
        cell["boxes"] = _polygons(boxes)
    room, most_pixels, shrunk = (most_bytes - len(json.dumps(cell)) - 50) * 3 // 4, _MOST_PIXELS, as_png
    if is_page(row):  # A few that can be read are of more use than many that cannot.
        cell["page"], room, most_pixels, shrunk = True, _PAGE_BYTES, _PAGE_PIXELS, _as_jpeg
        shown = image if len(image.data) <= room else _as_jpeg(decoded(image.data, row["image_name"]))
    factor = math.ceil(math.sqrt(image.width * image.height / most_pixels))
    while True:
        if factor > 1:
            shown = shrunk(decoded(image.data, row["image_name"]).reduce(factor))
        factor += 1 + factor // 4
        if len(shown.data) <= room or min(image.width, image.height) < factor * _LEAST_SIDE:
            break
    kind = "png" if shown.extension == "png" else "jpeg"
    return cell | {"image": f"data:image/{kind};base64,{base64.b64encode(shown.data).decode()}"}


def _polygons(boxes: Mapping[str, Any]) -> dict[str, list[Any]]:
    """A page has its blocks and the words to be ignored, in place of its thousands of clusters."""
    kinds = ("lines", "words", "blocks" if "blocks" in boxes else "clusters")
    found = {kind: [box["polygon"] for box in boxes[kind]] for kind in kinds}
    if "blocks" in boxes:
        found["ignored"] = [box["polygon"] for box in boxes["words"] or boxes["lines"] if box.get("ignore")]
    return found | {"baselines": [line["baseline"] for line in boxes["lines"]]}


def _as_jpeg(image: Image.Image) -> ImageFile:
    image.save(file := io.BytesIO(), "JPEG", quality=80)
    return ImageFile(file.getvalue(), "jpg", *image.size)
