from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.painting import mean_colour, mix
from glyphmill.randomness import Noise
from glyphmill.stages import Layers, Lettering
from glyphmill.values import Colour

EXAMPLES = ["--ruled_lines 0.4"]
_BLUE, _BLUE_SHARE = Colour(40, 90, 200), 0.4
_BUSY = 0.45  # of the fullest rows' ink: the rows of the small letters have more
_SUBPIXEL_BITS = 4


def transform(
    layers: Layers, *, ruled_lines: Annotated[float, Flag(least=0, most=0.5)] = 0, noise: Noise, lettering: Lettering
) -> Layers:
    """Rules across the whole page, in blue or in the colour of the ink, one of them near the foot of the letters.

    ruled_lines: Their opacity. It is kept low, so that none is taken for a dash.
    """
    height, width = layers.mask.shape
    rows = cv2.reduce(layers.coverage, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel()
    busy = np.flatnonzero(rows >= _BUSY * rows.max())
    drop, tilt, gap, hue = noise.fractions(4)
    foot, pitch = busy[-1] + 0.12 * height * drop, max(height * (0.6 + 0.4 * gap), 4)
    rise = (tilt - 0.5) * min(0.03 * width, 0.1 * height)
    lines = [[(0, y + rise), (width, y - rise)] for y in (foot - pitch, foot, foot + pitch)]
    rules, ends = np.zeros((height, width), np.uint8), (np.array(lines) * 2**_SUBPIXEL_BITS).astype(np.int32)
    thickness = 1 + int(lettering.line_height) // 96
    cv2.polylines(rules, list(ends), False, 255 * ruled_lines, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
    colour = _BLUE if hue < _BLUE_SHARE else mean_colour(layers.foreground, layers.coverage)
    layers.background = mix(layers.background, colour, rules)
    return layers
