from typing import Annotated

import cv2

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Ink, Reach
from glyphmill.transforms._fields import MIDDLE, smooth
from glyphmill.transforms._gaussian import gaussian

ANY_SCALE = True
EXAMPLES = ["--ink_spread 4"]
_RAGGED_CELL = 8  # canvas pixels
_WETNESS = 1.6
_DRY = 24  # levels that the paper does not take up, which ends the halo within two sigmas


def transform(ink: Ink, *, ink_spread: Annotated[float, Flag(least=0, most=8)] = 0, noise: Noise) -> Ink:
    """Let the ink soak into the paper, which gives fuller strokes, rounded corners and ragged edges.

    ink_spread: Let the ink soak into the paper by about this many canvas pixels. Strokes get fuller, corners rounder
        and edges ragged.
    """
    coverage = ink.coverage
    uptake = smooth(noise, coverage.shape, _RAGGED_CELL * ink.scale)
    halo = cv2.multiply(gaussian(coverage, ink_spread * ink.scale), uptake, scale=_WETNESS / MIDDLE)
    return Ink(cv2.max(coverage, cv2.addWeighted(halo, 1, halo, 0, -_DRY)), ink.scale) if ink_spread else ink


def reach(ink_spread: float) -> Reach:
    return Reach(2 * ink_spread)
