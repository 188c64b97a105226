"""Many samples on one picture, each above its label."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from glyphmill.data_generator import Generator
from glyphmill.dataset.sources.synthesis import Synthesis
from glyphmill.drawing.sample import Sample
from glyphmill.drawing.standards import Standards
from glyphmill.font_library.loading import bundled_fonts
from glyphmill.font_library.matching.matcher import FontMatcher
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws
from glyphmill.recipes.core_options import CORE_INPUTS
from glyphmill.rows import as_rows
from glyphmill.values import Row, drawn_text

SHEET_WIDTH, CELL_HEIGHT, CAPTION_HEIGHT, GAP = 1100, 64, 16, 6
_GOLDEN = 0.618034
_PAPER = (228, 228, 232)
_BOX_COLOURS = {"lines": (0, 90, 255), "words": (0, 190, 0), "clusters": (255, 40, 40)}
_BASELINE_COLOUR = (255, 160, 0)


def contact_sheet(cells: Sequence[tuple[Image.Image, Image.Image | None]], width: int = SHEET_WIDTH) -> Image.Image:
    """Pictures in rows, each with an optional caption."""
    places, x, y, row_height = [], GAP, GAP, 0
    for picture, caption in cells:
        if x > GAP and x + picture.width + GAP > width:
            x, y, row_height = GAP, y + row_height + GAP, 0
        places.append((x, y))
        x += picture.width + GAP
        row_height = max(row_height, picture.height + (caption.height + 2 if caption else 0))
    right = max(x + picture.width for (x, _), (picture, _) in zip(places, cells, strict=True))
    sheet = Image.new("RGB", (right + GAP, y + row_height + GAP), _PAPER)
    for (x, y), (picture, caption) in zip(places, cells, strict=True):
        sheet.paste(picture, (x, y))
        if caption:
            caption.thumbnail((picture.width, caption.height))
            sheet.paste((70, 70, 90), (x + (picture.width - caption.width) // 2, y + picture.height + 2), caption)
    return sheet


def enlarged(sample: Sample, with_boxes: bool = False) -> Image.Image:
    """By whole pixels, so that the sheet shows what a model would see."""
    image = sample.image.convert("RGB")
    zoom = max(1, min(CELL_HEIGHT * (1 + with_boxes) // image.height, SHEET_WIDTH // image.width))
    image = image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
    pen = ImageDraw.Draw(image)
    for kind, colour in _BOX_COLOURS.items() if with_boxes else ():
        for box in sample.boxes[kind]:
            pen.polygon([(x * zoom - 0.5, y * zoom - 0.5) for x, y in box["polygon"]], outline=colour)
            pen.line([(x * zoom - 0.5, y * zoom - 0.5) for x, y in box.get("baseline", ())], _BASELINE_COLOUR)
    image.thumbnail((SHEET_WIDTH - 2 * GAP, 4 * CELL_HEIGHT))
    return image


def captions(samples: Sequence[Sample], generator: Generator) -> list[Image.Image]:
    """The labels as masks, in Noto Sans where it has them: in the image's own font, a wrong glyph would look right."""
    fonts = [font for font in bundled_fonts() if font.file.name.startswith("notosans")]
    plain = Generator(generator.transforms, (font.file for font in fonts), Photos(), Standards())
    texts = [drawn_text(sample.row) for sample in samples]
    language = {name: samples[0].row[name] for name in ["language"] if name in samples[0].row}
    matcher = FontMatcher(fonts, set("".join(texts)), True, language)
    rows = as_rows(matcher.choose_columns(texts, Draws("captions", np.zeros(len(texts), np.int64))), len(texts))
    return [
        _caption(row | language | {"text": text, "font_size": sample.row["font_size"]}, plain)
        if row["font_file"]
        else _caption(sample.row, generator)
        for sample, text, row in zip(samples, texts, rows, strict=True)
    ]


def _caption(row: Row, generator: Generator) -> Image.Image:
    row = {name: row[name] for name in (*CORE_INPUTS, "font_size") if name in row}
    row |= {f"margin_{side}": 0 for side in ("top", "left", "bottom", "right")}
    height = CAPTION_HEIGHT * (1 + row["text"].count("\n"))
    mask = generator.samples([row | {"image_height_resolution": 2 * height, "image_mode": "L"}])[0].mask
    return mask.reduce(2)


def preview_sheet(source: Synthesis, count: int | None, most: int = 120) -> Image.Image:
    """Samples from all through the first `count`; with None, the first ones."""
    with_boxes = source.recipe.values.get("output_boxes", False)
    cells = [enlarged(sample, with_boxes) for sample in source.samples(range(min(8, count or 8)))]
    area = sum((cell.width + GAP) * (cell.height + CAPTION_HEIGHT + GAP) for cell in cells) // len(cells)
    shown = min(most, count or most, max(12, SHEET_WIDTH * 700 // area))
    # One from each stretch, but not at even steps, which would meet the same levels of a grid every time.
    starts = [number * (count or shown) // shown for number in range(shown + 1)]
    indices = [start + int(at * _GOLDEN % 1 * (stop - start)) for at, (start, stop) in enumerate(pairwise(starts))]
    samples = source.samples(indices)
    pictures = [enlarged(sample, with_boxes) for sample in samples]
    return contact_sheet(list(zip(pictures, captions(samples, source.generator), strict=True)))
