from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.painting import clearance, mean_colour, mix
from glyphmill.randomness import Noise
from glyphmill.stages import Guard, Layers, Lettering, Pixels
from glyphmill.transforms._other_text import would_mislead

EXAMPLES = ["--neighbours 1 --padding 0.12"]
_DEEPEST = 0.22  # of a line's height
_MOST_SHOWN = 0.45  # of a shape's extent
_LONGEST_STEM, _LARGEST_SPECK = 0.48, 0.28  # of the text's height


def transform(
    layers: Layers,
    *,
    neighbours: Annotated[float, Flag(least=0, most=1)] = 0,
    neighbours_beside: Annotated[float | None, Flag(least=0, most=1, dropped_by=["neighbours=off"])] = None,
    noise: Noise,
    lettering: Lettering,
    guard: Guard,
) -> Layers:
    """Show slivers of other words above, below and beside the text, cut off by the image's edge.

    neighbours: Show a sliver of another word at each edge of the image, with this probability. It needs room from
        --padding or --margins. Vertical text gets slivers only at its left and right, and a lone character or a bar
        gets none.
    neighbours_beside: Use this probability for the slivers of --neighbours at the left and right. In a joined script, a
        sliver there can pass for a letter.
    """
    if would_mislead(lettering):
        guard.text_lost(neighbours=None, neighbours_beside=None)
    draws = noise.fractions(10)
    chances = neighbours, neighbours if neighbours_beside is None else neighbours_beside
    if lettering.vertical:  # Its next lines are at the sides, and what is above and below it would be read.
        chances = 0, max(chances)
    height, width = layers.mask.shape
    rooms = [max(rim - clearance(layers.mask), 0) for rim in _bare_rims(layers.mask)]
    sides = [side for side in range(4) if rooms[side] and draws[side] < chances[side // 2]]
    if not sides or not cv2.hasNonZero(other := lettering.other_text):
        return layers
    rims, deepest = _bare_rims(other), _DEEPEST * min(lettering.line_height, width)
    slivers = np.zeros_like(layers.mask)
    for side in sides:
        if depth := round(min(rooms[side], deepest) * (0.6 + 0.4 * draws[4 + side])):
            sliver = _foot(_turned(other, side)[rims[side] : -rims[side ^ 1] or None], depth)
            if side < 2:
                sliver = np.roll(sliver, int(draws[8 + side] * width), axis=1)
            elif _passes_for_a_character(sliver, min(height - rooms[0] - rooms[1], lettering.line_height)):
                continue
            target = _turned(slivers, side)[: len(sliver)]
            np.maximum(target, sliver, out=target)
    if cv2.hasNonZero(slivers):
        layers.background = mix(layers.background, mean_colour(layers.foreground, layers.coverage), slivers)
    return layers


def _bare_rims(pixels: Pixels) -> tuple[int, int, int, int]:
    """The empty pixels at the top, bottom, left and right."""
    left, top, wide, high = cv2.boundingRect(pixels)
    return top, pixels.shape[0] - top - high, left, pixels.shape[1] - left - wide


def _turned(pixels: Pixels, side: int) -> Pixels:
    """A view that has the top, bottom, left or right on top."""
    return (pixels.T if side > 1 else pixels)[:: -1 if side % 2 else 1]


def _foot(text: Pixels, depth: int) -> Pixels:
    """The lowest rows of the text, of those shapes only that have most of themselves higher up: no dots or commas."""
    if not (depth := min(depth, int(_MOST_SHOWN * len(text)))):
        return text[:0]
    strip = np.ascontiguousarray(text[-int(depth / _MOST_SHOWN) :])
    count, labels = cv2.connectedComponents(strip)
    shapes, tall = np.asarray(labels, np.int32), np.zeros(count, np.uint8)
    tall[shapes[0]] = 1
    return strip[-depth:] * tall[shapes[-depth:]]


def _passes_for_a_character(sliver: Pixels, text_height: float) -> bool:
    """Beside the text, specks read as a stop or a colon, a stem as an l, and what is cut at a join may be whole."""
    if not len(sliver):
        return True
    lengths = cv2.connectedComponentsWithStats(sliver >> 6)[2][1:, cv2.CC_STAT_WIDTH]
    if lengths.max(initial=0) < _LARGEST_SPECK * text_height:
        return True
    ink = np.count_nonzero(sliver >> 5, axis=1)  # The faint edge of a stem shows as a stem too.
    return ink.max() > _LONGEST_STEM * text_height or ink[0] < ink.max() / 2
