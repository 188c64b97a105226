"""A page or a paragraph as images of its lines or words, each with a row and a label of its own."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import median

import cv2
import numpy as np
from PIL import Image

from glyphmill.dataset.decoding import as_png
from glyphmill.exporting.lines import Box, Line, is_ignored, lines_of, shown
from glyphmill.exporting.straightening import Extent, Strip
from glyphmill.exporting.writer import Item, stem_of
from glyphmill.stages import Pixels
from glyphmill.text.bidi import bidi_levels, visual_order
from glyphmill.text.label_order import VISUAL, label_in

_INHERITED = ("font_file", "language", "writer", "recipe_kind")
# All that the row of a cut holds. The other columns describe the whole image, and would not draw the cut.
COLUMNS = (
    "image_name",
    "text",
    "direction",
    "source_image",
    "source_start",
    "source_end",
    "block",
    "field",
    *_INHERITED,
)
_ABOVE, _BESIDE, _LEAST_MARGIN = 0.12, 0.2, 2  # margins: in heights of the line, and in pixels


def cuts_of(item: Item, image: Image.Image, level: str, order: str) -> Iterator[Item]:
    """`level` is lines or words. Those that cannot be cut have a `flaw`, and no image."""
    assert item.boxes
    pixels, lines, words = np.asarray(image), lines_of(item.row, item.boxes), item.boxes["words"]
    strips = [Strip(line.box["baseline"], line.box["polygon"]) for line in lines]
    usual, ground = median(strip.whole.height for strip in strips), _ground(pixels)
    middles = np.array([np.mean(word["polygon"], axis=0) for word in words]).reshape(-1, 2)
    starts, count = np.array([word["start"] for word in words]), 0
    for line, strip in zip(lines, strips, strict=True):
        # Stops and dashes alone are told apart by their size.
        height = strip.whole.height if any(map(str.isalnum, line.text)) else max(strip.whole.height, usual)
        boxes = [line.box] if level == "lines" else line.words
        extents = [strip.whole] if level == "lines" else [strip.extent(word["polygon"]) for word in boxes]
        for box, extent in zip(boxes, _with_margins(extents, strip.whole, height), strict=True):
            direction, others = _direction(box, line), (starts < box["start"]) | (starts >= box["end"])
            row = _row(item, box, line, count, direction)
            cut, count = Item(item.number, row, row["text"], None, count), count + 1
            if is_ignored(box) or (level == "lines" and line.is_hidden):
                yield cut._replace(flaw="it is partly hidden, or too faint")
            elif not direction:
                yield cut._replace(flaw="the order of its characters depends on the words round it")
            elif _holds_any(strip.edge(extent), middles[others]):
                yield cut._replace(flaw="another text lies across it")
            else:
                file = as_png(Image.fromarray(strip.cut(pixels, extent, ground)))
                yield cut._replace(label=label_in(order, row), image=file)


def _with_margins(extents: Sequence[Extent], line: Extent, height: float) -> list[Extent]:
    """All are as tall as their line, and none takes more than half of the gap to the next."""
    above = round(max(_ABOVE * height, _LEAST_MARGIN) + (height - line.height) / 2)
    beside = round(max(_BESIDE * height, _LEAST_MARGIN))
    order = sorted(range(len(extents)), key=lambda at: extents[at].left)
    gaps = [extents[b].left - extents[a].right for a, b in pairwise(order)]
    margins, found = [beside, *(min(max(gap // 2, 0), beside) for gap in gaps), beside], list(extents)
    for at, before, after in zip(order, margins, margins[1:], strict=False):
        found[at] = Extent(extents[at].left - before, line.top - above, extents[at].right + after, line.bottom + above)
    return found


def _direction(box: Box, line: Line) -> str:
    """The one in which its text, if it stood alone, would look as it does here. Or ''."""
    text, start = box["text"], box["start"] - line.box["start"]
    levels = line.levels[start : start + len(text)]
    if not any(line.levels):
        return "ltr"
    for direction in ("rtl", "ltr") if line.is_right_to_left else ("ltr", "rtl"):
        alone = bidi_levels(text, direction)[0]
        is_mirrored_alike = all(own % 2 == other % 2 for own, other in zip(alone, levels, strict=True))
        if is_mirrored_alike and visual_order(alone) == visual_order(levels):
            return direction
    return ""


def _row(item: Item, box: Box, line: Line, count: int, direction: str) -> dict[str, str]:
    assert item.boxes
    block: Mapping[str, str] = {} if line.block is None else item.boxes["blocks"][line.block]
    row = {
        "image_name": f"{stem_of(item.number, count)}.png",
        "text": shown(box),
        "direction": direction,
        "source_image": item.row["image_name"],
        "source_start": str(box["start"]),
        "source_end": str(box["end"]),
        "block": block.get("kind", ""),
        "field": block.get("field", ""),
    } | {name: str(line.cells.get(name) or "") for name in _INHERITED}
    if item.row.get("logical_text"):  # It keeps the dataset's order.
        return row | {"text": label_in(VISUAL, row), "logical_text": row["text"]}
    return row | {"logical_text": ""} if "logical_text" in item.row else row


def _holds_any(edge: Pixels, points: Pixels) -> bool:
    near = points[((points > edge.min(axis=0)) & (points < edge.max(axis=0))).all(axis=1)]
    return any(cv2.pointPolygonTest(edge, point, False) > 0 for point in near.tolist())


def _ground(pixels: Pixels) -> tuple[float, ...]:
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return tuple(np.atleast_1d(np.median(rim, axis=0)).tolist())
