"""Real crops beside synthetic ones."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from glyphmill.drawing.enlarging import CELL_HEIGHT, GAP
from glyphmill.showing.contact_sheet import contact_sheet
from glyphmill.stages import Pixels

_HALF_WIDTH, _HEIGHT, _TITLE_HEIGHT, _GUTTER = 700, 900, 26, 16


def side_by_side(real: Sequence[Pixels], synthetic: Sequence[Pixels]) -> Image.Image:
    """Both enlarged by the same whole factor."""
    zoom = max(CELL_HEIGHT // max(map(len, real)), 1)
    halves = {"Real": _half(real, zoom), "Synthetic": _half(synthetic, zoom)}
    height = _TITLE_HEIGHT + max(half.height for half in halves.values())
    sheet = Image.new("RGB", (2 * _HALF_WIDTH + _GUTTER, height), "white")
    for left, (title, half) in zip((0, _HALF_WIDTH + _GUTTER), halves.items(), strict=True):
        ImageDraw.Draw(sheet).text((left + GAP, 3), title, "black", font_size=17)
        sheet.paste(half.getpixel((0, 0)) or 0, (left, _TITLE_HEIGHT, left + _HALF_WIDTH, height))
        sheet.paste(half, (left, _TITLE_HEIGHT))
    return sheet


def _half(images: Sequence[Pixels], zoom: int) -> Image.Image:
    """As many as fit. Long lines are cut off, not shrunk, so that their pixels can be compared."""
    cells, room = [], 0.8 * _HALF_WIDTH * _HEIGHT
    for pixels in images:
        cell = Image.fromarray(pixels[:, : (_HALF_WIDTH - 2 * GAP) // zoom].repeat(zoom, 0).repeat(zoom, 1))
        cells.append((cell, None))
        if (room := room - (cell.width + GAP) * (cell.height + GAP)) < 0:
            break
    return contact_sheet(cells, _HALF_WIDTH)
