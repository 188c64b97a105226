import math
from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Ink, Reach
from glyphmill.transforms._shifts import displaced

EXAMPLES = ["--post_elastic 3", "--post_elastic 10"]

# Uniform noise smoothed by sigma and multiplied by 10 sigma has this deviation in canvas pixels, whatever sigma is.
_DEVIATION = 10 / math.sqrt(3) / (2 * math.sqrt(math.pi))
_MOST_SHIFT = 3 * _DEVIATION


def transform(ink: Ink, *, post_elastic: Annotated[float, Flag("-postelas", 0, 1000)] = 0, noise: Noise) -> Ink:
    """Push the ink about with a smooth random displacement field.

    post_elastic: Distort the ink with a smooth random field of displacements. The value is the field's sigma in canvas
        pixels, and its strength is ten times that. Small values fray the edges, and large ones bend the strokes.
    """
    if not post_elastic:
        return ink
    height, width = ink.coverage.shape
    # A smooth field needs only two samples a sigma.
    step = max(1, post_elastic * ink.scale / 2)
    sigma = post_elastic * ink.scale / step
    pad = math.ceil(3 * sigma)
    coarse = noise.signed(math.ceil(height / step) + 2 * pad, math.ceil(width / step) + 2 * pad, 2)
    smooth = cv2.GaussianBlur(coarse.astype(np.float32), (0, 0), sigma)[pad:-pad, pad:-pad]
    field = cv2.resize(smooth * (10 * sigma * ink.scale), (width, height), interpolation=cv2.INTER_CUBIC)
    most = _MOST_SHIFT * ink.scale
    return ink._replace(coverage=displaced(ink.coverage, lambda rows: field[rows].clip(-most, most)))


def reach(post_elastic: float) -> Reach:
    return Reach(canvas=_MOST_SHIFT if post_elastic else 0)
