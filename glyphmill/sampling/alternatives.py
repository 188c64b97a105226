"""Flags that differ from image to image: those with a `chance`, and those given several values to choose from."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphmill.distributions import OneOf
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws, each_image
from glyphmill.recipes.transform_files import Transform


class Trials(Draws):
    """Copies of one image that take the recipe's alternatives in turn, so that all are tried before a run.

    Each choice comes with every chance taken, then with each one skipped, then with all skipped.
    """

    def __init__(self, key: str, recipe: Mapping[str, Any]) -> None:
        choices = max((len(value) for value in recipe.values() if isinstance(value, OneOf)), default=1)
        self._chances = list(recipe.get("chance", ()))
        rounds = len(self._chances) + 2 if self._chances else 1
        self._round, self.turn = np.divmod(np.arange(choices * rounds), choices)
        super().__init__(key, np.zeros(choices * rounds, np.int64))

    def skips(self, chance: str) -> NDArray[np.bool_]:
        return np.isin(self._round, (1 + self._chances.index(chance), 1 + len(self._chances)))


class _Fork(NamedTuple):
    ways: list[dict[str, Any]]  # what each changes in the recipe; None turns a flag off
    taken: NDArray[np.int64]  # by each image


def choose_columns(transform: Transform, recipe: Mapping[str, Any], draws: Draws, photos: Photos) -> dict[str, Any]:
    """A transform's columns for a block. They are empty for the images that it skips."""
    if not (forks := _forks(transform, recipe, draws)):
        return transform.choose_columns(recipe, draws, photos)
    columns: dict[str, list[Any]] = {}
    for ways in product(*(range(len(fork.ways)) for fork in forks)):
        chosen, changed = np.ones(len(draws), bool), dict(recipe)
        for fork, way in zip(forks, ways, strict=True):
            chosen &= fork.taken == way
            changed |= fork.ways[way]
        rows = np.flatnonzero(chosen)
        on = {name: value for name, value in changed.items() if value is not None}
        if transform.sample or any(option.name in on for option in transform.flags):
            for name, drawn in transform.choose_columns(on, draws.only(rows), photos).items():
                column = columns.setdefault(name, [None] * len(draws))
                for row, value in zip(rows.tolist(), each_image(drawn, len(rows)), strict=True):
                    column[row] = value
    return columns


def overlay(columns: dict[str, Any], drawn: Mapping[str, Any], earlier: Sequence[Transform], count: int) -> None:
    """Add a transform's columns. In the images where it sets one of an earlier transform's, it replaces them all."""
    replaced = {}
    for other in earlier if not columns.keys().isdisjoint(drawn) else ():
        own = [option.column for option in other.columns]
        if shared := next((name for name in own if name in drawn), None):
            sets = [value is not None for value in each_image(drawn[shared], count)]
            for name in (name for name in own if name in columns):
                ways = zip(each_image(columns[name], count), each_image(drawn.get(name), count), sets, strict=True)
                replaced[name] = [new if is_set else old for old, new, is_set in ways]
    columns |= {**drawn, **replaced}


def _forks(transform: Transform, recipe: Mapping[str, Any], draws: Draws) -> list[_Fork]:
    names = [option.name for option in transform.flags]
    forks = []
    for name in names:
        if isinstance(choices := recipe.get(name), OneOf):
            taken = draws.turn % len(choices) if isinstance(draws, Trials) else draws.below(name, len(choices))
            forks.append(_Fork([{name: choice} for choice in choices], taken))
    for name, chance in recipe.get("chance", {}).items():
        if name == transform.name or name in names:
            skips = draws.skips(name) if isinstance(draws, Trials) else draws.uniform(f"chance of {name}") >= chance
            forks.append(_Fork([{}, dict.fromkeys(names if name == transform.name else [name])], skips.astype(int)))
    return forks
