from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import Picture, Reach
from glyphmill.transforms._gaussian import gaussian

ORDER = 30
EXAMPLES = ["--blur 2"]


def transform(
    picture: Picture, *, blur: Annotated[int | float, Flag("-bl", 0, 100, column="blur_radius")] = 0
) -> Picture:
    """Gaussian blur of the finished image and its mask.

    blur: Sigma in final pixels. A range of whole numbers draws a whole number, both ends included.
    """
    return picture.filtered(lambda pixels: gaussian(pixels, blur))


def reach(blur: float) -> Reach:
    return Reach(0, 0, 0, blur)
