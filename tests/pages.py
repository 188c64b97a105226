"""Small pages that are put together by hand."""

from functools import cache

import cv2
import numpy as np

from glyphmill import Synthesizer
from glyphmill.page import Block, PageText, page_cells

LINES = ["Pack my box, quickly:", "five dozen jugs at 12.50", "jump over the lazy dog"]


@cache
def recipe(**options):
    return Synthesizer(**{"text": "ab", "font": "notosans.ttf", "random_seed": 0} | options)


def lines(texts=LINES, x=20, y=40, em=22, **fields):
    return [PageText(text, x, y + 1.6 * em * at, em, **fields) for at, text in enumerate(texts)]


def page_row(samples, texts, blocks=None, size=(320, 160), **cells):
    blocks = [Block("paragraph", (0, 0, *size))] if blocks is None else blocks
    return next(samples.rows()) | page_cells(*size, texts, blocks) | cells


def page(texts=None, blocks=None, size=(320, 160), cells=None, **options):
    """As a row that is fresh from its recipe is drawn."""
    samples = recipe(**options)
    row = page_row(samples, lines() if texts is None else texts, blocks, size, **cells or {})
    return samples.source.generator.samples([row], lambda *_: None)[0]


def again(sample):
    """As a stored row is drawn: from its cells as text."""
    return recipe().render(
        {name: str(cell) for name, cell in sample.row.items() if cell is not None and name not in sample.measured}
    )


def near(polygon, where):
    """Those of these pixels whose centres are in the polygon, or within a pixel of it."""
    found, polygon = np.zeros_like(where), np.float32(polygon)
    places = np.argwhere(where)[:, ::-1]
    for x, y in places[((places > polygon.min(axis=0) - 2) & (places < polygon.max(axis=0) + 2)).all(axis=1)].tolist():
        found[y, x] = cv2.pointPolygonTest(polygon, (x + 0.5, y + 0.5), True) >= -1
    return found


def ignored(sample, level="words"):
    return [box["text"] for box in sample.boxes[level] if box.get("ignore")]


def extent(box):
    """Left, top, right, bottom."""
    return *np.min(box["polygon"], axis=0), *np.max(box["polygon"], axis=0)
