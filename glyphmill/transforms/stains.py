from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.painting import mix
from glyphmill.randomness import Noise
from glyphmill.stages import Layers
from glyphmill.transforms._fields import MIDDLE, smooth
from glyphmill.values import Colour

EXAMPLES = ["--paper_stains 0.35"]
_BROWN = Colour(120, 85, 40)
# By the height of a smooth field: clean paper, the dark tide line where the water stopped, and the paler inside.
_PROFILE = np.interp(np.arange(256), MIDDLE + np.array([6, 14, 22, 70]), [0, 255, 140, 200]).astype(np.uint8)


def transform(layers: Layers, *, paper_stains: Annotated[float, Flag(least=0, most=0.4)] = 0, noise: Noise) -> Layers:
    """Brown water stains, each larger than a letter.

    paper_stains: Their opacity at the rim.
    """
    height, width = shape = layers.mask.shape
    coarse = smooth(noise, (8, 1 + 8 * width // height), 5)
    field = cv2.addWeighted(
        cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC),
        0.88,
        smooth(noise, shape, height / 8),
        0.12,
        0,
    )
    layers.background = mix(
        layers.background, _BROWN, cv2.convertScaleAbs(cv2.LUT(field, _PROFILE), alpha=paper_stains)
    )
    return layers
