import math
from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.large import dilated
from glyphmill.pixels.painting import mean_colour, mix, surroundings
from glyphmill.randomness import Noise
from glyphmill.stages import Guard, Idle, Layers, Lettering, Pixels
from glyphmill.transforms._other_text import would_mislead

EXAMPLES = ["--next_lines 1 --shear_y 0.25", "--next_lines 1 --arc 90"]
_LEAST_GAP, _WIDEST_GAP = 0.03, 0.22  # em
_A_LETTER = 0.4  # em wide
_A_SPECK = 0.33  # of that


def transform(
    layers: Layers,
    *,
    next_lines: Annotated[float, Flag(least=0, most=1)] = 0,
    noise: Noise,
    lettering: Lettering,
    guard: Guard,
) -> Layers:
    """Show parts of the lines above and below, which follow the text's slope and curve.

    next_lines: Show part of another line above the text, and of one below, each with this probability. The image's edge
        hides at least half of it. Vertical text, a lone character and a bar get none.
    """
    if lettering.vertical and guard.is_on:
        raise Idle(next_lines=None)
    if would_mislead(lettering):
        guard.text_lost(next_lines=None)
    above, below, gap = noise.fractions(3)
    flips = [flip for flip, fraction in ((1, above), (-1, below)) if fraction < next_lines]
    if not flips or not cv2.hasNonZero(other := lettering.other_text):
        return layers
    near, lines = surroundings(layers), np.zeros_like(other)
    gap = round(lettering.em * (_LEAST_GAP + (_WIDEST_GAP - _LEAST_GAP) * gap))
    for flip in flips:
        foot = _foot(np.ascontiguousarray(other[::flip]), near[::flip], gap, math.ceil(_A_LETTER * lettering.em))
        lines[::flip][: len(foot)] |= foot
    layers.background = mix(layers.background, mean_colour(layers.foreground, layers.coverage), lines)
    return layers


def _foot(line: Pixels, text: Pixels, gap: int, letter: int) -> Pixels:
    """What shows of a line that is moved up until it is clear of the text, and half hidden all along its length."""
    band, in_text = dilated(line, letter, 1) > 0, text > 0
    tops, feet, has_line = band.argmax(axis=0), len(line) - band[::-1].argmax(axis=0), band.any(axis=0)
    overlap = (feet - in_text.argmax(axis=0)).max(where=has_line & in_text.any(axis=0), initial=0)
    rise = int(max(overlap + gap, (tops + feet).max(where=has_line, initial=0) // 2 + 1))
    if rise >= len(line):
        return line[:0]
    # Whole dots, and tips that look like dots, are left out, since they could be taken for the text's own.
    count, shapes = cv2.connectedComponents(line[rise - 1 :])
    is_cut = np.zeros(count, np.uint8)
    is_cut[shapes[0]] = 1
    is_cut[np.bincount(shapes.ravel()) < (_A_SPECK * letter) ** 2] = 0
    return line[rise:] * is_cut.take(shapes[1:].astype(np.intp))
