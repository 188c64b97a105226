from typing import Annotated

import cv2

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Layers, Lettering, Pixels
from glyphmill.transforms._fields import MIDDLE, SIGMA, smooth

PER_WRITER = True
EXAMPLES = ["--pencil_grain 0.6 --pen_width 0.2", "--ink_fading 0.5"]
_GRAINS_A_HEIGHT, _FADES_A_HEIGHT = 40, 3.5
_PALEST = 70  # of 255


def transform(
    layers: Layers,
    *,
    pencil_grain: Annotated[float, Flag(least=0, most=0.7)] = 0,
    ink_fading: Annotated[float, Flag(least=0, most=0.6)] = 0,
    noise: Noise,
    lettering: Lettering,
) -> Layers:
    """Make the ink cover unevenly, as a pencil does. Every pixel keeps over a quarter of its ink, and the mask is
    unchanged.

    pencil_grain: Make the strokes grainy, as a pencil does. The palest specks lose this share of their ink.
    ink_fading: Let whole stretches of writing lose this share of their ink, as when the hand lightens or the pen runs
        low.
    """
    shape = layers.coverage.shape
    kept: list[Pixels] = []
    for lost, cells in ((pencil_grain, _GRAINS_A_HEIGHT), (ink_fading, _FADES_A_HEIGHT)):
        if lost:
            field, gain = smooth(noise, shape, lettering.line_height / cells), 255 * lost / (2 * SIGMA)
            kept.append(cv2.addWeighted(field, gain, field, 0, 255 * (1 - lost / 3) - MIDDLE * gain))
    if kept:
        both = kept[0] if len(kept) == 1 else cv2.multiply(kept[0], kept[1], scale=1 / 255)
        layers.coverage = cv2.multiply(layers.coverage, both.clip(_PALEST), scale=1 / 255)
    return layers
