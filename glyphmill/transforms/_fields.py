"""Random fields of grey levels. They are windows on one fixed tile, since hashing every pixel would cost too much."""

import math
from functools import cache

import cv2
import numpy as np

from glyphmill.randomness import Noise
from glyphmill.stages import Pixels

MIDDLE, SIGMA = 128, 32
_ROWS, _COLUMNS = 256, 2048


def white(noise: Noise, height: int, width: int) -> Pixels:
    """Independent normal values, of mean MIDDLE and deviation SIGMA."""
    down, across = noise.fractions(2)
    if height <= _ROWS // 2 and width <= _COLUMNS * 3 // 4:
        top, left = int(down * (_ROWS - height)), int(across * (_COLUMNS - width))
        return _tile()[top : top + height, left : left + width]
    rows = _tile().take(int(down * _ROWS) + np.arange(height), axis=0, mode="wrap")
    left = int(across * _COLUMNS)
    return np.tile(rows, math.ceil((left + width) / _COLUMNS))[:, left : left + width]


def smooth(noise: Noise, shape: tuple[int, ...], cell: float) -> Pixels:
    """Blotches about `cell` pixels wide: white noise, enlarged."""
    height, width = shape[:2]
    if cell <= 1:
        return white(noise, height, width)
    return cv2.resize(white(noise, math.ceil(height / cell), math.ceil(width / cell)), (width, height))


def swell(noise: Noise, shape: tuple[int, ...], low: float, high: float) -> Pixels:
    """A slow change that spans `low` to `high`, over about four times the image's height."""
    height, width = shape[:2]
    knots = white(noise, 2, 2 + width // (4 * height))
    knots = cv2.normalize(knots, np.empty_like(knots), low, high, cv2.NORM_MINMAX)
    # Through a middle size, which rounds off the creases that one linear step would leave at the knots.
    return cv2.resize(cv2.resize(knots, (3 * knots.shape[1], 6), interpolation=cv2.INTER_CUBIC), (width, height))


def added(pixels: Pixels, field: Pixels, gain: float) -> Pixels:
    """RGB pixels plus `gain` times the field's difference from MIDDLE."""
    return cv2.addWeighted(pixels, 1, field if field.ndim == 3 else in_rgb(field), gain, -MIDDLE * gain)


def in_rgb(field: Pixels) -> Pixels:
    return cv2.cvtColor(field, cv2.COLOR_GRAY2RGB)


@cache
def _tile() -> Pixels:
    levels = MIDDLE + 0.5 + SIGMA * Noise(0, "tile").normal(_ROWS, _COLUMNS)
    tile = levels.clip(0, 255).astype(np.uint8)
    tile.flags.writeable = False
    return tile
