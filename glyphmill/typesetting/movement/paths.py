"""The points that a pen aims at, to the curves that it leaves."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphmill.outline import Complex, Ends
from glyphmill.typesetting.centre_lines.nibs import DOT, Nibs, nibs_of_many

_STEPS = 3  # points from one target to the next
_ALONG = np.arange(_STEPS) / _STEPS
# Hermite's cubics: the weights of the chord, and of the velocities at its start and its end.
_HERMITE = np.array([_ALONG**2 * (3 - 2 * _ALONG), _ALONG * (1 - _ALONG) ** 2, _ALONG**2 * (_ALONG - 1)], complex)
_FORESIGHT = 0.6  # A target that is further off pulls no harder than one so far away.
_DOT_LENGTH, _LOOSE_POINTS = 0.03, 4


class Targets(NamedTuple):
    """One path after another, in heights of the small letters."""

    points: Complex
    stops: NDArray[np.bool_]
    starts: NDArray[np.bool_]  # The pen comes down here.
    owners: NDArray[np.int64]  # of the way to here from the one before


class Contours(NamedTuple):
    """Centre lines, out and back, with each owner's together."""

    points: Complex
    ends: Ends
    nibs: Nibs
    owners: NDArray[np.int64]  # of each contour


def followed(targets: Targets, haste: float, roundness: float) -> Contours:
    """In haste the pen sets off for the next target before it has reached this one, so bends and loops shrink."""
    points, stops, starts, owners = targets
    lifts = np.append(starts[1:], True)
    owners = np.where(lifts, owners, np.append(owners[1:], 0))
    onward = _onward(points, lifts)
    pull = onward / np.maximum(abs(onward) / _FORESIGHT, 1)
    points = points + (pull - np.append(0, pull[:-1])) * np.where(starts | lifts, 0, np.where(stops, haste / 2, haste))

    onward = _onward(points, lifts)
    length = abs(onward)
    heading = onward / (length + 1e-9)
    # Shorter where the path turns more, as a hand slows down in a bend.
    through = (heading + np.append(0, heading[:-1])) * (roundness / 2)
    rests = stops | starts | lifts
    rests_next = np.append(rests[1:], True)
    leaving, arriving = through * length, np.append(through[1:], 0) * length
    leaving, arriving = (
        np.where(rests, np.where(rests_next, onward, 1.5 * onward - arriving / 2), leaving),
        np.where(rests_next, np.where(rests, onward, 1.5 * onward - leaving / 2), arriving),
    )
    leaving[lifts] = _DOT_LENGTH * _STEPS
    curves = (points[:, None] + np.array([onward, leaving, arriving]).T.dot(_HERMITE)).ravel()

    # A corner stays sharp only between two contours.
    cuts = np.flatnonzero(rests | np.append(True, owners[1:] != owners[:-1]))
    pieces = np.flatnonzero(starts[cuts] | ~lifts[cuts])
    pieces = pieces[owners[cuts[pieces]].argsort(kind="stable")]
    first = cuts[pieces]
    dots = lifts[first]
    last = np.where(dots, first, cuts[np.minimum(pieces + 1, len(cuts) - 1)])
    counts = np.where(dots, 2, (last - first) * _STEPS + 1)
    ends = (2 * counts).cumsum()
    each = np.arange(len(counts)).repeat(2 * counts)
    count = counts[each]
    turn = np.arange(ends[-1]) - (ends - 2 * counts)[each]
    place = np.minimum(turn, 2 * count - 1 - turn)
    free_start, free_end = (starts[first] & ~dots)[each], (lifts[last] & ~dots)[each]
    loose = _near(place) * free_start - _near(count - 1 - place) * free_end
    nibs = nibs_of_many(counts, loose, np.where(dots, DOT, 1)[each])
    return Contours(curves[first[each] * _STEPS + place], ends - 1, nibs, owners[first])


def _onward(points: Complex, lifts: NDArray[np.bool_]) -> Complex:
    return np.where(lifts, 0, np.append(points[1:], 0) - points)


def _near(places: NDArray[np.int64]) -> NDArray[np.floating]:
    return np.maximum(1 - places / _LOOSE_POINTS, 0) ** 2
