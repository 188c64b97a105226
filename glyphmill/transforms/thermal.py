from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Guard, Layers, Lettering, Pixels, Reach
from glyphmill.text.unicode import pattern
from glyphmill.transforms._fields import MIDDLE, SIGMA, smooth, white
from glyphmill.transforms._gaussian import gaussian
from glyphmill.transforms._printing import COARSEST, fine_em, keeps_shapes, print_on, ridges

PER_WRITER = True
EXAMPLES = ["--thermal 0.06", "--thermal 0.05 --thermal_heat -0.6 --thermal_streaks 0.7"]
_HEAT_LEVELS, _LEAST_RIDGE = 85, 48
_ROUNDING = 0.3  # sigma, in dots
_STREAK, _PATCH = 0.09, 0.16  # em
_PALEST = 0.3
# In these scripts a dot that falls on two heaters makes another letter, so it must be wider than both.
_COUNTING_DOTS, _AMONG_DOTS = r"[\p{Script=Arabic}\p{Script=Syriac}]", 0.04


def transform(
    layers: Layers,
    *,
    thermal: Annotated[float, Flag(least=0, most=COARSEST)] = 0,
    thermal_heat: Annotated[float, Flag(least=-1, most=1, dropped_by=["thermal=off"])] = 0,
    thermal_streaks: Annotated[float, Flag(least=0, most=1, dropped_by=["thermal=off"])] = 0,
    noise: Noise,
    lettering: Lettering,
    guard: Guard,
) -> Layers:
    """Print the text as a till or a fax does, in square dots from a row of heaters that wear unevenly.

    thermal: Print the text as a thermal till printer or a fax does, in square dots of this side, in em. A till has
        about 0.045.
    thermal_heat: Set the heat of --thermal. Below 0 the strokes are lean and broken, and above 0 they are fat.
    thermal_streaks: Fade the print of --thermal in streaks and specks. 0 is even, and at 1 three tenths of the ink
        still stay.
    """
    plain, em = layers.coverage, lettering.em
    height, width = plain.shape
    most = _AMONG_DOTS if guard.minds_marks or pattern(_COUNTING_DOTS).search(lettering.text) else COARSEST
    if thermal > (coarsest := round(min(most, COARSEST * fine_em(lettering) / em), 4)):
        guard.text_lost(thermal=coarsest)
    side = max(thermal * em, 1)
    columns, rows = max(round(width / side), 1), max(round(height / side), 1)
    covered = cv2.resize(plain, (columns, rows), interpolation=cv2.INTER_AREA)
    # Dots that are finer than the pixels leave their grey edges.
    dots: Pixels = covered
    if side > 1:
        dots = cv2.threshold(covered, MIDDLE - _HEAT_LEVELS * thermal_heat, 255, cv2.THRESH_BINARY)[1]
        dots = cv2.max(dots, ridges(covered, _LEAST_RIDGE))
    shape = cv2.resize(dots, (width, height), interpolation=cv2.INTER_AREA)
    if not keeps_shapes(plain, shape, lettering.em):
        guard.text_lost()
    shape = gaussian(shape, _ROUNDING * (side - 1))
    if not thermal_streaks:
        return print_on(layers, shape)
    heaters = smooth(noise, (1, columns), _STREAK * em / side).astype(np.float32) - MIDDLE
    specks = cv2.addWeighted(white(noise, rows, columns), 0.45, smooth(noise, dots.shape, _PATCH * em / side), 0.55, 0)
    lost = thermal_streaks * (0.3 + (heaters + specks - MIDDLE) * (0.45 / SIGMA))
    darkness = (255 * (1 - lost).clip(_PALEST, 1)).astype(np.uint8)
    return print_on(layers, shape, cv2.resize(darkness, (width, height)))


def reach(thermal: float = 0, **_: float) -> Reach:
    return Reach(em=thermal * (1 + 2 * _ROUNDING))
