"""What the blurs share. Each is measured as the sigma, in pixels, of the Gaussian that spreads a point as far."""

import math
from collections.abc import Callable
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.pixels.measures import stroke_width
from glyphmill.stages import Lettering, Picture, Pixels

Kernel = NDArray[np.float32]
_HARMLESS = 0.4  # about what the pixels themselves do
# The limit is a share of the distance between strokes, less what the pixels need to show two strokes at all.
_OF_THE_PITCH, _FINEST_PITCH = 0.3, 1.9
_OF_A_STROKE, _OF_A_HAIRLINE = 0.85, 1.1  # the first in stroke widths, the second in pixels
_CLOSEST = 0.3  # the share of neighbouring strokes that may be closer than the pitch
_SOLID = 120  # Strokes of less coverage than this are finer than a pixel, and fade sooner.
_EDGE = 16  # levels of coverage from one pixel to the next
_MOST_STEPS_KEPT = 256
_SPARE = 0.97  # An eased value is a little under the limit, so that it is not eased again for a rounding.


def too_much(smear: float, picture: Picture, lettering: Lettering) -> float | None:
    """None if the text bears this blur on top of those that the picture has had; else the most that it does bear."""
    if not smear or math.hypot(smear, picture.smear) <= _HARMLESS:
        return None
    apart = _OF_THE_PITCH * (lettering.measured(pitch) - _FINEST_PITCH)
    most = max(min(apart, lettering.measured(fading_blur)), _HARMLESS)
    left = math.sqrt(max(most**2 - picture.smear**2, 0))
    return _SPARE * left if smear > left else None


def kept_if_small(make: Callable[..., Kernel]) -> Callable[..., Kernel]:
    """A cache for kernels whose first argument is their size in steps. Those of large images would fill the memory."""
    kept = lru_cache(maxsize=512)(make)
    return lambda steps, *others: (kept if steps <= _MOST_STEPS_KEPT else make)(steps, *others)


def convolution(kernel: Kernel) -> Callable[[Pixels], Pixels]:
    return lambda pixels: cv2.filter2D(pixels, -1, kernel, borderType=cv2.BORDER_REPLICATE)


def fading_blur(ink: Pixels) -> float:
    """Past this, the strokes fade."""
    return max(_OF_A_STROKE * stroke_width(ink), _OF_A_HAIRLINE) * min(cv2.mean(ink, ink)[0] / _SOLID, 1)


def pitch(ink: Pixels) -> float:
    """Across or down, whichever is less."""
    return min(_pitch(ink), _pitch(cv2.transpose(ink)))


def _pitch(ink: Pixels) -> float:
    """How far it is along the rows from one stroke to the next, where they are close."""
    if ink.shape[1] < 3:
        return math.inf
    steps = np.subtract(ink[:, 1:], ink[:, :-1], dtype=np.int16)
    places = np.flatnonzero(abs(steps) >= _EDGE)
    rising = steps.ravel()[places] > 0
    starts = places[1:][rising[1:] > rising[:-1]]
    rows = starts // steps.shape[1]
    apart = (starts[1:] - starts[:-1])[rows[1:] == rows[:-1]]
    if not len(apart):
        return math.inf
    # The mean of the closer ones, since a single distance is a whole number of pixels.
    closer = int(2 * _CLOSEST * len(apart)) + 1
    return float(np.partition(apart, closer - 1)[:closer].sum()) / closer
