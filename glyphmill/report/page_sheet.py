"""A few whole pages on one picture, large enough to be read."""

from PIL import Image, ImageDraw

from glyphmill.dataset.sources.synthesis import Synthesis
from glyphmill.drawing.sample import Sample, boxes_of
from glyphmill.report.contact_sheet import GAP, contact_sheet

MOST_PAGES, _USUALLY = 12, 6
_LONGEST_SIDE, _SHEET_WIDTH = 1400, 3000 + 4 * GAP
_COLOURS = {"blocks": (255, 160, 0), "lines": (0, 90, 255), "words": (0, 190, 0)}
_IGNORED = (255, 0, 255)


def page_sheet(source: Synthesis, count: int | None) -> Image.Image:
    """Pages from all through the first `count`; with None, the first ones. Each is drawn and shrunk by itself."""
    shown, with_boxes = min(count or _USUALLY, MOST_PAGES), source.recipe.values.get("output_boxes", False)
    samples = (source.samples([at * (count or shown) // shown])[0] for at in range(shown))
    return contact_sheet([(_picture(own, with_boxes), None) for own in samples], _SHEET_WIDTH)


def _picture(sample: Sample, with_boxes: bool) -> Image.Image:
    """The boxes are drawn last, so that their lines stay thin and sharp."""
    image = sample.image.convert("RGB")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.LANCZOS)
    pen, zoom = ImageDraw.Draw(image), image.width / sample.image.width
    for boxes in boxes_of([sample], _COLOURS) if with_boxes else ():
        for kind, colour in _COLOURS.items():
            for box in boxes[kind]:
                corners = [(x * zoom - 0.5, y * zoom - 0.5) for x, y in box["polygon"]]
                pen.polygon(corners, outline=_IGNORED if box.get("ignore") else colour)
    return image
