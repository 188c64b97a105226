from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.stages import Picture

EXAMPLES = ["--background image --contrast 0.5"]


def transform(picture: Picture, *, contrast: Annotated[float, Flag("-ctrst", 0, 100)] = 1) -> Picture:
    """Move all levels toward the mean grey or away from it, as Pillow's ImageEnhance does.

    contrast: Multiply the image's contrast by this factor. At 1 nothing changes.
    """
    pixels = picture.pixels
    mean = round(cv2.mean(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))[0])
    return picture.recoloured(np.asarray(cv2.addWeighted(pixels, contrast, pixels, 0, mean * (1 - contrast))))
