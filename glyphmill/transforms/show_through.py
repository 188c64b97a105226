from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.painting import as_pixels
from glyphmill.randomness import Noise
from glyphmill.stages import Layers, Lettering
from glyphmill.transforms._fields import in_rgb
from glyphmill.transforms._gaussian import gaussian

EXAMPLES = ["--show_through 0.2"]
_SOFTNESS = 0.025  # sigma, in heights


def transform(
    layers: Layers, *, show_through: Annotated[float, Flag(least=0, most=0.25)] = 0, noise: Noise, lettering: Lettering
) -> Layers:
    """Other words on the back of the sheet: mirrored, soft, and out of step with the line.

    show_through: The share of the paper's light that it takes away. It is kept low, so that it is never taken for
        the text.
    """
    height, width = lettering.line_height, layers.mask.shape[1]
    across, down = noise.fractions(2)
    mirrored = cv2.flip(lettering.other_text, 1)
    back = np.roll(mirrored, (int((0.15 + 0.7 * down) * height), int(across * width)), axis=(0, 1))
    light = cv2.convertScaleAbs(gaussian(back, _SOFTNESS * height), alpha=-show_through, beta=255)
    layers.background = cv2.multiply(as_pixels(layers.background, light.shape), in_rgb(light), scale=1 / 255)
    return layers
