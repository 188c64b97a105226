"""Gaussian blur that keeps its width below one pixel too."""

import math
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from glyphmill.pixels.large import LARGE
from glyphmill.stages import Pixels

_STEPS_A_PIXEL = 64
_WIDEST_EXACT = 36  # sigma times channels
_COARSE_SIGMA = 4  # in pixels of a reduced copy, which then holds all that is left of the picture


def gaussian(pixels: Pixels, sigma: float) -> Pixels:
    if not (steps := round(sigma * _STEPS_A_PIXEL)):
        return pixels
    area = pixels.shape[0] * pixels.shape[1]
    if area > LARGE and sigma * pixels.size / area >= _WIDEST_EXACT:
        return _of_a_reduced_copy(pixels, sigma, int(sigma / _COARSE_SIGMA))
    kernel = _kernel(steps)
    return cv2.sepFilter2D(pixels, -1, kernel, kernel, None, (-1, -1), 0, cv2.BORDER_REPLICATE)


def _of_a_reduced_copy(pixels: Pixels, sigma: float, step: int) -> Pixels:
    """Within a level or two of the true blur, whose time grows with sigma."""
    height, width = pixels.shape[:2]
    # A rim of whole cells, so that it is still the edge's own pixels that are repeated beyond it.
    padded = cv2.copyMakeBorder(pixels, step, step + -height % step, step, step + -width % step, cv2.BORDER_REPLICATE)
    size = padded.shape[1], padded.shape[0]
    small = cv2.resize(padded, (size[0] // step, size[1] // step), interpolation=cv2.INTER_AREA)
    # Averaging down and interpolating up again add a quarter of a cell's square to the variance.
    blurred = cv2.resize(gaussian(small, math.sqrt((sigma / step) ** 2 - 0.25)), size, padded)
    return np.ascontiguousarray(blurred[step : step + height, step : step + width])


@lru_cache(maxsize=512)
def _kernel(steps: int) -> Any:
    sigma = steps / _STEPS_A_PIXEL
    if sigma < 0.6:
        # Samples of so narrow a bell have too little variance.
        return np.array([sigma**2 / 2, 1 - sigma**2, sigma**2 / 2], np.float32)
    return cv2.getGaussianKernel(2 * math.floor(3 * sigma + 0.5) + 1, sigma, cv2.CV_32F)
