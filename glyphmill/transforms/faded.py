from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.painting import mean_colour, mix
from glyphmill.randomness import Noise
from glyphmill.stages import Lettering, Picture, Pixels
from glyphmill.transforms._fields import in_rgb, smooth, swell
from glyphmill.transforms._sheet_light import in_cells

EXAMPLES = ["--faded 0.8"]
_DARKEST_STRETCH = 0.75  # of the fading in the palest
_STRETCH, _NEARBY = 12, 0.5  # em, on a page


def transform(
    picture: Picture, *, faded: Annotated[float, Flag(least=0, most=0.92)] = 0, noise: Noise, lettering: Lettering
) -> Picture:
    """Fade the print into its paper, more in some stretches than in others.

    faded: Fade the print into its paper, more in some stretches than in others. The palest stretch loses this share of
        its contrast, unless it could then not be read.
    """
    if lettering.sheet:
        return picture.recoloured(_on_a_page(picture.pixels, picture.mask(), faded, lettering.em, noise))
    paper = mean_colour(picture.pixels, (picture.mask() == 0).view("uint8"))
    lost = swell(noise, picture.pixels.shape, 255 * faded * _DARKEST_STRETCH, 255 * faded)
    return picture.recoloured(mix(picture.pixels, paper, lost))


def _on_a_page(pixels: Pixels, mask: Pixels, faded: float, em: float, noise: Noise) -> Pixels:
    """Only the ink fades, into the paper that is near it, so that shadows and the desk stay as they are."""
    size, ink = mask.shape[::-1], cv2.compare(cv2.dilate(mask, np.ones((3, 3), np.uint8)), 0, cv2.CMP_GT)  # type: ignore[call-overload]
    small = in_cells(size, cell := max(_NEARBY * em / 2, 2))
    some, inked = (cv2.resize(own, small, interpolation=cv2.INTER_NEAREST) for own in (pixels, ink))
    bare = in_rgb(255 - inked).astype(np.float32) + 0.01
    paper = cv2.convertScaleAbs(cv2.divide(cv2.blur(some.astype(np.float32) * bare, (7, 7)), cv2.blur(bare, (7, 7))))
    lost = smooth(noise, small[::-1], _STRETCH * em / cell)
    lost = cv2.normalize(lost, np.empty_like(lost), 255 * faded * _DARKEST_STRETCH, 255 * faded, cv2.NORM_MINMAX)
    return mix(pixels, cv2.resize(paper, size), cv2.min(cv2.resize(lost, size), ink))
