from typing import Annotated

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Picture
from glyphmill.transforms._fields import SIGMA, added, white

EXAMPLES = ["--sensor_noise 15 --background 150,150,150"]


def transform(picture: Picture, *, sensor_noise: Annotated[float, Flag(least=0, most=40)] = 0, noise: Noise) -> Picture:
    """Add Gaussian noise to each channel of each pixel.

    sensor_noise: Add Gaussian noise to each colour channel of each pixel, with this standard deviation in levels of
        255.
    """
    height, width, channels = picture.pixels.shape
    field = white(noise, height, width * channels).reshape(picture.pixels.shape)
    return picture.recoloured(added(picture.pixels, field, sensor_noise / SIGMA))
