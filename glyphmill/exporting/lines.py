"""An image's lines with their words, and the regions that hold them, put together from its row and its boxes."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby
from operator import attrgetter
from typing import Any, NamedTuple

from glyphmill.exporting.shapes import Polygon, hull
from glyphmill.exporting.writer import Boxes
from glyphmill.page import is_page, page_of
from glyphmill.text.bidi import bidi_levels
from glyphmill.values import drawn_text

Box = dict[str, Any]  # an entry of boxes.jsonl
FIGURES = ("table", "picture", "barcode", "stamp", "rule")  # kinds of block that are seen apart from their texts
_AS_DRAWN = str.maketrans({"\u00ad": "-", "\u200b": None})  # Both stay in a label only where a line breaks.


class Line(NamedTuple):
    box: Box
    words: Sequence[Box]
    cells: Mapping[str, Any]  # the row that drew it
    levels: Sequence[int]  # of its characters, by the bidirectional algorithm in their paragraph
    is_right_to_left: bool

    @property
    def text(self) -> str:
        return shown(self.box)

    @property
    def block(self) -> int | None:
        return self.box.get("block")

    @property
    def is_vertical(self) -> bool:
        return self.cells.get("direction") == "vertical"

    @property
    def is_hidden(self) -> bool:
        """Even in part, so that its text cannot be read whole."""
        return any(map(is_ignored, (self.box, *self.words)))


class Region(NamedTuple):
    block: Box
    polygon: Polygon
    lines: Sequence[Line]


def shown(box: Box) -> str:
    return str(box["text"]).translate(_AS_DRAWN).strip()


def is_ignored(box: Box) -> bool:
    return bool(box.get("ignore"))


def lines_of(row: Mapping[str, str], boxes: Boxes) -> list[Line]:
    """In reading order."""
    paragraphs = drawn_text(dict(row)).split("\n")
    starts = list(accumulate((len(own) + 1 for own in paragraphs), initial=0))
    own_cells = [text.cells for text in page_of(row).texts] if is_page(row) else [{}] * len(paragraphs)
    words, word_starts, lines = boxes["words"], [word["start"] for word in boxes["words"]], []
    for at, found in groupby(boxes["lines"], lambda line: bisect_right(starts, line["start"]) - 1):
        cells = {**row, **own_cells[at]}
        levels, base = _levels(paragraphs[at], cells.get("direction"))
        for box in found:
            start, end = box["start"], box["end"]
            own = words[bisect_left(word_starts, start) : bisect_left(word_starts, end)]
            lines.append(Line(box, own, cells, levels[start - starts[at] : end - starts[at]], bool(base)))
    return lines


def _levels(text: str, direction: str | None) -> tuple[list[int], int]:
    if text.isascii() and direction != "rtl":
        return [0] * len(text), 0
    return bidi_levels(text, direction or "auto")


def regions_of(row: Mapping[str, str], boxes: Boxes) -> list[Region]:
    """The figures that hold no lines of their own, and then the lines of each block, in reading order.

    A block takes all the room that it was given, so a region of text is drawn round its lines instead.
    """
    blocks, lines = boxes.get("blocks", []), lines_of(row, boxes)
    with_lines = {line.block for line in lines}
    bare = [block for at, block in enumerate(blocks) if block["kind"] in FIGURES and at not in with_lines]
    regions = [Region(block, block["polygon"], []) for block in bare]
    for at, found in groupby(lines, attrgetter("block")):
        block: Box = {"kind": "paragraph"} if at is None else blocks[at]
        own = list(found)
        parts = [line.box for line in own] + [block] * (block["kind"] in FIGURES)
        regions.append(Region(block, hull([point for part in parts for point in part["polygon"]]), own))
    return regions
