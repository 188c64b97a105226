"""Cheap measures of whether the text is still there."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.errors import DoesNotFit
from glyphmill.stages import Layers, Picture, Pixels
from glyphmill.steps import Drawing, Step
from glyphmill.values import Colour

LEAST_CONTRAST = 20  # levels, between the heart of the strokes and the ground
LEAST_LOCAL_CONTRAST = 14  # grey levels, in each part of the text
LEAST_INK_KEPT = 0.05
_STRONG_ENOUGH_INK = 32


def keep_visible(
    layers: Sequence[Layers],
    painted: Sequence[Picture],
    finished: Sequence[Picture],
    steps: Sequence[Step],
    drawings: Sequence[Drawing],
) -> None:
    """Where a step on the finished image has hidden the text, ease it."""
    for own, picture, last, drawing in zip(layers, painted, finished, drawings, strict=True):
        coverage = own.coverage
        if drawing.easing or (_is_plain(own) and _plainly_visible(last.pixels, coverage)):
            continue
        if cv2.minMaxLoc(coverage)[1] < _STRONG_ENOUGH_INK:
            raise DoesNotFit("its strokes would be too faint to see. Raise --size or --font_weight.")
        if not steps or (local_contrasts(last.pixels, coverage) >= LEAST_CONTRAST).all():
            continue
        # What the user's own colours leave is all that can be asked for.
        least = min(LEAST_CONTRAST, 0.6 * contrast(picture.pixels, coverage))
        local = local_contrasts(picture.pixels, coverage)
        local = np.where(local < LEAST_LOCAL_CONTRAST, 0, np.minimum(LEAST_LOCAL_CONTRAST, 0.6 * local))
        if _keeps(last.pixels, coverage, least, local):
            continue
        for step in steps:
            (picture,) = step([picture], [drawing])
            if not _keeps(picture.pixels, coverage, least, local):
                step.ease(drawing)
                break


def contrast(pixels: Pixels, coverage: Pixels) -> float:
    """The largest difference in any channel between the heart of the strokes and all that is not ink."""
    heart, ground = _heart_and_ground(coverage)
    inside, outside = cv2.mean(pixels, heart), cv2.mean(pixels, ground)
    return max(abs(a - b) for a, b in zip(inside, outside, strict=True)) if ground.any() else 255


def local_contrasts(pixels: Pixels, coverage: Pixels) -> NDArray[Any]:
    """The grey levels that the strongest ink makes, by regression, in each cell that holds both ink and ground.

    A cell is half the image's shorter side.
    """
    grey, ink = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32), coverage.astype(np.float32)
    height, width = coverage.shape
    side = max(min(height, width) // 2, 2)
    cells = max(width // side, 1), max(height // side, 1)
    moments = cv2.resize(cv2.merge([grey, ink, grey * ink, ink * ink]), cells, interpolation=cv2.INTER_AREA)
    mean_grey, mean_ink, both, square = moments.reshape(-1, 4).T
    variance = square - mean_ink * mean_ink
    mixed = variance > max(0.25 * variance.max(), 1)
    return abs(both - mean_grey * mean_ink)[mixed] * (cv2.minMaxLoc(coverage)[1] / variance[mixed])


def keeps_some_text(before: Pixels, after: Pixels) -> bool:
    """False when the ink is all but gone, or has flooded the image."""
    was, now = cv2.mean(before)[0], cv2.mean(after)[0]
    return now >= LEAST_INK_KEPT * was and 255 - now >= LEAST_INK_KEPT * (255 - was)


def black_and_white(grey: Pixels, coverage: Pixels) -> Pixels:
    """Cut between the text and its ground, nearer the ground so that thin strokes stay. Dithering would bury both."""
    heart, ground = _heart_and_ground(coverage)
    text = cv2.mean(grey, heart)[0]
    around = grey[ground > 0] if ground.any() else np.array([255 - text])
    closest = np.percentile(around, 25 if text < around.mean() else 75)
    return grey > text + 0.65 * (closest - text)


def _keeps(pixels: Pixels, coverage: Pixels, least: float, local: NDArray[Any]) -> bool:
    return contrast(pixels, coverage) >= least and bool((local_contrasts(pixels, coverage) >= local).all())


def _heart_and_ground(coverage: Pixels) -> tuple[Pixels, Pixels]:
    peak = int(coverage.max())
    return (coverage > peak * 0.75).view(np.uint8), (coverage <= peak * 0.1).view(np.uint8)


def _is_plain(layers: Layers) -> bool:
    """About one character, in one colour on another: if it shows as a whole, it shows everywhere."""
    height, width = layers.coverage.shape
    return type(layers.foreground) is type(layers.background) is Colour and width <= 1.5 * height


def _plainly_visible(pixels: Pixels, coverage: Pixels) -> bool:
    """A quick lower bound on `contrast`."""
    return abs(cv2.mean(pixels, coverage)[1] - cv2.mean(pixels)[1]) >= LEAST_CONTRAST
