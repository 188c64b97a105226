from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.stages import Picture

EXAMPLES = ["--background image --brightness 0.6"]


def transform(picture: Picture, *, brightness: Annotated[float, Flag("-brtn", 0, 100)] = 1) -> Picture:
    """Darken or lighten the picture, as Pillow's ImageEnhance does.

    brightness: Multiply the image's brightness by this factor. Below 1 it gets darker, and above 1 lighter.
    """
    return picture.recoloured(np.asarray(cv2.convertScaleAbs(picture.pixels, alpha=brightness)))
