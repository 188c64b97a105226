import cmath
from functools import partial
from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.outline import Complex
from glyphmill.randomness import Noise
from glyphmill.stages import Pixels, Sheet
from glyphmill.transforms._laying import hide
from glyphmill.transforms._sheet_light import BITS, for_drawing, seen

EXAMPLES = ["--staples 2"]
_LENGTH, _OF_THE_SHEET = 3, 0.16  # em; at most this share of its shorter side
_ENDS = np.exp(1j * np.pi * np.linspace(-0.5, 0.5, 5))


def _bar(length: float, radius: float) -> Complex:
    half = length / 2 + radius * _ENDS
    return np.concatenate([half, -half])


# In lengths of the staple, from below: the wire with its shadow, the two holes, and the gleam.
_WIRE = _bar(1, 0.035)
_PARTS = ((_WIRE, 75), (_bar(0, 0.05) - 0.48, 35), (_bar(0, 0.05) + 0.48, 35), (_bar(0.85, 0.008) - 0.01j, 175))


def transform(sheet: Sheet, *, staples: Annotated[int, Flag(least=0, most=6)] = 0, noise: Noise) -> Sheet:
    """Put staples near the top of a page. The boxes of words under them are marked `ignore`.

    staples: Put this many staples near the top of the page, most often in its left corner. The boxes of words under
        them are marked `ignore`.
    """
    length = min(_LENGTH * sheet.em, _OF_THE_SHEET * min(sheet.width, sheet.height))
    parts = []
    for _ in range(staples):
        corner, across, down, turn = noise.fractions(4)
        x = length * (0.7 + 0.8 * across)
        x = x if corner < 0.6 else sheet.width - x if corner < 0.8 else x + across * (sheet.width - 3 * length)
        way = cmath.rect(length, -1.2 * turn + 0.3 if corner < 0.6 else 1.2 * turn - 0.4)
        middle = complex(x, abs(way.imag) / 2 + length * (0.2 + 0.5 * down))
        hide(sheet, [middle + way * _WIRE])
        parts += [(middle + way * shape, grey) for shape, grey in _PARTS]
    sheet.finishes.append(partial(_drawn, parts))
    return sheet


def _drawn(parts: list[tuple[Complex, int]], pixels: Pixels, sheet: Sheet) -> Pixels:
    for polygon, (_, grey) in zip(for_drawing(seen(sheet, (shape for shape, _ in parts))), parts, strict=True):
        cv2.fillPoly(pixels, [polygon], (grey,) * 3, cv2.LINE_AA, BITS)
    return pixels
