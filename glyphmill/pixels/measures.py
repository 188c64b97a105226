"""Cheap measures of how well text shows in a picture."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.pixels.large import bands
from glyphmill.stages import Pixels

LEAST_INK_KEPT = 0.05
_A_TRACE = 0.2  # of the strongest ink: no more than this does not join two pieces
_AROUND, _LEAST_GRAIN, _A_SPECK = (9, 9), 3, 0.04  # pixels, grey levels, and pixels of full ink
_ROUNDING = 0.3  # the grain of whole grey levels
_STACK_BYTES = 40_000  # Larger arrays leave the processor's caches, and cost fresh pages of memory.
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def clarities_of(ink: Pixels, mask: Pixels, strictness: float = 1) -> Callable[[Pixels], NDArray[Any]]:
    """Given a picture: how far each piece of ink, down to a dot, stands out from the ground near it, in its grains.

    A piece is seen by all its pixels together, so a long stroke may be fainter than a full stop. Even a clean ground
    counts as having some grain, in proportion to the `strictness`.
    """
    bare = cv2.threshold(cv2.dilate(mask, _NEIGHBOURS), 0, 255, cv2.THRESH_BINARY_INV)[1]
    around = cv2.blur(bare, _AROUND)
    # Where too little ground is near to tell, the ink is dense, and so no lone dot.
    inked = cv2.threshold(ink, _A_TRACE * cv2.minMaxLoc(ink)[1], 255, cv2.THRESH_BINARY)[1]
    places = np.flatnonzero(cv2.min(inked, around) > 32)
    pieces = cv2.connectedComponents(inked)[1].take(places).astype(np.intp)
    weights = ink.take(places) / 255
    size = np.bincount(pieces, weights * weights)
    counts = size > _A_SPECK

    def clarities(pixels: Pixels) -> NDArray[Any]:
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        ground = cv2.divide(cv2.blur(cv2.min(grey, bare), _AROUND), around, scale=255)
        difference = cv2.subtract(grey, ground, dtype=cv2.CV_16S)
        grain = math.hypot(
            cv2.mean(cv2.absdiff(grey, ground), bare)[0] * 1.25, max(strictness * _LEAST_GRAIN, _ROUNDING)
        )
        signal = np.bincount(pieces, weights * difference.take(places))
        return np.asarray(abs(signal[counts]) / (np.sqrt(size[counts]) * grain))

    return clarities


def contrast(pixels: Pixels, coverage: Pixels) -> float:
    """The largest difference in any channel between the heart of the strokes and all that is not ink."""
    heart, ground = _heart_and_ground(coverage)
    inside, outside = cv2.mean(pixels, heart), cv2.mean(pixels, ground)
    return max(abs(a - b) for a, b in zip(inside, outside, strict=True)) if ground.any() else 255


def local_contrasts(pixels: Pixels, coverage: Pixels) -> NDArray[Any]:
    """The grey levels that the strongest ink makes, by regression, in each cell that holds both ink and ground.

    A cell is half the image's shorter side.
    """
    return all_local_contrasts([pixels], [coverage], [cv2.minMaxLoc(coverage)[1]])[0]


def all_local_contrasts(
    pixels: Sequence[Pixels], coverages: Sequence[Pixels], peaks: Sequence[float]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Those of several images, given the strongest ink of each, and the image that each cell is in."""
    cells = _all_moments(pixels, coverages)
    counts = np.array([own.shape[1] for own in cells])
    mean_grey, mean_ink, both, square = np.concatenate(cells, axis=1)
    variance, owners = square - mean_ink * mean_ink, np.arange(len(cells)).repeat(counts)
    mixed = variance > np.maximum(0.25 * np.maximum.reduceat(variance, counts.cumsum() - counts), 1)[owners]
    return abs(both - mean_grey * mean_ink)[mixed] * (np.take(peaks, owners[mixed]) / variance[mixed]), owners[mixed]


def _all_moments(pixels: Sequence[Pixels], coverages: Sequence[Pixels]) -> list[NDArray[Any]]:
    """Small images of one shape are stacked, since setting up a call to OpenCV costs more than their pixels do."""
    by_shape, found = defaultdict(list), dict[int, NDArray[Any]]()
    for at, own in enumerate(pixels):
        by_shape[own.shape].append(at)
    for shape, positions in by_shape.items():
        count = max(_STACK_BYTES // math.prod(shape), 1)
        for first in range(0, len(positions), count):
            some = positions[first : first + count]
            stacks = np.array([pixels[at] for at in some]), np.array([coverages[at] for at in some])
            found.update(zip(some, _moments(*stacks), strict=True))
    return [found[at] for at in range(len(pixels))]


def _moments(pixels: Pixels, coverage: Pixels) -> NDArray[Any]:
    """For stacks: the means of grey, ink, their product and the ink's square, shaped (images, 4, cells)."""
    count, height, width = coverage.shape
    side = max(min(height, width) // 2, 2)
    shares = _shares(height, max(height // side, 1))

    def weighted(rows: slice) -> NDArray[Any]:
        ink = coverage[:, rows].reshape(-1, width)
        planes = np.empty((4, *ink.shape), np.float32)
        planes[0], planes[1] = cv2.cvtColor(pixels[:, rows].reshape(-1, width, 3), cv2.COLOR_RGB2GRAY), ink
        np.multiply(planes[:2], planes[1], planes[2:])
        return shares[:, rows] @ planes.reshape(4 * count, -1, width)

    strips = reduce(np.add, map(weighted, bands((height, width)))).reshape(-1, width)
    cells = cv2.resize(strips, (max(width // side, 1), len(strips)), interpolation=cv2.INTER_AREA)
    return cells.reshape(4, count, -1).swapaxes(0, 1)


@lru_cache(maxsize=64)
def _shares(length: int, parts: int) -> NDArray[np.float32]:
    """The weight of each row in the mean of each of these equal parts."""
    reached = (np.linspace(0, length, parts + 1)[:, None] - np.arange(length)).clip(0, 1)
    return (np.diff(reached, axis=0) * (parts / length)).astype(np.float32)


def stroke_width(mask: Pixels) -> float:
    """Twice the area over the perimeter."""
    edges = cv2.norm(mask[1:], mask[:-1], cv2.NORM_L1) + cv2.norm(mask[:, 1:], mask[:, :-1], cv2.NORM_L1)
    return 2 * cv2.norm(mask, cv2.NORM_L1) / max(edges, 1)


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


def _heart_and_ground(coverage: Pixels) -> tuple[Pixels, Pixels]:
    peak = int(coverage.max())
    return (coverage > peak * 0.75).view(np.uint8), (coverage <= peak * 0.1).view(np.uint8)
