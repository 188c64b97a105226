from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Guard, Layers, Lettering, Pixels, Reach
from glyphmill.transforms._fields import MIDDLE, SIGMA, smooth
from glyphmill.transforms._gaussian import gaussian
from glyphmill.transforms._printing import SQUEEZE, fine_em, keeps_shapes, of_each_strike, print_on, reinked, strikes

PER_WRITER = True
EXAMPLES = ["--letterpress 0.8 --letterpress_ink 0.5", "--letterpress 1 --letterpress_ink -0.7"]
_INK_LEVELS, _SORT_LEVELS, _ROLLER_LEVELS, _RAGGED = 60, 28, 20, 34
_ROLLER, _SALT = 1.2, 0.04  # em
_PALEST = 110


def transform(
    layers: Layers,
    *,
    letterpress: Annotated[float, Flag(least=0, most=1)] = 0,
    letterpress_ink: Annotated[float, Flag(least=-1, most=1, dropped_by=["letterpress=off"])] = 0,
    noise: Noise,
    lettering: Lettering,
    guard: Guard,
) -> Layers:
    """Print the text as from metal type. Ink is squeezed to the rims of the strokes, and pale specks show inside them.

    letterpress: Print the text as from metal type, where each letter takes its own share of ink. The larger the value,
        the more worn the type and the rougher the paper.
    letterpress_ink: Set how much ink --letterpress gets. Below 0 it is too little, and above 0 too much.
    """
    plain, em, owners = layers.coverage, fine_em(lettering), strikes(lettering)
    sorts = noise.signed(owners.max() + 1, bound=_SORT_LEVELS * letterpress)
    level = of_each_strike((MIDDLE - _INK_LEVELS * letterpress_ink + sorts).astype(np.uint8), owners)
    gain = _ROLLER_LEVELS * letterpress / SIGMA
    level = cv2.addWeighted(level, 1, smooth(noise, plain.shape, _ROLLER * em), gain, -MIDDLE * gain)
    shape = reinked(plain, em, level, _RAGGED * letterpress, noise)
    if not keeps_shapes(plain, shape, lettering.em):
        guard.text_lost()
    salt = cv2.addWeighted(smooth(noise, plain.shape, _SALT * em), 3.5, level, 1.2, -4.7 * MIDDLE + 10)
    inside = cv2.addWeighted(soft := gaussian(shape, SQUEEZE * em), 2, soft, 0, -255)
    lost: Pixels = cv2.multiply(salt, inside, scale=1.5 * letterpress / 255)
    return print_on(layers, shape, cv2.max(~lost, _PALEST))


def reach(**_: float) -> Reach:
    return Reach(em=2 * SQUEEZE)
