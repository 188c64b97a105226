"""Moved copies of the text."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from glyphmill.pixels.large import by_bands
from glyphmill.stages import Pixels

# For `reach`, which is not told the image's height: a crop of a word is about one em of 192 canvas pixels high.
CANVAS_PIXELS_A_HEIGHT = 192
_LONGEST = 32_766


def shifted(coverage: Pixels, right: float, down: float) -> Pixels:
    return cv2.warpAffine(coverage, np.array([[1, 0, right], [0, 1, down]], float), coverage.shape[::-1])


def displaced(coverage: Pixels, moves: Callable[[slice], Pixels]) -> Pixels:
    """For some rows, `moves` gives a new float32 array: from how far right and down each pixel is taken."""
    down, right = (np.arange(length, dtype=np.float32) for length in coverage.shape)

    def band(rows: slice) -> Pixels:
        sources = moves(rows)
        sources[..., 0] += right
        sources[..., 1] += down[rows, None]
        return _remapped(coverage, sources)

    return by_bands(coverage.shape, band)


def _remapped(coverage: Pixels, sources: Pixels) -> Pixels:
    """OpenCV counts rows and columns in 16 bits, so a longer image goes in halves."""
    if max(coverage.shape) <= _LONGEST:
        return cv2.remap(coverage, sources, None, cv2.INTER_LINEAR)
    if max(sources.shape) > _LONGEST // 2:
        axis = int(np.argmax(sources.shape))
        return np.concatenate([_remapped(coverage, half) for half in np.array_split(sources, 2, axis)], axis)
    corner = np.floor(sources.min(axis=(0, 1))).clip(0, np.subtract(coverage.shape[::-1], 1)).astype(np.float32)
    left, top = corner.astype(int)
    return _remapped(coverage[top : top + _LONGEST, left : left + _LONGEST], sources - corner)


def offset_inside(mask: Pixels, length: float, degrees: float) -> tuple[float, float]:
    """Pixels right and down for a move of `length` pixels, cut short where the text would leave the image."""
    height, width = mask.shape
    left, top, wide, high = cv2.boundingRect(mask)
    right, down = math.cos(math.radians(degrees)), -math.sin(math.radians(degrees))
    room_x, room_y = width - left - wide if right > 0 else left, height - top - high if down > 0 else top
    pixels = min(length, room_x / (abs(right) + 1e-9), room_y / (abs(down) + 1e-9))
    return right * pixels, down * pixels
