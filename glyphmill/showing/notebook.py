"""A recipe, a list of samples and an episode as a notebook shows them: each as one PNG file."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from glyphmill.dataset.sources.synthesis import Synthesis
from glyphmill.drawing.displaying import notebook_png
from glyphmill.drawing.enlarging import GAP, SHEET_WIDTH, enlarged, for_viewing
from glyphmill.drawing.sample import Sample
from glyphmill.page import is_page
from glyphmill.showing.captions import caption_lines, captions
from glyphmill.showing.contact_sheet import INK, PAGES_WIDTH, PAPER, contact_sheet, preview_sheet, spread
from glyphmill.stages import Pixels

_MOST_IMAGES, _MOST_PAGES, _MOST_WAYS, _LONGEST_CLASS = 45, 4, 20, 30
_BETWEEN = 5 * GAP  # the support and the queries


def recipe_png(source: Synthesis, title: str) -> bytes:
    most = _MOST_PAGES if is_page(source.rows([0])[0]) else _MOST_IMAGES
    sheet, indices = preview_sheet(source, source.count, most=most)
    return _titled(sheet, title, len(indices), source.count, source)


def samples_png(samples: Sequence[Sample], source: Synthesis, title: str) -> bytes:
    has_pages = is_page(samples[0].row)
    shown = [samples[at] for at in spread(len(samples), min(len(samples), _MOST_PAGES if has_pages else _MOST_IMAGES))]
    masks = [None] * len(shown) if has_pages else captions([caption_lines(s.row, ["text"]) for s in shown], source)
    cells = list(zip(map(for_viewing, shown), masks, strict=True))
    sheet = contact_sheet(cells, PAGES_WIDTH if has_pages else SHEET_WIDTH)
    return _titled(sheet, title, len(shown), len(samples), source)


def episode_png(classes: Sequence[object], support: Sequence[Pixels], query: Sequence[Pixels], title: str) -> bytes:
    """A row for each class. `support` and `query` have the images of each."""
    ways, (wide, high) = min(len(classes), _MOST_WAYS), _picture(support[0][0]).size
    room = max(2, (SHEET_WIDTH - 200) // (wide + GAP))
    shots = min(len(support[0]), max(room // 2, room - len(query[0])))
    queries = min(len(query[0]), room - shots)
    names = [caption_lines({"text": str(name)[:_LONGEST_CLASS]}, ["text"])[:1] for name in classes[:ways]]
    *labels, of_support, of_query = captions([*names, ["Support"], ["Query"]])
    left = max(label.width for label in labels) + 3 * GAP
    middle = left + max(shots * (wide + GAP), of_support.width) + _BETWEEN
    top, step = of_support.height + GAP, max(high, *(label.height for label in labels)) + GAP
    sheet = Image.new("RGB", (middle + max(queries * (wide + GAP), of_query.width), top + ways * step), PAPER)
    for x, heading, images, count in ((left, of_support, support, shots), (middle, of_query, query, queries)):
        sheet.paste(INK, (x, 0), heading)
        for way, at in np.ndindex(ways, count):
            sheet.paste(_picture(images[way][at]), (x + at * (wide + GAP), top + way * step))
    for way, label in enumerate(labels):
        sheet.paste(INK, (GAP, top + way * step + (high - label.height) // 2), label)
    return _titled(sheet, title, ways * (shots + queries), len(classes) * (len(support[0]) + len(query[0])))


def _picture(pixels: Pixels) -> Image.Image:
    return enlarged(Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels))


def _titled(sheet: Image.Image, title: str, shown: int, count: int, source: Synthesis | None = None) -> bytes:
    sheet.thumbnail((SHEET_WIDTH - 2 * GAP, sheet.height), Image.Resampling.LANCZOS)  # so that the title keeps its size
    [mask] = captions([[title if shown == count else f"{title}: {shown} of its images"]], source)
    return notebook_png(contact_sheet([(sheet, None)], title=mask))
