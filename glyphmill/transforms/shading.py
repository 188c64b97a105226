from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.painting import as_pixels
from glyphmill.randomness import Noise
from glyphmill.stages import Fill, Layers, Pixels
from glyphmill.transforms._fields import MIDDLE, added

EXAMPLES = ["--ground_shading 50 --background 90,150,210", "--text_shading 80 --stroke_fill 150,60,20"]
_TINT = 0.25  # of the change in lightness

Levels = Annotated[float, Flag(least=0, most=128)]


def transform(layers: Layers, *, ground_shading: Levels = 0, text_shading: Levels = 0, noise: Noise) -> Layers:
    """Add gradients of colour, as on a curved or printed sign and on metal letters.

    ground_shading: Let the background get lighter or darker from corner to corner, by up to this many grey levels.
    text_shading: Let the text get lighter or darker in bands from top to bottom, by up to this many grey levels.
    """
    shape = layers.mask.shape
    if ground_shading:
        layers.background = _shaded(layers.background, shape, (2, 2), ground_shading, noise)
    if text_shading:
        layers.foreground = _shaded(layers.foreground, shape, (4, 1), text_shading, noise)
    return layers


def _shaded(fill: Fill, shape: tuple[int, ...], knots: tuple[int, int], levels: float, noise: Noise) -> Pixels:
    draws = noise.signed(*knots, 4, bound=(MIDDLE - 1) / (1 + _TINT))
    field = (MIDDLE + draws[..., :1] + _TINT * draws[..., 1:]).astype(np.uint8)
    return added(as_pixels(fill, shape), cv2.resize(field, shape[::-1]), levels / MIDDLE)
