import math
from typing import Annotated

import numpy as np

from glyphmill.options import Flag
from glyphmill.stages import Guard, Lettering, Picture
from glyphmill.transforms._lens import Kernel, convolution, kept_if_small, too_much

EXAMPLES = ["--motion_blur 0.12", "--motion_blur 0.12 --motion_angle 60"]
_STEPS_A_PIXEL, _DEGREES_A_STEP = 4, 5


def transform(
    picture: Picture,
    *,
    motion_blur: Annotated[float, Flag(least=0, most=0.4)] = 0,
    motion_angle: Annotated[float, Flag(least=-360, most=360)] = 0,
    lettering: Lettering,
    guard: Guard,
) -> Picture:
    """Blur the image as a moving camera does, which draws each point out to a streak.

    motion_blur: Blur the image as a moving camera does. The value is the streak's length, as a fraction of the height
        of a one-line image.
    motion_angle: Set the direction of --motion_blur, in degrees counter-clockwise from the horizontal.
    """
    length = motion_blur * lettering.line_height
    if (most := too_much(smear := length / math.sqrt(12), picture, lettering)) is not None:
        guard.text_lost(motion_blur=motion_blur * most / smear)
    kernel = _streak(round(length * _STEPS_A_PIXEL), round(motion_angle % 180 / _DEGREES_A_STEP))
    return picture.filtered(convolution(kernel), smear)


@kept_if_small
def _streak(steps: int, turns: int) -> Kernel:
    length, angle = max(1, steps / _STEPS_A_PIXEL), math.radians(turns * _DEGREES_A_STEP)
    half = math.ceil((length - 1) / 2)
    down, right = np.ogrid[-half : half + 1, -half : half + 1]
    along, across = right * math.cos(angle) - down * math.sin(angle), right * math.sin(angle) + down * math.cos(angle)
    streak = ((length + 1) / 2 - abs(along)).clip(0, 1) * (1 - abs(across)).clip(0, 1)
    return (streak / streak.sum()).astype(np.float32)
