"""One sample at a size that can be seen: characters, words and lines enlarged, and pages at one that can be read."""

import math

import numpy as np
from PIL import Image, ImageDraw

from glyphmill.drawing.sample import Sample, boxes_of
from glyphmill.page import is_page, page_of

SHEET_WIDTH, CELL_HEIGHT, GAP = 1100, 64, 6
_READABLE_EM, _LEAST_PAGE_SIDE, _MOST_PAGE_PIXELS = 16, 640, 4_000_000
_BOX_COLOURS = {"lines": (0, 90, 255), "words": (0, 190, 0), "clusters": (255, 40, 40)}
_PAGE_BOX_COLOURS = {"blocks": (255, 160, 0), "lines": (0, 90, 255), "words": (0, 190, 0)}
_BASELINE_COLOUR, _IGNORED_COLOUR = (255, 160, 0), (255, 0, 255)


def for_viewing(sample: Sample, with_boxes: bool = False, height: int = CELL_HEIGHT) -> Image.Image:
    """A small image is enlarged by whole pixels, to show what a model would see. Boxes come last, and stay sharp."""
    zoom, of_a_page = zoom_of(sample, height * (1 + with_boxes)), is_page(sample.row)
    image = enlarged(sample.image, zoom)
    pen, colours = ImageDraw.Draw(image), _PAGE_BOX_COLOURS if of_a_page else _BOX_COLOURS
    for boxes in boxes_of([sample], colours) if with_boxes else ():
        for level, colour in colours.items():
            for box in boxes[level]:
                corners = [(x * zoom - 0.5, y * zoom - 0.5) for x, y in box["polygon"]]
                pen.polygon(corners, outline=_IGNORED_COLOUR if box.get("ignore") else colour)
                if not of_a_page:
                    pen.line([(x * zoom - 0.5, y * zoom - 0.5) for x, y in box.get("baseline", ())], _BASELINE_COLOUR)
    return image


def enlarged(image: Image.Image, zoom: float | None = None) -> Image.Image:
    """In RGB. Without a zoom, it gets that of a character or a word on a sheet."""
    zoom = zoom or _crop_zoom(image, CELL_HEIGHT)
    size = max(1, round(image.width * zoom)), max(1, round(image.height * zoom))
    return image.convert("RGB").resize(size, Image.Resampling.NEAREST if zoom >= 1 else Image.Resampling.LANCZOS)


def zoom_of(sample: Sample, height: int = CELL_HEIGHT) -> float:
    """At which it is good to look at. An image that is no page gets about this height, if it is smaller."""
    return _page_zoom(sample) if is_page(sample.row) else _crop_zoom(sample.image, height)


def _crop_zoom(image: Image.Image, height: int) -> float:
    whole = max(1, min(height // image.height, (SHEET_WIDTH - 2 * GAP) // image.width))
    return min(whole, (SHEET_WIDTH - 2 * GAP) / image.width, 4 * CELL_HEIGHT / image.height)


def _page_zoom(sample: Sample) -> float:
    """It goes by the smaller print, not by the paper, so a long receipt is as readable as a short one."""
    small_print = np.quantile([text.em for text in page_of(sample.row).texts] or [math.inf], 0.25, method="lower")
    wanted = max(_READABLE_EM / float(small_print), _LEAST_PAGE_SIDE / max(sample.image.size))
    return min(1, wanted, math.sqrt(_MOST_PAGE_PIXELS / math.prod(sample.image.size)))
