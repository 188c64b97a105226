"""Correcting a recipe until its images measure as the real ones do."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from glyphmill.dataset.sources.synthesis import Synthesis
from glyphmill.fitting.knobs import JUMPY, Knob, typical, variance
from glyphmill.fitting.measures import Plane, Table
from glyphmill.recipes.recipe import build_recipe
from glyphmill.stages import Pixels

# Settings for the knobs, and a number of images, give those images' measures.
Trial = Callable[[dict[str, Any], int], Table]

WIDER = 1.2  # than the real crops vary
_ROUNDS, _ROUNDS_WITH_NEW_SLOPES = 5, (0, 2)
_DAMPING, _LONGEST_MOVE = 0.6, 3  # in tolerances, and in steps
_WEIGHT_AT_A_LIMIT = 0.35
_LEAST_SLOPE = 1.5  # Every measure grows with its own knob, whatever a few images say.
_TRIAL_COUNT = 100_000


class Studio:
    """Draws variants of one recipe. Image N keeps its text, font and luck, so only the change shows."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._source = Synthesis(build_recipe({**options, "count": _TRIAL_COUNT}), 0)
        self._indices = np.random.RandomState(0).randint(self._source.count, size=1000, dtype=np.int64).tolist()

    def draw(self, options: Mapping[str, Any], count: int) -> list[Pixels]:
        samples = self._source.variant(recipe=build_recipe(options)).samples(self._indices[:count])
        return [np.asarray(sample.image.convert("RGB")) for sample in samples]


def search(
    knobs: Sequence[Knob], start: Mapping[str, float], real: Table, trial: Trial, count: int
) -> dict[str, float | list[float]]:
    """Damped Newton steps on the middles of the ranges. Their widths make up the variance that is missing."""
    least, most, steps, tolerances = (
        np.array([getattr(knob, field) for knob in knobs]) for field in ("least", "most", "step", "tolerance")
    )
    middles = np.clip([start[knob.name] for knob in knobs], least, most)
    halves = [knob.spread[0] for knob in knobs]

    def settings(at: Plane) -> dict[str, Any]:
        return {knob.name: knob.bounds(middle, half) for knob, middle, half in zip(knobs, at, halves, strict=True)}

    def summary(table: Table) -> Plane:
        return np.array([typical(table, knob.measure) for knob in knobs]) / tolerances

    def slopes_at(drawn: Table, few: int) -> Plane:
        """How many tolerances each measure moves for one step of each knob."""
        here = summary({name: column[:few] for name, column in drawn.items()})
        signs = np.where(middles + steps > most, -1, 1)
        nudged = middles + np.diag(signs * steps)
        slopes = np.stack([summary(trial(settings(at), few)) - here for at in nudged], axis=1) * signs
        slopes[np.array([knob.measure in JUMPY for knob in knobs])[:, None] & ~np.eye(len(knobs), dtype=bool)] = 0
        return slopes

    # Slopes from few images are noisy. One too steep only slows the search, and one too flat makes it swing, so
    # each knob keeps the steepest that it has shown.
    steepest, missing, move = np.full(len(knobs), _LEAST_SLOPE), np.zeros(len(knobs)), np.zeros(len(knobs))
    for round_ in range(_ROUNDS if knobs else 0):
        drawn = trial(settings(middles), count if round_ > 2 else count // 2)
        if round_ in _ROUNDS_WITH_NEW_SLOPES:
            slopes = slopes_at(drawn, max(count // 10, 16))
        before, missing = missing, summary(real) - summary(drawn)
        steepest = np.max([steepest, slopes.diagonal(), _overshot_slopes(before, missing, move)], axis=0)
        np.fill_diagonal(slopes, steepest)
        move = _move(slopes, missing, (least - middles) / steps, (most - middles) / steps)
        middles = np.clip(middles + move * steps, least, most)
        if 0 < round_ < _ROUNDS - 1:
            gains = slopes.diagonal() * tolerances / steps
            halves = [_half_width(*each, real, drawn) for each in zip(knobs, halves, gains, strict=True)]
    return settings(middles)


def _overshot_slopes(before: Plane, missing: Plane, move: Plane) -> Plane:
    """The slopes that a move showed, for the knobs that it took plainly past their aim; 0 for the others."""
    overshot = (before * missing < 0) & (abs(missing) > 1) & (abs(move) > 0.5)
    return np.divide(before - missing, move, out=np.zeros(len(move)), where=overshot)


def _move(slopes: Plane, missing: Plane, lowest: Plane, highest: Plane) -> Plane:
    """A knob that meets its limit stays there. Its measure then counts for less, lest it pull the others astray."""
    move, free = np.zeros(len(missing)), np.ones(len(missing), bool)
    while free.any():
        weights = np.where(free, 1, _WEIGHT_AT_A_LIMIT)
        own, rest = slopes[:, free] * weights[:, None], (missing - slopes[:, ~free] @ move[~free]) * weights
        move[free] = np.linalg.solve(own.T @ own + _DAMPING**2 * np.eye(free.sum()), own.T @ rest)
        excess = np.maximum(lowest - move, move - highest)
        if excess[worst := excess.argmax()] <= 0:
            break
        move[worst], free[worst] = np.clip(move[worst], lowest[worst], highest[worst]), False
    return move.clip(-_LONGEST_MOVE, _LONGEST_MOVE)


def _half_width(knob: Knob, half: float, gain: float, real: Table, drawn: Table) -> float:
    narrowest, widest = knob.spread
    if narrowest == widest:
        return half
    # Less its standard error, so that luck among few crops does not widen a range.
    sure = 1 - np.sqrt(2 / len(real[knob.measure]))
    missing = sure * variance(real, knob.measure) - variance(drawn, knob.measure)
    # A uniform draw has a variance of a third of its half width squared.
    return float(np.sqrt(np.clip(WIDER**2 * (half**2 + 3 * missing / gain**2), narrowest**2, widest**2)))
