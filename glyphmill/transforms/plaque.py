from typing import Annotated

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.options import Flag
from glyphmill.pixels.colours import muted
from glyphmill.pixels.painting import mean_colour, mix, surroundings
from glyphmill.randomness import Noise
from glyphmill.stages import Layers, Pixels

EXAMPLES = ["--plaque 0.05 --arc 100", "--plaque 0.05 --rotation 8"]
_RIM_SHARE, _WALL_SHARE = 0.65, 0.7  # of the plaques; each has one or both
_END_SHARE = 0.65  # of their ends, left and right, that the image shows
_THINNEST_RIM, _WIDEST_RIM = 0.03, 0.1  # of the image's height
_LONGEST_CHARACTER = 2  # times its height
_STIFFNESS = 0.01  # Keeps the course of a short text from following the shapes of its letters.


def transform(layers: Layers, *, plaque: Annotated[float, Flag(least=0, most=1)] = 0, noise: Noise) -> Layers:
    """Draw the border of a sign round the text, with a rim in the text's colour and the wall beyond it.

    plaque: Draw the border of a sign round the text, at most this far above and below it, as a fraction of the
        image's height. It needs room there, from --padding or --margins.
    """
    height, near, below = len(layers.mask), surroundings(layers), _below_the_course(layers.mask)
    kind, gap_above, gap_below, rim_width, level, *tint = noise.fractions(8)
    top, bottom, _, _ = cv2.minMaxLoc(below, near)
    left, _, length, _ = cv2.boundingRect(near)
    is_long = length > _LONGEST_CHARACTER * (bottom - top)
    top, bottom = top - plaque * gap_above * height, bottom + plaque * gap_below * height
    away, edge = abs(below - (top + bottom) / 2), (bottom - top) / 2
    wall = _past(away, edge)
    # A line along one character can make it another: 大 and 天, 一 and 二.
    if kind < _RIM_SHARE and is_long and cv2.hasNonZero(wall) and cv2.connectedComponents(layers.mask >> 7)[0] > 2:
        beyond = _past(away, edge + height * (_THINNEST_RIM + (_WIDEST_RIM - _THINNEST_RIM) * rim_width))
        layers.background = mix(layers.background, mean_colour(layers.foreground, layers.coverage), wall - beyond)
        wall = beyond if kind >= 1 - _WALL_SHARE else np.zeros_like(wall)
    _add_ends(wall, left, length, noise)
    layers.background = mix(layers.background, muted(level, tint), wall)
    return layers


def _add_ends(wall: Pixels, left: int, length: int, noise: Noise) -> None:
    """Solid out to the image's edge and without a rim, which would pass for an l."""
    (height, width), draws = wall.shape, noise.fractions(6)
    for outside, room, (shown, top, foot) in ((-1, left, draws[:3]), (width, left + length - width, draws[3:])):
        if room and shown < _END_SHARE:
            corners = [(outside, 0), (outside + int(room * top), 0), (outside + int(room * foot), height)]
            cv2.fillConvexPoly(wall, np.array([*corners, (outside, height)], np.int32), 255, cv2.LINE_AA)


def _past(distances: NDArray[np.float32], edge: float) -> Pixels:
    return cv2.convertScaleAbs(np.maximum(distances, edge), alpha=255, beta=-255 * edge)


def _below_the_course(mask: Pixels) -> NDArray[np.float32]:
    """About how many pixels each one lies below the circle, or line, that runs through the text."""
    (height, width), ink = mask.shape, cv2.moments(mask)
    mass = ink["m00"] or 1
    spread = ink["mu20"] / mass
    slope = ink["mu11"] / mass / (spread + _STIFFNESS * height**2)
    # Least squares for a parabola. OpenCV has no fourth moment; on an arc, x² varies by about 0.7 spread².
    bend = (ink["mu21"] - slope * ink["mu30"]) / mass / (0.7 * spread**2 + _STIFFNESS * height**4)
    x = np.arange(width, dtype=np.float32) - ink["m10"] / mass
    y = np.arange(height, dtype=np.float32) - (ink["m01"] / mass - bend * spread)
    cosine = (1 + slope * slope) ** -0.5
    bend *= cosine**3
    return np.subtract.outer(y * (cosine - bend * y), x * (slope * cosine + bend * x))
