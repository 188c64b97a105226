"""What a page's sheet lies on, which shows round it and wherever paper is missing."""

from collections.abc import Callable

import cv2
import numpy as np

from glyphmill.outline import Complex, as_complex
from glyphmill.stages import Pixels, Sheet
from glyphmill.transforms._fields import in_rgb
from glyphmill.transforms._gaussian import gaussian
from glyphmill.transforms._laying import grown
from glyphmill.transforms._sheet_light import BITS, for_drawing, in_cells, lit, seen

Ground = Callable[[int, int, float], Pixels]  # from a width, a height and the pixels in an em to a new RGB picture
_GROUND_EM, _SHADOW_EM = 8, 5  # pixels: how finely each is worked out
_SOFTNESS = 0.25  # em
_BLACK = 14
_SPILL = 0.5  # pixels: how far OpenCV's smooth fill goes past a polygon


class Beneath:
    def __init__(self, _: Sheet) -> None:
        self.ground: Ground = lambda width, height, _: np.full((height, width, 3), _BLACK, np.uint8)
        self.missing: list[Complex] = []  # polygons on the flat sheet
        self.shadow, self.shadow_offset = 0.0, 0j  # the share of the light that the sheet takes; in em

    def __call__(self, pixels: Pixels, sheet: Sheet) -> Pixels:
        size, edge = sheet.image_size, as_complex(sheet.edge(128))
        paper = np.zeros(size[::-1], np.uint8)
        cv2.fillPoly(paper, for_drawing([grown(edge, -_SPILL)]), 255, cv2.LINE_AA, BITS)
        for polygon in for_drawing(grown(own, -_SPILL) for own in seen(sheet, self.missing)):
            cv2.fillPoly(paper, [polygon], 0, cv2.LINE_AA, BITS)  # one by one, or overlaps would cancel
        cell = max(sheet.em / _GROUND_EM, 2)
        ground = self.ground(*in_cells(size, cell), sheet.em / cell)
        if self.shadow:
            ground = lit(ground, self._light(paper, sheet.em))
        ground = cv2.resize(ground, size)
        return cv2.add(lit(pixels, paper), lit(ground, in_rgb(~paper)), pixels)

    def _light(self, paper: Pixels, em: float) -> Pixels:
        cell = max(em / _SHADOW_EM, 2)
        offset = self.shadow_offset * em
        shrinking = np.array([[cell, 0, cell / 2 - offset.real], [0, cell, cell / 2 - offset.imag]])
        size = in_cells((paper.shape[1], len(paper)), cell)
        small = cv2.warpAffine(paper, shrinking, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return cv2.convertScaleAbs(gaussian(small, _SOFTNESS * em / cell), alpha=-self.shadow, beta=255)
