from typing import Annotated

import cv2

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Picture
from glyphmill.transforms._fields import in_rgb, swell

EXAMPLES = ["--uneven_light 0.5"]


def transform(
    picture: Picture, *, uneven_light: Annotated[float, Flag(least=0, most=0.7)] = 0, noise: Noise
) -> Picture:
    """Let the light fall off toward some corners and stretches, on text and background alike.

    uneven_light: Light the image unevenly, so that its darkest place loses this share of the light.
    """
    light = swell(noise, picture.pixels.shape, 255 * (1 - uneven_light), 255)
    return picture.recoloured(cv2.multiply(picture.pixels, in_rgb(light), scale=1 / 255))
