"""Ways to keep the time and memory of a large image in step with its pixels. They change no pixel."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from glyphmill.stages import Pixels

LARGE = 2**20  # pixels
_BAND_PIXELS = 2**17
_WIDEST_KERNEL = 48  # OpenCV's time for a dilation grows with the kernel's side, and past this, doubling is quicker.


def bands(shape: tuple[int, ...]) -> Iterator[slice]:
    """The rows of an image, in one piece unless it is large."""
    height, width = shape[:2]
    step = height if height * width <= LARGE else max(_BAND_PIXELS // width, 1)
    return (slice(top, top + step) for top in range(0, height, step))


def by_bands(shape: tuple[int, ...], make: Callable[[slice], Pixels]) -> Pixels:
    """An image whose rows are made a few at a time, so that what is needed on the way stays small."""
    if shape[0] * shape[1] <= LARGE:
        return make(slice(None))
    one = make(slice(1))
    whole = np.empty((shape[0], *one.shape[1:]), one.dtype)
    for rows in bands(shape):
        whole[rows] = make(rows)
    return whole


def dilated(pixels: Pixels, width: int, height: int) -> Pixels:
    """As `cv2.dilate` with a rectangle."""
    if max(width, height) <= _WIDEST_KERNEL:
        return cv2.dilate(pixels, np.ones((height, width), np.uint8))
    for axis, side in enumerate((height, width)):
        length = pixels.shape[axis]
        before, after = min(side // 2, length), min((side - 1) // 2, length)
        padded = np.pad(pixels, [(before, after) if own == axis else (0, 0) for own in (0, 1)]).swapaxes(0, axis)
        covered, side = 1, before + 1 + after
        while covered < side:
            step = min(covered, side - covered)
            padded, covered = np.maximum(padded[:-step], padded[step:]), covered + step
        pixels = padded.swapaxes(0, axis)
    return pixels
