from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.painting import mean_colour, mix, surroundings
from glyphmill.randomness import Noise
from glyphmill.stages import Layers, Lettering, Pixels, TextLost
from glyphmill.transforms._other_text import would_join

EXAMPLES = ["--next_lines 1 --shear_y 0.25", "--next_lines 1 --arc 90"]
_LEAST_GAP, _WIDEST_GAP = 0.06, 0.25  # em
_MOST_SHOWN = 0.6  # of a shape's height


def transform(
    layers: Layers, *, next_lines: Annotated[float, Flag(least=0, most=1)] = 0, noise: Noise, lettering: Lettering
) -> Layers:
    """The lines above and below, which follow the text's slope and curve into the corners of its crop.

    next_lines: The chance of each of the two. Every letter of theirs is cut by the image's edge. Vertical text, a
        character alone and a bar get none.
    """
    if lettering.vertical or would_join(lettering):
        raise TextLost(next_lines=None)
    above, below, gap = noise.fractions(3)
    flips = [flip for flip, fraction in ((1, above), (-1, below)) if fraction < next_lines]
    if not flips or not cv2.hasNonZero(other := lettering.other_text):
        return layers
    near, lines = surroundings(layers), np.zeros_like(other)
    gap = round(lettering.em * (_LEAST_GAP + (_WIDEST_GAP - _LEAST_GAP) * gap))
    for flip in flips:
        foot = _foot(np.ascontiguousarray(other[::flip]), near[::flip], gap)
        lines[::flip][: len(foot)] |= foot
    layers.background = mix(layers.background, mean_colour(layers.foreground, layers.coverage), lines)
    return layers


def _foot(line: Pixels, text: Pixels, gap: int) -> Pixels:
    """What shows of a line that is moved up until it is clear of the text, and its tall letters are partly hidden."""
    count, shapes, stats, _ = cv2.connectedComponentsWithStats(line)
    tops, heights = stats[1:, cv2.CC_STAT_TOP], stats[1:, cv2.CC_STAT_HEIGHT]
    hidden = tops + (1 - _MOST_SHOWN) * heights  # the rise that each shape needs
    in_line, in_text = line[::-1] > 0, text > 0
    overlap = len(line) - in_line.argmax(axis=0) - in_text.argmax(axis=0)
    clear = overlap.max(where=in_line.any(axis=0) & in_text.any(axis=0), initial=0) + gap
    rise = max(int(clear), int(hidden[2 * heights > heights.max()].max()) + 1)
    # Dots and commas that would show whole are left out, since they could be taken for the text's own.
    shown = np.ones(count, np.uint8)
    shown[1:] = hidden <= rise
    return line[rise:] * shown[shapes[rise:]]
