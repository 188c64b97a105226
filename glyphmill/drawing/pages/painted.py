"""A page's paint stage: once for the ground and the texts in its ink, then for each text that has paint of its own."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2

from glyphmill.drawing.attempts import Drawing
from glyphmill.drawing.lettering import lettering
from glyphmill.drawing.pages.inked import InkedText, passing_on_easings
from glyphmill.drawing.pages.marks import Marks
from glyphmill.drawing.steps import Plan, through
from glyphmill.drawing.text_setting import FontFiles
from glyphmill.pixels.painting import blended, mean_colour, picture_of
from glyphmill.pixels.photos import Photos
from glyphmill.sheet import Sheet
from glyphmill.stages import Layers, Pixels
from glyphmill.values import Row


class Painted(NamedTuple):
    pixels: Pixels
    own_layers: dict[int, Layers]  # by the positions of the texts that have paint of their own


def ground_and_print(layers: Layers, page: Drawing, marks: Marks, photos: Photos) -> Pixels:
    pixels = picture_of(layers, page.record).pixels
    pixels = pixels if pixels.flags.writeable and pixels.flags.owndata else pixels.copy()
    for window, dye in marks.dyes(photos):
        cv2.multiply(pixels[window], dye, pixels[window], 1 / 255)
    return pixels


def with_own_paint(
    pixels: Pixels, of_the_page: Layers, page: Drawing, texts: Sequence[InkedText], rows: Sequence[Row],
    plan: Plan, fonts: FontFiles,
) -> dict[int, Layers]:  # fmt: skip
    """It paints in place. The ground is never toned, since the rectangle would show."""
    drawings, found = [Drawing(row, page.is_new) for row in rows], {}
    ink = mean_colour(of_the_page.foreground, of_the_page.coverage)
    for at, (d, text) in enumerate(zip(drawings, texts, strict=True)):
        if not text.paint:
            continue
        d.lettering = lettering(d.row, text.shaped.typeset, text.ink, text.place, plan, fonts)
        blank = Layers(text.ink, text.ink, ink, pixels[text.window].copy(), least_contrast=of_the_page.least_contrast)
        if layers := through(text.paint, {d: blank}).get(d):
            pixels[text.window], found[at] = blended(layers), layers
    passing_on_easings(page, drawings)
    return found


def finished(pixels: Pixels, sheet: Sheet) -> Pixels:
    for finish in sheet.finishes:
        pixels = finish(pixels, sheet)
    return pixels
