from typing import Annotated

from glyphmill.options import Flag
from glyphmill.pixels.painting import mean_colour, mix
from glyphmill.randomness import Noise
from glyphmill.stages import Picture
from glyphmill.transforms._fields import swell

EXAMPLES = ["--faded 0.8"]
_DARKEST_STRETCH = 0.75  # of the fading in the palest


def transform(picture: Picture, *, faded: Annotated[float, Flag(least=0, most=0.92)] = 0, noise: Noise) -> Picture:
    """Print that has faded into its paper, more in some stretches than in others.

    faded: The share of the contrast that the palest stretch loses. It is eased only where the text could not be read.
    """
    paper = mean_colour(picture.pixels, (picture.mask() == 0).view("uint8"))
    lost = swell(noise, picture.pixels.shape, 255 * faded * _DARKEST_STRETCH, 255 * faded)
    return picture.recoloured(mix(picture.pixels, paper, lost))
