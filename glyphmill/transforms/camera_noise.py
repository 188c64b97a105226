import math
from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Lettering, Picture
from glyphmill.transforms._fields import MIDDLE, SIGMA, added, white

EXAMPLES = ["--camera_noise 10 --background 110,110,110"]
_TINT = 0.3  # of the noise in lightness
# From three independent fields to R, G and B. The first is in all of them, and the others hardly change the grey.
_COLOURS = np.array([[1, _TINT, 0], [1, -_TINT / 2, -_TINT / 5], [1, 0, _TINT]])
_TO_RGB = np.column_stack([_COLOURS, MIDDLE * (1 - _COLOURS.sum(axis=1))])
_KEPT = 0.86  # of the deviation, by cubic interpolation


def transform(
    picture: Picture,
    *,
    camera_noise: Annotated[float, Flag(least=0, most=30)] = 0,
    camera_noise_size: Annotated[float, Flag(least=0, most=0.5)] = 0.08,
    noise: Noise,
    lettering: Lettering,
) -> Picture:
    """Add the soft, almost grey mottle that is left of a sensor's noise once the camera has smoothed it.

    camera_noise: Add the soft, grey mottle of a camera's photo, with this standard deviation in grey levels.
    camera_noise_size: Set the width of a blotch of --camera_noise, in em. It is at least one and a half pixels.
    """
    (height, width), cell = lettering.coverage.shape, max(camera_noise_size * lettering.em, 1.5)
    high, wide = math.ceil(height / cell), math.ceil(width / cell)
    coarse = cv2.transform(white(noise, high, 3 * wide).reshape(high, wide, 3), _TO_RGB)
    field = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    return picture.recoloured(added(picture.pixels, field, camera_noise / SIGMA / _KEPT))
