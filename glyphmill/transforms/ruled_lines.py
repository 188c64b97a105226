from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.painting import mean_colour, mix
from glyphmill.randomness import Noise
from glyphmill.stages import Layers, Lettering, Pixels, Sheet
from glyphmill.transforms._sheet_light import BITS, for_drawing, seen
from glyphmill.values import Colour

EXAMPLES = ["--ruled_lines 0.4"]
_BLUE, _BLUE_SHARE = Colour(40, 90, 200), 0.4
_BUSY = 0.45  # of the fullest rows' ink: the rows of the small letters have more
_PITCHES, _DESCENT = np.linspace(1.15, 2.3, 400), 0.1  # em, on a page


def transform(
    layers: Layers, *, ruled_lines: Annotated[float, Flag(least=0, most=0.5)] = 0, noise: Noise, lettering: Lettering
) -> Layers:
    """Rule the paper in blue or in the colour of the ink, with one line near the foot of the letters.

    ruled_lines: Rule lines across the paper with this opacity, which is too low for one to be taken for a dash.
    """
    drop, tilt, gap, hue = noise.fractions(4)
    lines = _of_a_page(lettering.sheet, gap) if lettering.sheet else _of_a_line(layers.coverage, drop, tilt, gap)
    rules, thickness = np.zeros(layers.mask.shape, np.uint8), 1 + int(lettering.line_height) // 96
    cv2.polylines(rules, lines, False, 255 * ruled_lines, thickness, cv2.LINE_AA, BITS)
    colour = _BLUE if hue < _BLUE_SHARE else mean_colour(layers.foreground, layers.coverage)
    layers.background = mix(layers.background, colour, rules)
    return layers


def _of_a_line(coverage: Pixels, drop: float, tilt: float, gap: float) -> list[Pixels]:
    height, width = coverage.shape
    rows = cv2.reduce(coverage, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel()
    busy = np.flatnonzero(rows >= _BUSY * rows.max())
    foot, pitch = busy[-1] + 0.12 * height * drop, max(height * (0.6 + 0.4 * gap), 4)
    rise = (tilt - 0.5) * min(0.03 * width, 0.1 * height)
    lines = [[(0, y + rise), (width, y - rise)] for y in (foot - pitch, foot, foot + pitch)]
    return list((np.array(lines) * 2**BITS).astype(np.int32))


def _of_a_page(sheet: Sheet, gap: float) -> list[Pixels]:
    """Evenly apart, and as nearly in step with the feet of the lines as can be. They bend with the sheet."""
    left, _, right, feet = sheet.text_boxes.T
    pitches = np.maximum(_PITCHES * sheet.em, 4)
    in_step = np.exp(2j * np.pi * (feet - _DESCENT * sheet.em) / pitches[:, None]) @ (right - left)
    best = np.argmax((abs(in_step) + 1) * (1 - 0.01 * abs(np.linspace(0, 1, len(pitches)) - gap)))
    heights = np.arange(np.angle(in_step[best]) / (2 * np.pi) % 1, sheet.height / pitches[best]) * pitches[best]
    return for_drawing(seen(sheet, np.linspace(0, sheet.width, 65) + 1j * heights[:, None]))
