"""Where perspective takes the corners of the unit square: top-left, top-right, bottom-left and bottom-right."""

from typing import TypeVar

import numpy as np

from glyphmill.randomness import Floats

_ROUND = np.array([0, 1, 3, 2, 0, 1])  # the corners in turn, and the first two again
Corners = TypeVar("Corners", bound=tuple[float, ...])


def convex(corners: Corners) -> Corners:
    own = turns(np.array([corners], float))
    if not ((own > 1e-3).all() or (own < -1e-3).all()):
        raise ValueError("the corners top-left, top-right, bottom-left, bottom-right must form a convex shape")
    return corners


def turns(corners: Floats) -> Floats:
    """The cross product of the edges at each corner, going round: all positive for a convex, unmirrored shape."""
    ring = corners.view(complex).take(_ROUND, axis=1)
    edges = ring[:, 1:] - ring[:, :-1]
    x, y = edges.real, edges.imag
    return x[:, :-1] * y[:, 1:] - y[:, :-1] * x[:, 1:]
