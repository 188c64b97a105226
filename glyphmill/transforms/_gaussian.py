"""Gaussian blur that keeps its width below one pixel too."""

import math
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from glyphmill.stages import Pixels

_STEPS_A_PIXEL = 64


def gaussian(pixels: Pixels, sigma: float) -> Pixels:
    if not (steps := round(sigma * _STEPS_A_PIXEL)):
        return pixels
    kernel = _kernel(steps)
    return cv2.sepFilter2D(pixels, -1, kernel, kernel, None, (-1, -1), 0, cv2.BORDER_REPLICATE)


@lru_cache(maxsize=512)
def _kernel(steps: int) -> Any:
    sigma = steps / _STEPS_A_PIXEL
    if sigma < 0.6:
        # Samples of so narrow a bell have too little variance.
        return np.array([sigma**2 / 2, 1 - sigma**2, sigma**2 / 2], np.float32)
    return cv2.getGaussianKernel(2 * math.floor(3 * sigma + 0.5) + 1, sigma, cv2.CV_32F)
