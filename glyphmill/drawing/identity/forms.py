"""What a glyph looks like, whatever its size and the width of its strokes."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.pixels.measures import stroke_width
from glyphmill.stages import Pixels

Vector = NDArray[np.float32]
_SIDE, _CELLS, _DIRECTIONS = 30, 5, 4
_SPREADS = 4.2  # the side, in standard deviations of the ink
_LEAN, _PROPORTIONS = 0.9, 0.65  # how much of each a reader overlooks
_NARROW, _NARROWNESS = 0.6, 2.5  # Under this width for its height, a shape is ever more a mere stroke: 7 turns to 1.
_STROKE = 5  # Finer strokes are widened to this.
_FARTHEST = 0.47
_ANGLES = np.arange(_DIRECTIONS, dtype=np.float32)[:, None, None] * np.float32(2 * np.pi / _DIRECTIONS)
_POOL = np.exp(-2 * ((np.arange(_SIDE) + 0.5) * _CELLS / _SIDE - 0.5 - np.arange(_CELLS)[:, None]) ** 2, dtype="f")


class Form(NamedTuple):
    """Its two fields together have a length of 1."""

    edges: Vector  # how much edge runs each way in each part
    narrowness: np.float32

    @property
    def vector(self) -> Vector:
        return np.concatenate([self.edges, [self.narrowness]])


def is_near(seen: Form, plain: Form) -> bool:
    """For a cluster of a word, whose rivals are too many to list. Its width does not count, since joins stretch."""
    one, other = seen.edges, plain.edges
    return bool(one @ other >= (1 - _FARTHEST**2 / 2) * np.linalg.norm(one) * np.linalg.norm(other))


def form_of(coverage: Pixels) -> Form:
    if (more := round(_STROKE - stroke_width(coverage))) > 0:
        wider = cv2.copyMakeBorder(coverage, more, more, more, more, cv2.BORDER_CONSTANT)
        coverage = cv2.dilate(wider, np.ones((more + 1, more + 1), np.uint8))
    ink = cv2.moments(coverage)
    mass = ink["m00"] or 1
    lean = _LEAN * ink["mu11"] / (ink["mu02"] + mass)
    high = (ink["mu02"] / mass + 1) ** 0.5
    wide = ((ink["mu20"] - 2 * lean * ink["mu11"] + lean**2 * ink["mu02"]) / mass + 1) ** 0.5
    longer = max(wide, high)
    across, down = (longer * (own / longer) ** _PROPORTIONS * _SPREADS / _SIDE for own in (wide, high))
    x, y, half = ink["m10"] / mass, ink["m01"] / mass, (_SIDE - 1) / 2
    back = np.array([[across, lean * down, x - half * (across + lean * down)], [0, down, y - half * down]])
    soft = cv2.blur(coverage.astype(np.float32), (3, 3))
    square = cv2.warpAffine(soft, back, (_SIDE, _SIDE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    strength, angle = cv2.cartToPolar(cv2.Sobel(square, -1, 1, 0), cv2.Sobel(square, -1, 0, 1))
    planes = strength * np.maximum(np.cos(2 * angle - _ANGLES), 0) ** 2
    pooled = np.sqrt(_POOL @ planes @ _POOL.T).ravel()
    turn = _NARROWNESS * max(_NARROW - wide / high, 0)
    return Form(pooled * (math.cos(turn) / (np.linalg.norm(pooled) or 1)), np.float32(math.sin(turn)))
