from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.stages import Picture

EXAMPLES = ["--background image --sharpness 4"]
_SMOOTH = np.array([[1, 1, 1], [1, 5, 1], [1, 1, 1]], np.float32) / 13


def transform(picture: Picture, *, sharpness: Annotated[float, Flag("-shrpns", 0, 100)] = 1) -> Picture:
    """Soften or sharpen the picture, as Pillow's ImageEnhance does.

    sharpness: Soften the image with a factor below 1, or sharpen it with one above 1.
    """
    smooth = picture.pixels.copy()
    smooth[1:-1, 1:-1] = cv2.filter2D(picture.pixels, -1, _SMOOTH)[1:-1, 1:-1]
    return picture.recoloured(np.asarray(cv2.addWeighted(picture.pixels, sharpness, smooth, 1 - sharpness, 0)))
