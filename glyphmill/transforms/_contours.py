"""The direction of an outline at each of its points."""

import numpy as np

from glyphmill.outline import Complex, Ends


def chords(points: Complex, ends: Ends) -> Complex:
    """From the point before each to the one after it, round its contour."""
    found = np.empty_like(points)
    found[1:-1] = points[2:] - points[:-2]
    starts = np.concatenate([[0], ends[:-1] + 1])
    found[starts], found[ends] = points[starts + 1] - points[ends], points[starts] - points[ends - 1]
    return found


def unit(vectors: Complex) -> Complex:
    return vectors * (1 / (abs(vectors) + 1e-9))
