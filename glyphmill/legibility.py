"""Cheap measures of whether the text is still there."""

from collections.abc import Sequence

import cv2
import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.stages import Picture, Pixels
from glyphmill.steps import Drawing, Step

LEAST_CONTRAST = 20  # levels, between the heart of the strokes and the ground
LEAST_INK_KEPT = 0.05


def keep_visible(
    painted: Sequence[Picture],
    finished: Sequence[Picture],
    coverages: Sequence[Pixels],
    steps: Sequence[Step],
    drawings: Sequence[Drawing],
) -> None:
    """Where the steps on the finished image have hidden the text, ease the one that took it below the limit."""
    for picture, last, coverage, drawing in zip(painted, finished, coverages, drawings, strict=True):
        if drawing.easing or plainly_visible(last.pixels, coverage):
            continue
        if coverage.max() < LEAST_CONTRAST:
            raise GlyphmillError("its strokes would be too faint to see. Raise --size or --font_weight.")
        least = min(LEAST_CONTRAST, contrast(picture.pixels, coverage) / 2)
        for step in steps if contrast(last.pixels, coverage) < least else ():
            (picture,) = step([picture], [drawing])
            if contrast(picture.pixels, coverage) < least:
                step.ease(drawing)
                break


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
