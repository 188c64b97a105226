from functools import partial
from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import Guard, Lettering, Picture, Reach
from glyphmill.transforms._gaussian import gaussian
from glyphmill.transforms._lens import too_much

EXAMPLES = ["--blur 2"]


def transform(
    picture: Picture,
    *,
    blur: Annotated[int | float, Flag("-bl", 0, 100, column="blur_radius")] = 0,
    lettering: Lettering,
    guard: Guard,
) -> Picture:
    """Blur the finished image and its mask with a Gaussian.

    blur: Blur the image and its mask with a Gaussian of this sigma, in pixels of the image. If both bounds of a range
        are whole numbers, each image gets a whole number.
    """
    # A character alone takes the blur that was asked for, since OmniPrint's datasets are defined by it.
    if len(lettering.text) > 1 and (most := too_much(blur, picture, lettering)) is not None:
        guard.text_lost(blur_radius=most)
    return picture.filtered(partial(gaussian, sigma=blur), blur)


def reach(blur: float) -> Reach:
    return Reach(0, 0, 0, blur)
