from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.painting import mean_colour, mix, surroundings
from glyphmill.randomness import Noise
from glyphmill.stages import Layers, Pixels

ORDER = 60
EXAMPLES = ["--neighbours 1 --padding 0.12"]
GALLERY = "--text 'Riverside Mill' 'طاحونة النهر' --count 2 --no_ensure_square_layout --margins 0 --padding 0.15"
_DEEPEST = 0.22  # of the image's height
_MOST_SHOWN = 0.45  # of a shape's extent
_LONGEST_STEM = 0.35  # of the text's height


def transform(layers: Layers, *, neighbours: Annotated[float, Flag(least=0, most=1)] = 0, noise: Noise) -> Layers:
    """Slivers of the words above, below and beside, made of the text's own letters and cut by the image's edge.

    neighbours: The chance of a sliver on each side. It needs room there, from --padding or --margins.
    """
    draws = noise.fractions(10)
    if not (sides := [side for side in range(4) if draws[side] < neighbours]):
        return layers
    height, width = layers.mask.shape
    left, top, wide, high = cv2.boundingRect(surroundings(layers.mask))
    rooms = top, height - top - high, left, width - left - wide
    slivers = np.zeros_like(layers.mask)
    for side in sides:
        if depth := round(min(rooms[side], _DEEPEST * min(height, width)) * (0.6 + 0.4 * draws[4 + side])):
            sliver = _foot(np.ascontiguousarray(_turned(layers.coverage, side)), depth)
            if side < 2:
                sliver = np.roll(sliver, int(draws[8 + side] * width), axis=1)
            elif _passes_for_a_letter(sliver, high):
                continue
            target = _turned(slivers, side)[: len(sliver)]
            np.maximum(target, sliver, out=target)
    if cv2.hasNonZero(slivers):
        layers.background = mix(layers.background, mean_colour(layers.foreground, layers.coverage), slivers)
    return layers


def _turned(pixels: Pixels, side: int) -> Pixels:
    """A view that has the top, bottom, left or right on top."""
    return (pixels.T if side > 1 else pixels)[:: -1 if side % 2 else 1]


def _foot(text: Pixels, depth: int) -> Pixels:
    """The lowest rows of the text, of those shapes only that have most of themselves higher up: no dots or commas."""
    _, top, _, high = cv2.boundingRect(text)
    if not (depth := min(depth, int(_MOST_SHOWN * high))):
        return text[:0]
    strip = text[top + high - int(depth / _MOST_SHOWN) : top + high]
    count, labels = cv2.connectedComponents(strip)
    shapes, tall = np.asarray(labels, np.int32), np.zeros(count, np.uint8)
    tall[shapes[0]] = 1
    return strip[-depth:] * tall[shapes[-depth:]]


def _passes_for_a_letter(sliver: Pixels, text_height: int) -> bool:
    """Beside the text, a stem reads as an l, and what is cut at a thin join may be a whole letter."""
    ink = sliver.sum(axis=1) / 255
    return not len(ink) or ink.max() > _LONGEST_STEM * text_height or ink[0] < ink.max() / 2
