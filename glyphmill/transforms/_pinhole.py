"""A plane as a pinhole camera that is aimed at its origin sees it."""

import math

import numpy as np

from glyphmill.randomness import Floats


def pinhole(side: float, below: float, distance: float) -> tuple[Floats, float]:
    """The homography, y up, which keeps areas at the origin; and the scaling that it leaves out. Angles are degrees."""
    side, below = math.radians(side), math.radians(below)
    zoom = math.sqrt(math.cos(side) * math.cos(below))
    seen = [
        [math.cos(side) / zoom, 0, 0],
        [-math.sin(side) * math.sin(below) / zoom, math.cos(below) / zoom, 0],
        [math.sin(side) * math.cos(below) / distance, math.sin(below) / distance, 1],
    ]
    return np.array(seen), zoom
