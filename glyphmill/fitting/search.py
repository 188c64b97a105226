"""Which way the settings must move for a recipe's images to look as the crops do.

On synthetic images, a ridge regression learns to guess from an image's features what was chosen for it. It is then
asked about the crops. Where it guesses badly it says the same of both, and the setting stays as the preset has it.
"""

from collections.abc import Sequence

import numpy as np

from glyphmill.fitting.looks import Looks
from glyphmill.fitting.measures import Plane
from glyphmill.fitting.settings import OpenRange, Setting, Step
from glyphmill.fitting.studio import Key, Shot

_RIDGE = 0.08
_DAMPING = 0.2  # the share of a setting's variance that must be guessed for it to move half of the way
_DOUBT = 1.75  # standard errors that luck is taken to explain
_LONGEST_MOVE = 3  # standard deviations
_STRAY, _TAIL = 0.01, 0.04  # shares of the images
_FEWEST_SEEN = 8


class Guesser:
    """It learns from all rounds so far."""

    def __init__(self, ranges: Sequence[OpenRange], others: Sequence[Setting], real: Looks) -> None:
        self._ranges, self._real = ranges, real
        self._keys = [own.key for own in (*ranges, *others)]
        self._is_measured = np.array(
            [what == "range" or (what == "text" and name in real.told) for what, name in self._keys]
        )
        self._features: list[Plane] = []
        self._chosen: list[Plane] = []

    def steps(self, shots: Sequence[Shot], drawn: Looks) -> dict[Key, Step]:
        """From these images to the crops. What was hardly ever chosen gets none."""
        chosen = np.array([[shot.chosen.get(key, np.nan) for key in self._keys] for shot in shots])
        for at, own in enumerate(self._ranges):  # Its bounds differ from round to round.
            chosen[:, at] = np.interp(chosen[:, at], (0, 1), own.bounds())
        seen = np.isfinite(chosen)
        centred = _centred(chosen, [shot.kind for shot in shots], [what == "kind" for what, _ in self._keys])
        self._features.append(drawn.features)
        self._chosen.append(centred)
        changes, tails = self._solved(drawn.weights)
        steps = {}
        for at in np.flatnonzero((seen.sum(axis=0) >= _FEWEST_SEEN) & (centred.std(axis=0) > 1e-6)):
            now = np.average(chosen[seen[:, at], at], weights=drawn.weights[seen[:, at]])
            steps[self._keys[at]] = Step(float(now), float(changes[at] / seen[:, at].mean()), tuple(tails[:, at]))
        return steps

    def _solved(self, weights: Plane) -> tuple[Plane, Plane]:
        """For each setting, the change in its mean, and those in its two tails."""
        real, *rounds = _standardized([self._real.features, *self._features])
        features, chosen = np.vstack([own - own.mean(axis=0) for own in rounds]), np.vstack(self._chosen)
        chosen /= (spreads := chosen.std(axis=0) + 1e-9)
        count, each = len(features), np.eye(len(self._keys))
        gram, links = features.T @ features / count, features.T @ chosen / count
        gap = np.average(real, 0, self._real.weights) - np.average(rounds[-1], 0, weights)

        guess, reach = np.zeros_like(links), np.zeros(len(self._keys))
        # Where measures were made for a setting, the many textures would only add their noise.
        for these, known in ((self._is_measured, self._real.measured), (~self._is_measured, len(gram))):
            own = gram[:known, :known]
            inverse = np.linalg.inv(own + (_RIDGE + known / count / 2) * np.eye(known))
            guess[:known, these] = inverse @ links[:known, these]
            reach[these] = gap[:known] @ inverse @ own @ inverse @ gap[:known]

        of_real, of_drawn = real @ guess, rounds[-1] @ guess
        skills = guess.T @ links  # how far each guess moves with each setting
        skill, missing = skills.diagonal(), gap @ guess
        # By the luck of the crops, of these images, and of those that were learned from.
        luck = np.maximum(of_real.var(axis=0), of_drawn.var(axis=0)) / len(real) + of_drawn.var(axis=0) / len(weights)
        luck += (1 - skill) * reach / count
        missing *= (1 - _DOUBT**2 * luck / (missing**2 + 1e-12)).clip(0)
        together = chosen.T @ chosen / count + 0.05 * each
        changes = (1 + _DAMPING) * together @ np.linalg.solve(skills + _DAMPING * together, missing)

        changes = changes.clip(-_LONGEST_MOVE, _LONGEST_MOVE)
        share = min(max(_TAIL, 2 / len(real)), 0.25)
        of_real, of_drawn = (np.quantile(own - own.mean(axis=0), [share, 1 - share], 0) for own in (of_real, of_drawn))
        return changes * spreads, (changes + (of_real - of_drawn) / np.maximum(skill, 0.5)) * spreads


def _standardized(tables: Sequence[Plane]) -> list[Plane]:
    """The crops' features, and each round's. Strays count as the nearest ordinary images."""
    limits = np.quantile(np.vstack([tables[0], tables[-1]]), [_STRAY, 1 - _STRAY], axis=0)
    real, *_, latest = tables = [own.clip(*limits) for own in tables]
    # A feature in which they stay far apart counts for less, since no setting may explain it.
    spreads = np.sqrt((real.var(axis=0) + latest.var(axis=0)) / 2 + (real.mean(axis=0) - latest.mean(axis=0)) ** 2 / 8)
    return [own / (spreads + 1e-6) for own in tables]


def _centred(chosen: Plane, kinds: Sequence[str], across_kinds: Sequence[bool]) -> Plane:
    """Within each kind, so that no setting gets the credit for what its kind does. What was not chosen is 0."""
    seen, centred = np.isfinite(chosen), np.nan_to_num(chosen)
    for kind in set(kinds):
        own = np.array(kinds) == kind
        centred[own] -= centred[own].sum(axis=0) / np.maximum(seen[own].sum(axis=0), 1)
    return np.where(across_kinds, chosen - chosen.mean(axis=0), centred * seen)
