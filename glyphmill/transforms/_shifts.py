"""Moved copies of the text."""

import math

import cv2
import numpy as np

from glyphmill.stages import Pixels

# For `reach`, which is not told the image's height: a crop of a word is about one em of 192 canvas pixels high.
CANVAS_PIXELS_A_HEIGHT = 192


def shifted(coverage: Pixels, right: float, down: float) -> Pixels:
    return cv2.warpAffine(coverage, np.array([[1, 0, right], [0, 1, down]], float), coverage.shape[::-1])


def offset_inside(mask: Pixels, length: float, degrees: float) -> tuple[float, float]:
    """Pixels right and down for a move of `length` pixels, cut short where the text would leave the image."""
    height, width = mask.shape
    left, top, wide, high = cv2.boundingRect(mask)
    right, down = math.cos(math.radians(degrees)), -math.sin(math.radians(degrees))
    room_x, room_y = width - left - wide if right > 0 else left, height - top - high if down > 0 else top
    pixels = min(length, room_x / (abs(right) + 1e-9), room_y / (abs(down) + 1e-9))
    return right * pixels, down * pixels
