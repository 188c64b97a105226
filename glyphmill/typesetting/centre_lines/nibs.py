"""What the pen needs at each point of a centre line. A traced outline has them as its note `nibs`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from glyphmill.outline import Outline

Nibs = NDArray[np.void]
DOT = 1.6  # a dot's width, in pens
JOIN_POINTS = 12  # in the contour of a connecting stroke
NIB = np.dtype(
    [
        ("arm", np.complex64),  # to the stroke's edge, in half widths, as a multiple of the direction of travel
        ("room", np.float32),  # the widest line that leaves the glyph legible, in em
        ("loose", np.float32),  # rises to 1 or -1 at an end that touches nothing
        ("curl", np.float32),  # the swing to the left, in em, that turns a corner into a loop
        ("knot", np.float32),  # the width, in em, of a dot or a solid loop here, which a line alone would lose
        ("join", bool),  # on a connecting stroke
        ("bold", bool),
    ],
    align=True,
)


def nibs_of(looseness: NDArray[np.floating], width: float) -> Nibs:
    """For the points of a stroke. They are control points, so two at the corners of a square round off an end."""
    nibs = np.zeros(2 * len(looseness), NIB)
    nibs["arm"] = [(-1 + 1j) * width, *[1j * width] * (len(looseness) - 2), (1 + 1j) * width] * 2
    nibs["loose"] = np.concatenate([looseness, looseness[::-1]])
    return nibs


def nibs_of_many(counts: NDArray[np.integer], loose: NDArray[np.floating], widths: NDArray[np.floating]) -> Nibs:
    """As `nibs_of`, for strokes of so many points. The others have a value for each point, out and back."""
    nibs, arms, turns = np.zeros(len(loose), NIB), np.full(len(loose), 1j), counts.repeat(2).cumsum()
    arms[turns - 1], arms[turns - counts.repeat(2)] = 1 + 1j, -1 + 1j
    nibs["arm"], nibs["loose"] = arms * widths, loose
    return nibs


def joined_nibs(nibs: Sequence[Nibs]) -> Nibs:
    """As bytes, since NumPy compares the fields of each array that it joins."""
    return np.frombuffer(b"".join([own.tobytes() for own in nibs]), NIB)


def is_a_dot(nibs: Nibs) -> NDArray[np.bool_]:
    """Only dots are wider than the pen."""
    return np.asarray(nibs["arm"].imag > 1)


def added_loops(outline: Outline) -> int:
    """How many loops a pen may add to a character."""
    return int(outline.traced and outline.notes["nibs"]["curl"].any())
