from typing import Annotated

import cv2

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Layers, Lettering
from glyphmill.transforms._fields import MIDDLE, SIGMA, smooth

EXAMPLES = ["--dropouts 0.25"]
_SPOTS_A_HEIGHT = 24
_WINDOWS_A_HEIGHT = 10
_MOST_LOST = 0.35
_EDGE_GAIN = 12
_ENLARGED_SIGMA = 0.7 * SIGMA  # interpolation evens the field out


def transform(
    layers: Layers, *, dropouts: Annotated[float, Flag(least=0, most=0.5)] = 0, noise: Noise, lettering: Lettering
) -> Layers:
    """Leave pale spots where the ink did not take. No dot or stroke loses much over a third of its ink, and the mask is
    unchanged.

    dropouts: Leave pale spots where the ink did not take, on about this share of it.
    """
    if not dropouts:
        return layers
    from statistics import NormalDist

    ink, height = layers.coverage, lettering.line_height
    field = smooth(noise, ink.shape, height / _SPOTS_A_HEIGHT)
    level = MIDDLE - _ENLARGED_SIGMA * NormalDist().inv_cdf(dropouts)
    spots = cv2.addWeighted(field, _EDGE_GAIN, field, 0, MIDDLE - _EDGE_GAIN * level)
    lost = cv2.multiply(ink, spots, scale=1 / 255)
    window = (2 * max(1, int(height / _WINDOWS_A_HEIGHT / 2)) + 1,) * 2
    allowed = cv2.divide(cv2.blur(ink, window), cv2.blur(lost, window), scale=255 * _MOST_LOST)
    layers.coverage = cv2.subtract(ink, cv2.multiply(lost, allowed, scale=1 / 255))
    return layers
