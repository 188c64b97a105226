from functools import partial
from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.randomness import Floats, Noise
from glyphmill.stages import Pixels, Sheet
from glyphmill.transforms._fields import in_rgb
from glyphmill.transforms._laying import widen

EXAMPLES = ["--scanner_border 1.5"]
_CHANCE = 0.4  # of each side besides the first
_FRINGE, _FRINGE_EM, _WAVER = 0.4, 0.6, 3  # the share of the light that goes beside the band, and how far; em
_BLACK = 0.05


def transform(sheet: Sheet, *, scanner_border: Annotated[float, Flag(least=0, most=10)] = 0, noise: Noise) -> Sheet:
    """Add dark bands to some sides of a page, as a copier does that sees past its lid. The image grows by them.

    scanner_border: Add dark bands of up to this width in em to some sides of a page, as a copier does that sees past
        its lid. The image grows by them.
    """
    first, softness, *chances = noise.fractions(6)
    widths = [
        round(scanner_border * sheet.em * (1 if side == int(4 * first) else (chance < _CHANCE) * (1 - 2 * chance)))
        for side, chance in enumerate(chances)
    ]
    widen(sheet, *widths)
    for side, width in enumerate(widths):
        if width:
            knots = 3 + int(sheet.image_size[1 - side % 2] / (_WAVER * sheet.em))
            start, end = 0.65 + noise.signed(2, bound=0.6)
            shares = np.linspace(start, end, knots) + noise.signed(knots, bound=0.05)
            sheet.finishes.append(partial(_darkened, side, width * shares.clip(0, 1), softness))
    return sheet


def _darkened(side: int, widths: Floats, softness: float, pixels: Pixels, sheet: Sheet) -> Pixels:
    """Sides count from the left one, clockwise."""
    fringe = 1 + _FRINGE_EM * sheet.em * softness
    strip = (pixels if side % 2 else pixels.swapaxes(0, 1))[:: -1 if side > 1 else 1][: int(widths.max() + 4 * fringe)]
    ends = cv2.resize(widths.astype(np.float32)[None], (strip.shape[1], 1))
    beyond = np.arange(len(strip), dtype=np.float32)[:, None] + 1 - ends
    light = beyond.clip(_BLACK, 1) * (1 - _FRINGE * (1 - beyond / (4 * fringe)).clip(0, 1) ** 3)
    strip[:] = cv2.multiply(np.ascontiguousarray(strip), in_rgb(cv2.convertScaleAbs(light, alpha=255)), scale=1 / 255)
    return pixels
