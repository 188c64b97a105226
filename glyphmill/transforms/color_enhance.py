from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.stages import Picture

EXAMPLES = ["--background image --color_enhance 0.2", "--background image --color_enhance 2"]


def transform(picture: Picture, *, color_enhance: Annotated[float, Flag("-clrenhc", 0, 100)] = 1) -> Picture:
    """Fade or strengthen the colours, as Pillow's ImageEnhance does.

    color_enhance: Multiply the saturation of the colours by this factor. At 0 the image is grey, and at 1 nothing
        changes.
    """
    grey = cv2.cvtColor(cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    return picture.recoloured(np.asarray(cv2.addWeighted(picture.pixels, color_enhance, grey, 1 - color_enhance, 0)))
