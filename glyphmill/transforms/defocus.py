import math
from typing import Annotated

import numpy as np

from glyphmill.options import Flag
from glyphmill.stages import Guard, Lettering, Picture
from glyphmill.transforms._lens import Kernel, convolution, kept_if_small, too_much

EXAMPLES = ["--defocus 0.05"]
_STEPS_A_PIXEL = 16


def transform(
    picture: Picture, *, defocus: Annotated[float, Flag(least=0, most=0.2)] = 0, lettering: Lettering, guard: Guard
) -> Picture:
    """Put the lens out of focus, which spreads each point to a disc.

    defocus: Put the lens out of focus, so that each point spreads to a disc. The value is its radius, as a fraction of
        the height of a one-line image.
    """
    radius = defocus * lettering.line_height
    if (most := too_much(smear := radius / 2, picture, lettering)) is not None:
        guard.text_lost(defocus=defocus * most / smear)
    return picture.filtered(convolution(_disc(round(radius * _STEPS_A_PIXEL))), smear)


@kept_if_small
def _disc(steps: int) -> Kernel:
    radius = steps / _STEPS_A_PIXEL
    half = math.ceil(radius - 0.5)
    disc = (radius + 0.5 - np.hypot(*np.ogrid[-half : half + 1, -half : half + 1])).clip(0, 1)
    return (disc / disc.sum()).astype(np.float32)
