import cmath
import math
from functools import partial
from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.outline import Complex
from glyphmill.randomness import Noise
from glyphmill.stages import Pixels, Sheet
from glyphmill.transforms._gaussian import gaussian
from glyphmill.transforms._sheet_light import BITS, for_drawing, in_cells, lit

EXAMPLES = ["--cast_shadow 0.45", "--cast_shadow 0.35 --cast_softness 0.3"]
_WIDE = (12, 30)  # em
_SIGMA = 2  # cells
_RING = np.exp(2j * np.pi * np.arange(24) / 24)


def _limb(start: complex, end: complex, radius: float) -> Complex:
    way = (end - start) / abs(end - start)
    return np.where(_RING.real > 1e-9, end, start) + radius * way * _RING


# In widths of the thing, with its tip at 0 and the way out of the image along x.
_ARM = _limb(1.7 + 0.1j, 30 + 3j, 0.42)
_FINGERS = [_limb(abs(at - 0.4) * 0.14 + 0.1 + 0.27j * at, 1.1 + 0.2j * at, 0.105) for at in (-1.5, -0.5, 0.5, 1.5)]
_HAND = [*_FINGERS, _limb(0.85 + 0.85j, 1.5 + 0.3j, 0.13), _limb(1.2, 1.5, 0.47), _ARM]
_PHONE = [np.array([-0.5j, 2 - 0.5j, 2 + 0.5j, 0.5j]), _limb(1.1 - 0.55j, 1.5 + 0.55j, 0.25), _ARM]
_EDGE = [np.array([-30j, 60 - 30j, 60 + 30j, 30j])]  # of a body, or of a shelf


def transform(
    sheet: Sheet,
    *,
    cast_shadow: Annotated[float, Flag(least=0, most=0.65)] = 0,
    cast_softness: Annotated[float, Flag(least=0.1, most=8, needs=("cast_shadow", None))] = 1,
    noise: Noise,
) -> Sheet:
    """Cast the shadow of a hand, a phone or a body over a page and its desk, from one side.

    cast_shadow: Cast the shadow of a hand or a phone on the page. It takes away this share of the light.
    cast_softness: Blur the edge of --cast_shadow by this sigma, in em.
    """
    which, size, turn, reach, aside = noise.fractions(5)
    # Most often it comes from below, where the photographer stands.
    way = cmath.rect(1, math.pi / 2 + math.pi * (2 * turn - 1) * abs(2 * turn - 1))
    width, height = sheet.image_size
    off_the_middle = way * complex(0.9 * reach - 0.2, aside - 0.5)
    tip = complex(width * (1 + off_the_middle.real), height * (1 + off_the_middle.imag)) / 2
    scale = way * sheet.em * np.interp(size, (0, 1), _WIDE)
    shapes = [tip + scale * own for own in (_HAND, _PHONE, _EDGE)[int(3 * which)]]
    sheet.finishes.append(partial(_cast, shapes, cast_shadow, cast_softness * sheet.em))
    return sheet


def _cast(shapes: list[Complex], darkness: float, sigma: float, pixels: Pixels, sheet: Sheet) -> Pixels:
    cell = max(sigma / _SIGMA, 4)
    light = np.full(in_cells(sheet.image_size, cell)[::-1], 255, np.uint8)
    for polygon in for_drawing(shapes, 1 / cell):
        cv2.fillPoly(light, [polygon], 255 * (1 - darkness), cv2.LINE_AA, BITS)
    return lit(pixels, gaussian(light, sigma / cell))
