from typing import Annotated

import cv2

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Picture
from glyphmill.transforms._fields import MIDDLE, SIGMA, added, white

EXAMPLES = ["--ink_noise 30 --ink_tone 90", "--paper_noise 12 --paper_tone 220"]


def transform(
    picture: Picture,
    *,
    ink_noise: Annotated[float, Flag(least=0, most=32)] = 0,
    paper_noise: Annotated[float, Flag(least=0, most=32)] = 0,
    noise: Noise,
) -> Picture:
    """Add Gaussian noise to the text and to the background, each with its own strength.

    ink_noise: Add Gaussian noise to the text alone, with this standard deviation in grey levels.
    paper_noise: Add Gaussian noise to the background alone, with this standard deviation in grey levels.
    """
    mask = picture.mask()
    field = white(noise, *mask.shape)
    ink, paper = (
        cv2.addWeighted(field, gain, field, 0, MIDDLE * (1 - gain)) for gain in (ink_noise / SIGMA, paper_noise / SIGMA)
    )
    weight = mask.astype("float32")
    return picture.recoloured(added(picture.pixels, cv2.blendLinear(ink, paper, weight, 255 - weight), 1))
