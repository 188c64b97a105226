"""A page's paint stage: once for the ground and the texts in its ink, then for each text that has paint of its own."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from glyphmill.drawing.attempts import Drawing
from glyphmill.drawing.lettering import lettering
from glyphmill.drawing.pages.inked import InkedText, passing_on_easings, together
from glyphmill.drawing.pages.marks import Marks
from glyphmill.drawing.pages.placing import Window, window_round
from glyphmill.drawing.steps import Plan, through
from glyphmill.drawing.text_setting import FontFiles
from glyphmill.pixels.painting import blended, mean_colour, picture_of
from glyphmill.pixels.photos import Photos
from glyphmill.sheet import Sheet
from glyphmill.stages import Layers, Pixels
from glyphmill.values import Row


@dataclass
class Masks:
    """What the paint has made of each text's ink. They are found on demand."""

    texts: Sequence[InkedText]
    of_the_page: Pixels  # with the marks that are in its ink
    spread: float  # in pixels, how far the page's paint may have taken the ink; 0 where it has not changed it
    own: dict[int, Pixels]  # by the positions of the texts that have paint of their own
    # The image stage keeps rules as it keeps strokes, but the mask that is saved is of the texts alone.
    shows_marks: bool = True

    @cached_property
    def each(self) -> list[tuple[Window, Pixels]]:
        return [(own.window, self.own[at]) if own.paint else self._printed(own) for at, own in enumerate(self.texts)]

    def whole(self) -> Pixels:
        if not self.shows_marks:
            return together(self.each, self.of_the_page.shape[::-1])
        others = ((self.texts[at].window, mask) for at, mask in self.own.items())
        return together([(np.s_[:, :], self.of_the_page), *others], self.of_the_page.shape[::-1])

    def _printed(self, text: InkedText) -> tuple[Window, Pixels]:
        """The part of the page's mask that is this text's."""
        if not self.spread:
            return text.window, text.ink
        (rows, columns), reach = text.window, math.ceil(self.spread)
        corners = np.array([[columns.start, rows.start], [columns.stop, rows.stop]])
        window = window_round(corners, reach, self.of_the_page.shape[::-1])
        above, before = rows.start - window[0].start, columns.start - window[1].start
        below, after = window[0].stop - rows.stop, window[1].stop - columns.stop
        ink = cv2.copyMakeBorder(text.ink, above, below, before, after, cv2.BORDER_CONSTANT, value=0)
        near = cv2.dilate(cv2.threshold(ink, 0, 255, cv2.THRESH_BINARY)[1], np.ones((2 * reach + 1,) * 2, np.uint8))
        return window, cv2.min(self.of_the_page[window], near)


class Painted(NamedTuple):
    pixels: Pixels
    coverage: Pixels  # of all the texts, as they were inked
    masks: Masks
    strictness: float  # of the limits on contrast


def ground_and_print(layers: Layers, page: Drawing, marks: Marks, photos: Photos) -> Pixels:
    pixels = picture_of(layers, page.record).pixels
    pixels = pixels if pixels.flags.writeable and pixels.flags.owndata else pixels.copy()
    for window, dye in marks.dyes(photos):
        cv2.multiply(pixels[window], dye, pixels[window], 1 / 255)
    return pixels


def with_own_paint(
    pixels: Pixels, of_the_page: Layers, page: Drawing, texts: Sequence[InkedText], rows: Sequence[Row],
    plan: Plan, fonts: FontFiles,
) -> dict[int, Pixels]:  # fmt: skip
    """It paints in place, and gives their masks. The ground is never toned, since the rectangle would show."""
    drawings, found = [Drawing(row, page.is_new) for row in rows], {}
    ink = mean_colour(of_the_page.foreground, of_the_page.coverage)
    for at, (d, text) in enumerate(zip(drawings, texts, strict=True)):
        if not text.paint:
            continue
        d.lettering = lettering(d.row, text.shaped.typeset, text.ink, text.place, plan, fonts)
        blank = Layers(text.ink, text.ink, ink, pixels[text.window].copy(), least_contrast=of_the_page.least_contrast)
        if layers := through(text.paint, {d: blank}).get(d):
            pixels[text.window], found[at] = blended(layers), layers.mask
    passing_on_easings(page, drawings)
    return found


def finished(pixels: Pixels, sheet: Sheet) -> Pixels:
    for finish in sheet.finishes:
        pixels = finish(pixels, sheet)
    return pixels
