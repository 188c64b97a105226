import math
from typing import Annotated

import cv2

from glyphmill.options import Flag
from glyphmill.stages import Guard, Lettering, Picture, Pixels
from glyphmill.transforms._lens import too_much

EXAMPLES = ["--low_resolution 0.4"]


def transform(
    picture: Picture,
    *,
    low_resolution: Annotated[float, Flag(least=0.05, most=1)] = 1,
    lettering: Lettering,
    guard: Guard,
) -> Picture:
    """Shrink the picture and enlarge it again, as if it were small or taken from afar.

    low_resolution: Shrink the image to this fraction of its size and enlarge it again, as if it were taken from afar.
        At 1 nothing changes.
    """
    height, width = picture.pixels.shape[:2]
    small = max(1, round(width * low_resolution)), max(1, round(height * low_resolution))
    # Averaging down and interpolating up again spread a point by half a pixel of the small picture.
    if (most := too_much(smear := math.sqrt(low_resolution**-2 - 1) / 2, picture, lettering)) is not None:
        guard.text_lost(low_resolution=1 / math.hypot(1, 2 * most))

    def resample(pixels: Pixels) -> Pixels:
        return cv2.resize(cv2.resize(pixels, small, interpolation=cv2.INTER_AREA), (width, height))

    return picture.filtered(resample, smear)
