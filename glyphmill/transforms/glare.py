from typing import Annotated

import cv2

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Picture
from glyphmill.transforms._fields import in_rgb, swell

EXAMPLES = ["--glare 0.5 --stroke_fill 255,220,90 --background 20,60,40"]


def transform(picture: Picture, *, glare: Annotated[float, Flag(least=0, most=0.7)] = 0, noise: Noise) -> Picture:
    """Lay a veil of reflected light over part of the picture.

    glare: Lay a veil of reflected light over part of the image. Its brightest place goes this share of the way to
        white.
    """
    clear = in_rgb(swell(noise, picture.pixels.shape, 255 * (1 - glare), 255))
    return picture.recoloured(cv2.bitwise_not(cv2.multiply(~picture.pixels, clear, scale=1 / 255)))
