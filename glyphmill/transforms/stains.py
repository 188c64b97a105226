from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.painting import mix
from glyphmill.randomness import Noise
from glyphmill.stages import Layers, Lettering, Pixels, Sheet
from glyphmill.transforms._fields import MIDDLE, smooth, white
from glyphmill.transforms._sheet_light import cell_of, in_cells
from glyphmill.values import Colour

EXAMPLES = ["--paper_stains 0.35"]
_BROWN = Colour(120, 85, 40)
# By the height of a smooth field: clean paper, the dark tide line where the water stopped, and the paler inside.
_PROFILE = np.interp(np.arange(256), MIDDLE + np.array([6, 14, 22, 70]), [0, 255, 140, 200]).astype(np.uint8)
_STAIN, _LOBE, _WET = 9, 1.5, (0.03, 0.25)  # on a page: em, em, and the share of it that is stained


def transform(
    layers: Layers, *, paper_stains: Annotated[float, Flag(least=0, most=0.4)] = 0, noise: Noise, lettering: Lettering
) -> Layers:
    """Put brown water stains on the paper, each larger than a letter.

    paper_stains: Put brown water stains on the paper, with this opacity at their rims.
    """
    field = _over_a_page(lettering.sheet, noise) if lettering.sheet else _behind_a_line(layers.mask.shape, noise)
    layers.background = mix(
        layers.background, _BROWN, cv2.convertScaleAbs(cv2.LUT(field, _PROFILE), alpha=paper_stains)
    )
    return layers


def _behind_a_line(shape: tuple[int, ...], noise: Noise) -> Pixels:
    height, width = shape
    coarse = cv2.resize(smooth(noise, (8, 1 + 8 * width // height), 5), (width, height), interpolation=cv2.INTER_CUBIC)
    return cv2.addWeighted(coarse, 0.88, smooth(noise, shape, height / 8), 0.12, 0)


def _over_a_page(sheet: Sheet, noise: Noise) -> Pixels:
    size = in_cells(sheet.image_size, cell_of(sheet))
    coarse, lobes = (
        cv2.resize(white(noise, *in_cells(sheet.image_size, own * sheet.em)[::-1]), size, interpolation=cv2.INTER_CUBIC)
        for own in (_STAIN, _LOBE)
    )
    field = cv2.addWeighted(coarse, 0.92, lobes, 0.08, 0)
    shore = np.quantile(field[::4, ::4], 1 - np.interp(noise.fractions(1)[0], (0, 1), _WET))
    return cv2.resize(cv2.addWeighted(field, 2, field, 0, MIDDLE + 6 - 2 * shore), sheet.image_size)
