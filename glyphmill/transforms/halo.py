from typing import Annotated

import cv2

from glyphmill.options import Flag
from glyphmill.stages import Lettering, Picture
from glyphmill.transforms._gaussian import gaussian

EXAMPLES = ["--halo 2 --soft_focus 0.5 --stroke_fill 190,190,190 --background 110,60,50"]


def transform(
    picture: Picture,
    *,
    halo: Annotated[float, Flag(least=0, most=4)] = 0,
    halo_width: Annotated[float, Flag(least=0.01, most=0.2)] = 0.06,
    lettering: Lettering,
) -> Picture:
    """Sharpen as a camera does, which leaves a dark fringe round light strokes and a light one round dark strokes.

    halo: Sharpen the image as a camera does, which leaves a fringe round the strokes. The fine detail is added again
        this many times.
    halo_width: Set the width of the fringe of --halo, as a sigma in em.
    """
    soft = gaussian(picture.pixels, halo_width * lettering.em)
    return picture.recoloured(cv2.addWeighted(picture.pixels, 1 + halo, soft, -halo, 0))
