"""Cheap measures of whether the text is still there."""

import cv2
import numpy as np

from glyphmill.stages import Pixels

LEAST_CONTRAST = 20  # levels, between the heart of the strokes and the ground
LEAST_INK_KEPT = 0.05


def plainly_visible(pixels: Pixels, coverage: Pixels) -> bool:
    """A quick lower bound on `contrast`, which settles nearly every image."""
    return abs(cv2.mean(pixels, coverage)[1] - cv2.mean(pixels)[1]) >= LEAST_CONTRAST


def contrast(pixels: Pixels, coverage: Pixels) -> float:
    """The largest difference in any channel between the heart of the strokes and all that is not ink."""
    peak = int(coverage.max())
    heart, ground = coverage > peak * 0.75, coverage <= peak * 0.25
    if not heart.any():
        return 0
    if not ground.any():
        return 255
    inside, outside = cv2.mean(pixels, heart.view(np.uint8)), cv2.mean(pixels, ground.view(np.uint8))
    return max(abs(a - b) for a, b in zip(inside, outside, strict=True))


def keeps_some_text(before: Pixels, after: Pixels) -> bool:
    """False when the ink is all but gone, or has flooded the image."""
    was, now = cv2.mean(before)[0], cv2.mean(after)[0]
    return now >= LEAST_INK_KEPT * was and 255 - now >= LEAST_INK_KEPT * (255 - was)
