import cmath
import math
from typing import Annotated, Literal

import numpy as np

from glyphmill.options import Flag
from glyphmill.randomness import Floats, Noise
from glyphmill.stages import Guard, Sheet
from glyphmill.transforms._laying import bend, keep_readable, stations
from glyphmill.transforms._sheet_light import Shade, shared

EXAMPLES = [f"--curl 55 --curl_shape {shape} --desk 2" for shape in ("gutter", "roll", "corner", "waves")]
_GUTTER, _SPINE, _CORNER, _WAVE = (4, 9), 1.2, (8, 20), (14, 40)  # em
_ASKEW = 0.2  # radians


def transform(
    sheet: Sheet,
    *,
    curl: Annotated[float, Flag(least=0, most=75)] = 0,
    curl_shape: Annotated[Literal["gutter", "roll", "corner", "waves"], Flag(needs=("curl", None))] = "roll",
    noise: Noise,
    guard: Guard,
) -> Sheet:
    """Bend a page, with its light and shade. The bend is weakened where it would squeeze text to under half its size.

    curl: Bend the page so that its steepest part slopes by this many degrees.
    curl_shape: Choose how --curl bends the page. gutter is a book's page near the spine, roll is a till roll whose ends
        rise or fall, corner lifts one corner, and waves is paper that has been damp.
    """
    side, size, askew, rise, lamp, phase = noise.fractions(6)
    way = _way(curl_shape, side, 2 * askew - 1, sheet)
    steps = stations(sheet, way)
    ems = (steps - steps[0]) / sheet.em
    slopes = math.radians(curl) * _profile(curl_shape, ems, size, phase)
    slopes *= -1 if curl_shape == "roll" and rise < 0.35 else 1
    steep = np.sin(slopes)
    light = 1 + 0.3 * (2 * lamp - 1) * steep - 0.3 * steep**2
    if curl_shape == "gutter":  # The facing page takes light away.
        light *= 1 - 0.25 * abs(steep) - 0.5 * abs(steep) * np.exp(-ems / _SPINE)
    shared(sheet, Shade).along(way, light / max(light.max(), 1))
    return keep_readable(bend(sheet, way, slopes, noise), guard)


def _way(shape: str, side: float, askew: float, sheet: Sheet) -> complex:
    """The direction in which the slope changes."""
    if shape == "gutter":
        return 1 + 0j if side < 0.5 else -1 + 0j
    if shape == "corner":
        return cmath.rect(1, math.pi / 4 + math.pi / 2 * int(4 * side) + 2 * _ASKEW * askew)
    is_down = (sheet.height > sheet.width) == (side < (0.7 if shape == "roll" else 0.4))
    return cmath.rect(1, math.pi / 2 * is_down + _ASKEW * askew * min(2 * sheet.width / sheet.height, 1))


def _profile(shape: str, ems: Floats, size: float, phase: float) -> Floats:
    """Slopes of up to 1, by the distance from the edge at which the way starts."""
    share = ems / ems[-1]
    if shape == "gutter":
        return np.exp(-ems / min(np.interp(size, (0, 1), _GUTTER), ems[-1] / 4)) - 0.2 * share
    if shape == "corner":
        return -((1 - ems / min(np.interp(size, (0, 1), _CORNER), ems[-1] / 2)).clip(0) ** 1.3)
    if shape == "waves":
        turns = 2 * np.pi * (ems / np.interp(size, (0, 1), _WAVE) + phase)
        return 0.4 * np.sin(turns) + 0.2 * np.sin(1.7 * turns)
    off_the_middle = (share - (middle := 0.3 + 0.4 * phase)) / max(middle, 1 - middle)
    return np.sign(off_the_middle) * abs(off_the_middle) ** (1 + 2 * size)
