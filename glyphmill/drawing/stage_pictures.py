"""A text or a page as it was after each stage, for people to look at. Only a watched generator makes these."""

from collections.abc import Sequence

import cv2
import numpy as np

from glyphmill.drawing.framing import Place
from glyphmill.drawing.pages.inked import InkedText, together
from glyphmill.drawing.pages.placing import on_the_sheet
from glyphmill.freetype_text_generator import rasterize
from glyphmill.outline import LEAST_BOX_EM, Outline, corners
from glyphmill.page import Page
from glyphmill.stages import Pixels

_EM, _LONGEST_SIDE, _MARGIN = 160, 1600, 0.1  # pixels, pixels, em


class StagePictures(dict[str, Pixels]):
    """By stage, for the last try at the last row. After the image stage there is the sample itself."""

    def of_text(self, as_set: Outline, warped: Outline, place: Place, ink: Pixels, painted: Pixels) -> None:
        self._keep(painted, layout=_by_itself(as_set), outline=_by_itself(warped), frame=_in_place(place), ink=ink)

    def of_page(self, page: Page, texts: Sequence[InkedText], ink: Pixels, painted: Pixels) -> None:
        layout, outline = np.zeros((2, page.height, page.width), np.uint8)
        for text, where in zip(texts, page.texts, strict=True):
            as_set = text.shaped._replace(outline=text.shaped.typeset.outline)
            _add(as_set.outline.moved(on_the_sheet(as_set, where, page.width, page.height).points), layout)
            _add(text.shaped.outline.moved(text.flat.points), outline)
        sheet = together(((text.window, _in_place(text.place)) for text in texts), ink.shape[::-1])
        self._keep(painted, layout=layout, outline=outline, sheet=sheet, ink=ink)

    def _keep(self, painted: Pixels, **coverages: Pixels) -> None:
        self.update({stage: 255 - coverage for stage, coverage in coverages.items()}, paint=painted.copy())


def _by_itself(outline: Outline) -> Pixels:
    """Before the frame stage a text has no size."""
    low, high = corners(outline.ink_points)
    size = np.maximum(high - low, LEAST_BOX_EM) + 2 * _MARGIN
    em = min(_EM, _LONGEST_SIDE / size.max())
    coverage = np.zeros(np.ceil(size * em).astype(int)[::-1], np.uint8)
    _add(outline.moved(((outline.ink_points - (low + high) / 2) * (1, -1) + size / 2) * em), coverage)
    return coverage


def _in_place(place: Place) -> Pixels:
    return rasterize(place.batch.outline(place.at), place.width, place.height)


def _add(outline: Outline, coverage: Pixels) -> None:
    """The outline is in pixels. Centre lines have no width until a pen inks them, so they are drawn as hairlines."""
    cv2.max(coverage, rasterize(outline, *coverage.shape[::-1]), coverage)
    if outline.traced:
        strokes = np.split(np.round(outline.ink_points * 16).astype(np.int32), outline.contour_ends[:-1] + 1)
        cv2.polylines(coverage, strokes, False, (255,), 1, cv2.LINE_AA, 4)
