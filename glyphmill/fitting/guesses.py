"""Which way ranges and chances must move for a recipe's images to look as the crops do.

On synthetic images, a ridge regression learns to guess from an image's features what was chosen for it. It is then
asked about the crops. Where it guesses badly it says the same of both, and the setting stays as the preset has it.
"""

from collections.abc import Sequence

import numpy as np

from glyphmill.fitting.looks import Looks
from glyphmill.fitting.measures import Plane
from glyphmill.fitting.settings import OPEN, Step, beyond_luck
from glyphmill.fitting.shots import Key, Shot, choices

_RIDGE = 0.08
# The share of a setting's variance that must be guessed for it to move half of the way.
_DAMPING, _DAMPING_OF_CHANCES = 0.1, 0.25
_LONGEST_MOVE = 3  # standard deviations
_STRAY, _TAIL = 0.01, 0.04  # shares of the images


class Guesser:
    """It learns from all rounds so far."""

    def __init__(self, keys: Sequence[Key], real: Looks) -> None:
        self._keys, self._real = keys, real
        self._features: list[Plane] = []
        self._chosen: list[Plane] = []

    def steps(self, shots: Sequence[Shot], drawn: Looks) -> dict[Key, Step]:
        """From these images to the crops."""
        found, chosen = choices(shots, self._keys, drawn.weights), np.zeros((len(shots), len(self._keys)))
        room = np.zeros((2, len(self._keys)))  # for the change in each mean
        for key, own in found.items():
            chosen[:, (at := self._keys.index(key))] = own.centred
            room[:, at] = (np.array(_ends_of(key)) - own.mean) * own.share
        self._features.append(drawn.features)
        self._chosen.append(chosen)
        return {
            key: Step(found[key].mean, change / found[key].share, (low, high))
            for key, (change, low, high) in zip(self._keys, self._changes(drawn.weights, room).T.tolist(), strict=True)
            if key in found
        }

    def _changes(self, weights: Plane, room: Plane) -> Plane:
        """For each setting, in its mean, its low tail and its high tail."""
        real, *rounds = _standardized([self._real.features, *self._features])
        features, chosen = np.vstack([own - own.mean(axis=0) for own in rounds]), np.vstack(self._chosen)
        chosen /= (spreads := chosen.std(axis=0) + 1e-9)
        count, gap = len(features), np.average(real, 0, self._real.weights) - np.average(rounds[-1], 0, weights)
        gram, links = features.T @ features / count, features.T @ chosen / count

        guess, reach = np.zeros_like(links), np.zeros(len(self._keys))
        for at, key in enumerate(self._keys):
            known = self._features_for(key)
            own = gram[np.ix_(known, known)]
            inverse = np.linalg.inv(own + (_RIDGE + len(known) / count / 2) * np.eye(len(known)))
            guess[known, at] = inverse @ links[known, at]
            reach[at] = gap[known] @ inverse @ own @ inverse @ gap[known]
        of_real, of_drawn = real @ guess, rounds[-1] @ guess
        skills = guess.T @ links  # how far each guess moves with each setting

        # By the luck of the crops, of these images, and of those that were learned from.
        luck = np.maximum(of_real.var(axis=0), of_drawn.var(axis=0)) / len(real) + of_drawn.var(axis=0) / len(weights)
        missing = beyond_luck(gap @ guess, luck + (1 - skills.diagonal()) * reach / count)
        own = np.diag(skills.diagonal())
        skills = own + beyond_luck(skills - own, (features @ guess).var(axis=0)[:, None] / count)
        damping = np.array([_DAMPING_OF_CHANCES if what == "chance" else _DAMPING for what, _ in self._keys])
        changes = _solved(skills + np.diag(damping), (1 + damping) * missing, room / spreads)

        share = min(max(_TAIL, 2 / len(real)), 0.25)
        of_real, of_drawn = (np.quantile(own - own.mean(axis=0), [share, 1 - share], 0) for own in (of_real, of_drawn))
        return np.vstack([changes, changes + (of_real - of_drawn) / np.maximum(skills.diagonal(), 0.5)]) * spreads

    def _features_for(self, key: Key) -> list[int]:
        """Real crops differ in ways that no setting explains, so what has measures of its own is kept to those."""
        what, name = key
        if what == "chance":
            return list(range(self._real.features.shape[1]))
        wanted = OPEN[name].measures.split() if what == "range" else [name]
        return [at for at, own in enumerate(self._real.names) if own in wanted]


def _ends_of(key: Key) -> tuple[float, float]:
    """The least and the greatest mean that it can be given."""
    if key[0] != "range":
        return 0, 1
    _, least, most, narrowest, *_ = OPEN[key[1]]
    return least + narrowest / 2, most - narrowest / 2


def _solved(slopes: Plane, missing: Plane, room: Plane) -> Plane:
    """A setting that would pass its limit is not counted on to move the others' measures further than it can."""
    changes = np.linalg.solve(slopes, missing).clip(-_LONGEST_MOVE, _LONGEST_MOVE)
    held = changes.clip(*room)
    free = held == changes
    changes[free] = np.linalg.solve(slopes[np.ix_(free, free)], (missing - slopes @ (held * ~free))[free])
    return changes.clip(-_LONGEST_MOVE, _LONGEST_MOVE)


def _standardized(tables: Sequence[Plane]) -> list[Plane]:
    """The crops' features, and each round's. Strays count as the nearest ordinary images."""
    limits = np.quantile(np.vstack([tables[0], tables[-1]]), [_STRAY, 1 - _STRAY], axis=0)
    real, *_, latest = tables = [own.clip(*limits) for own in tables]
    # A feature in which they stay far apart counts for less, since no setting may explain it.
    spreads = np.sqrt((real.var(axis=0) + latest.var(axis=0)) / 2 + (real.mean(axis=0) - latest.mean(axis=0)) ** 2 / 8)
    return [own / (spreads + 1e-6) for own in tables]
