from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.painting import as_pixels
from glyphmill.randomness import Noise
from glyphmill.stages import Layers, Lettering
from glyphmill.transforms._fields import MIDDLE, SIGMA, added, smooth

EXAMPLES = ["--paper_grain 10 --background 235,225,200", "--paper_fibres 8 --background 235,225,200"]
_GRAINS_A_HEIGHT = 28
_FIBRE_LENGTH = 0.15  # of the height, for each of a fibre's two legs
_FIBRE_LEVELS = 20
_SUBPIXEL_BITS = 4
_OF_A_PAGE = 4  # lines: the height by which a page's clouds and fibres go


def transform(
    layers: Layers,
    *,
    paper_grain: Annotated[float, Flag(least=0, most=30)] = 0,
    paper_fibres: Annotated[float, Flag(least=0, most=50)] = 0,
    noise: Noise,
    lettering: Lettering,
) -> Layers:
    """Give the background the surface of paper. Its colour still comes from --background or --palette.

    paper_grain: Give the background the grain and cloudiness of paper, with this strength in grey levels.
    paper_fibres: Put this many faint hairs in each square of paper that is as high as the image. On a page, that square
        is four lines high.
    """
    height, width = shape = layers.mask.shape
    line, square = (lettering.line_height, _OF_A_PAGE * lettering.line_height) if lettering.sheet else (height, height)
    grain, clouds = smooth(noise, shape, line / _GRAINS_A_HEIGHT), smooth(noise, shape, square / 2.5)
    gain = paper_grain / SIGMA
    surface = cv2.addWeighted(grain, gain, clouds, gain / 2, MIDDLE * (1 - 1.5 * gain))
    if count := round(paper_fibres * width / square * (height / square)):
        draws = noise.signed(count, 3, 2)
        starts = (draws[:, :1] + 1) * (width / 2, height / 2)
        heading, bend = draws[:, 1:2] * (_FIBRE_LENGTH * line), draws[:, 2:] * (_FIBRE_LENGTH * line / 3)
        fibres = np.concatenate([starts - heading, starts + bend, starts + heading], axis=1) * 2**_SUBPIXEL_BITS
        shade, thickness = MIDDLE - _FIBRE_LEVELS, 1 + int(line) // 128
        cv2.polylines(surface, list(fibres.astype(np.int32)), False, shade, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
    layers.background = added(as_pixels(layers.background, shape), surface, 1)
    return layers
