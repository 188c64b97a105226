"""Many samples on one picture: characters, words and lines enlarged, and pages at a size that can be read."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image

from glyphmill.dataset.sources.synthesis import Synthesis
from glyphmill.drawing.enlarging import GAP, SHEET_WIDTH, for_viewing
from glyphmill.page import is_page
from glyphmill.randomness import Draws
from glyphmill.showing.captions import caption_lines, captions, columns_named

MOST_IMAGES, MOST_PAGES = 120, 12
_FEWEST_IMAGES, _USUAL_PAGES, _SHEET_AREA, PAGES_WIDTH = 12, 4, SHEET_WIDTH * 800, 2200
PAPER, INK = (228, 228, 232), (50, 50, 70)

Cell = tuple[Image.Image, Image.Image | None]  # a picture and its caption


class Preview(NamedTuple):
    image: Image.Image
    indices: list[int]  # of the samples on it


def contact_sheet(cells: Sequence[Cell], width: int = SHEET_WIDTH, title: Image.Image | None = None) -> Image.Image:
    """Pictures in rows. The title and the captions are masks. A caption that is wider than its picture gets room."""
    widths = [_extent(*cell)[0] for cell in cells]
    if len({picture.size for picture, _ in cells}) == 1:
        widths = [max(widths)] * len(cells)  # so that they stand in columns
    places, x, y, row_height = [], GAP, GAP + (title.height + GAP if title else 0), 0
    for (picture, caption), room in zip(cells, widths, strict=True):
        if x > GAP and x + room + GAP > width:
            x, y, row_height = GAP, y + row_height + GAP, 0
        places.append((x, y, room))
        x += room + GAP
        row_height = max(row_height, _extent(picture, caption)[1])
    right = max(GAP + (title.width if title else 0), *(x + room for x, _, room in places))
    sheet = Image.new("RGB", (right + GAP, y + row_height + GAP), PAPER)
    if title:
        sheet.paste(INK, (GAP, GAP), title)
    for (x, y, room), (picture, caption) in zip(places, cells, strict=True):
        sheet.paste(picture, (x + (room - picture.width) // 2, y))
        if caption:
            sheet.paste(INK, (x + (room - caption.width) // 2, y + picture.height + 2), caption)
    return sheet


def _extent(picture: Image.Image, caption: Image.Image | None) -> tuple[int, int]:
    return (max(picture.width, caption.width + GAP), picture.height + 2 + caption.height) if caption else picture.size


def spread(count: int, shown: int) -> list[int]:
    """One index from each of `shown` stretches. Even steps would meet the same levels of a grid every time."""
    starts = [number * count // shown for number in range(shown + 1)]
    fractions = Draws("spread", np.arange(shown)).uniform("index", 1).ravel().tolist()
    return [start + int(at * (stop - start)) for at, (start, stop) in zip(fractions, pairwise(starts), strict=True)]


def preview_sheet(
    source: Synthesis, count: int | None, columns: Sequence[str] | None = None, most: int = MOST_IMAGES
) -> Preview:
    """As many samples as a sheet holds, from all through the first `count` or, with None, the first ones.

    Each stands above its values of these columns. With None that is its text, and for a page nothing.
    """
    with_boxes, has_pages = source.recipe.values.get("output_boxes", False), is_page(source.rows([0])[0])
    if has_pages:
        most = min(most, count or _USUAL_PAGES, MOST_PAGES)
    else:
        first = source.samples(range(min(8, count or 8)))
        most = min(most, count or most, _room_for([(for_viewing(sample, with_boxes), None) for sample in first]))
    indices, pictures, rows = spread(count or most, most), [], []
    for index in indices:  # One at a time, since a page can be large.
        [sample] = source.samples([index])
        pictures.append(for_viewing(sample, with_boxes))
        rows.append(sample.row)
    usual = [] if has_pages else ["text"]
    columns = columns_named(usual if columns is None else columns, rows, source.recipe.transforms)
    masks = captions([caption_lines(row, columns) for row in rows], source) if columns else [None] * most
    title = captions([[f"Captions: {', '.join(columns)}"]], source)[0] if columns and columns != usual else None
    cells = list(zip(pictures, masks, strict=True))
    kept = spread(most, min(most, _room_for(cells)))  # Long captions leave room for fewer.
    sheet = contact_sheet([cells[at] for at in kept], PAGES_WIDTH if has_pages else SHEET_WIDTH, title)
    return Preview(sheet, [indices[at] for at in kept])


def _room_for(cells: Sequence[Cell]) -> int:
    """How many such cells fill about a screen."""
    return max(_FEWEST_IMAGES, _SHEET_AREA * len(cells) // sum(math.prod(_extent(*cell)) for cell in cells))
