"""Arithmetic on colours: grey levels, HSV, CIELAB and the distance CIEDE2000."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.randomness import Floats
from glyphmill.values import Colour

GREY_MODES = ("L", "1", "LA", "I", "I;16", "F")  # of Pillow
GREY_WEIGHTS = np.array([0.299, 0.587, 0.114])
_SRGB_TO_XYZ = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
)
_D65 = np.array([0.95047, 1.0, 1.08883])


def grey(colour: Colour) -> float:
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]


def parted(light: Floats, dark: Floats, gap: float | Floats) -> tuple[Floats, Floats]:
    """Each gives way by half of what is missing from the gap, or by more where the other has no room to."""
    high, low = (light * GREY_WEIGHTS).sum(1, keepdims=True), (dark * GREY_WEIGHTS).sum(1, keepdims=True)
    missing = np.maximum(gap - (high - low), 0)
    lift = np.clip(missing / 2, missing - low, 255 - high)
    veil, dim = lift / np.maximum(255 - high, 1), (missing - lift) / np.maximum(low, 1)
    return light + (255 - light) * veil, dark * (1 - dim)


def muted(lightness: float, tint: Iterable[float]) -> Colour:
    """From fractions: a grey with a little of each channel added, as walls and frames mostly are."""
    return Colour(*(round(195 * lightness + 60 * own) for own in tint))


def from_hsv(hue: Floats, saturation: Floats, value: Floats) -> Floats:
    """All from 0 to 1, shaped (..., 1); the result is shaped (..., 3)."""
    sector = (np.array([5, 3, 1]) + 6 * hue) % 6
    return value * (1 - saturation * np.minimum(sector, 4 - sector).clip(0, 1))


def lab(rgb: NDArray[Any]) -> Floats:
    """CIELAB under D65 of sRGB colours from 0 to 255, shaped (N, 3)."""
    encoded = rgb / 255
    linear = np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92)
    ratio = linear @ _SRGB_TO_XYZ.T / _D65
    x, y, z = np.where(ratio > 0.008856, np.cbrt(ratio), 7.787 * ratio + 16 / 116).T
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=1)


def delta_e(first: Floats, second: Floats) -> Floats:
    """CIEDE2000 between CIELAB colours shaped (N, 3), after Sharma, Wu and Dalal (2005)."""
    lightness, a, b = np.stack([first, second]).transpose(2, 0, 1)

    def saturated(chroma: Floats) -> Floats:
        return np.sqrt(chroma**7 / (chroma**7 + 25.0**7))

    a = a * (1.5 - saturated(np.hypot(a, b).mean(0)) / 2)
    chroma, hue = np.hypot(a, b), np.degrees(np.arctan2(b, a)) % 360
    turn = hue[1] - hue[0]
    wraps = abs(turn) > 180
    turn -= wraps * np.copysign(360, turn)
    mean_hue = (hue.mean(0) + 180 * wraps) % 360
    mean_chroma, from_middle = chroma.mean(0), (lightness.mean(0) - 50) ** 2
    waves = ((-0.17, 1, -30), (0.24, 2, 0), (0.32, 3, 6), (-0.20, 4, -63))
    hue_weight = 1 + sum(size * np.cos(np.radians(times * mean_hue + phase)) for size, times, phase in waves)
    d_lightness = (lightness[1] - lightness[0]) / (1 + 0.015 * from_middle / np.sqrt(20 + from_middle))
    d_chroma = (chroma[1] - chroma[0]) / (1 + 0.045 * mean_chroma)
    d_hue = 2 * np.sqrt(chroma.prod(0)) * np.sin(np.radians(turn / 2)) / (1 + 0.015 * mean_chroma * hue_weight)
    blue_twist = -2 * saturated(mean_chroma) * np.sin(np.radians(60 * np.exp(-(((mean_hue - 275) / 25) ** 2))))
    return np.sqrt(d_lightness**2 + d_chroma**2 + d_hue**2 + blue_twist * d_chroma * d_hue)
