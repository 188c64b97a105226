from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.painting import as_pixels
from glyphmill.randomness import Noise
from glyphmill.stages import Layers, Lettering, Pixels, Sheet
from glyphmill.transforms._fields import in_rgb
from glyphmill.transforms._gaussian import gaussian
from glyphmill.transforms._sheet_light import in_cells

EXAMPLES = ["--show_through 0.2"]
_SOFTNESS = 0.025  # sigma, in heights
_BACK_EM = 12  # pixels: how finely the back of a page is worked out


def transform(
    layers: Layers, *, show_through: Annotated[float, Flag(least=0, most=0.25)] = 0, noise: Noise, lettering: Lettering
) -> Layers:
    """Let words on the back of the paper show through, mirrored and soft. A page gets whole lines of them.

    show_through: Let text on the back of the paper show through. It takes away this share of the light, which is too
        little for it to be taken for the text.
    """
    height, width = lettering.line_height, layers.mask.shape[1]
    across, down = noise.fractions(2)
    if lettering.sheet:
        back = _back_of(lettering.sheet, lettering.coverage, across, down)
    else:
        mirrored = cv2.flip(lettering.other_text, 1)
        back = np.roll(mirrored, (int((0.15 + 0.7 * down) * height), int(across * width)), axis=(0, 1))
        back = gaussian(back, _SOFTNESS * height)
    light = cv2.convertScaleAbs(back, alpha=-show_through, beta=255)
    layers.background = cv2.multiply(as_pixels(layers.background, light.shape), in_rgb(light), scale=1 / 255)
    return layers


def _back_of(sheet: Sheet, coverage: Pixels, across: float, down: float) -> Pixels:
    """The lines of another part of the page. They are mirrored on the flat sheet, so that they lie as it does."""
    cell = max(sheet.em / _BACK_EM, 2)
    flat = sheet.on_the_flat(gaussian(coverage, min(cell / 3, 1)), in_cells((sheet.width, sheet.height), cell))
    _, top, _, high = cv2.boundingRect(flat)
    printed = flat[top : top + high + 1]
    # It is cut between two lines, and the parts change places.
    first = round((0.25 + 0.5 * down) * high)
    cut = first + np.argmin(printed[first : first + round(2 * sheet.em / cell) + 1].sum(axis=1))
    printed[:] = np.roll(printed, -cut, axis=0)
    back = np.roll(cv2.flip(flat, 1), round((across - 0.5) * sheet.em / cell), axis=1)
    return cv2.resize(sheet.in_image(gaussian(back, 0.5), in_cells(sheet.image_size, cell)), sheet.image_size)
