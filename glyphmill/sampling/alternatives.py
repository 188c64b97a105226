"""Flags that differ from image to image: those with a `chance`, and those given several values to choose from."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphmill.distributions import Levels, OneOf
from glyphmill.randomness import Draws
from glyphmill.recipes.transform_files import Transform


class Trials(Draws):
    """Copies of one image that take the recipe's alternatives in turn, so that all are tried before a run.

    Each choice comes with every chance taken, then with each one skipped, then with all skipped.
    """

    def __init__(self, key: str, recipe: Mapping[str, Any]) -> None:
        choices = max((len(value) for value in recipe.values() if isinstance(value, OneOf)), default=1)
        self._chances = list(map(_key_of_chance, recipe.get("chance", ())))
        rounds = len(self._chances) + 2 if self._chances else 1
        self._round, self._turn = np.divmod(np.arange(choices * rounds), choices)
        super().__init__(key, np.zeros(choices * rounds, np.int64))

    def positions(self, name: str, among: Levels) -> NDArray[np.int64]:
        if name not in self._chances:
            return self._turn % len(among.levels)
        return np.isin(self._round, (1 + self._chances.index(name), 1 + len(self._chances))).astype(np.int64)


class Fork(NamedTuple):
    key: str  # of its random values
    among: Levels
    ways: list[dict[str, Any]]  # what each level changes in the recipe; None turns a flag off


def forks_of(transform: Transform, recipe: Mapping[str, Any]) -> list[Fork]:
    flags = [option.name for option in transform.flags]
    forks = [
        Fork(name, recipe[name], [{name: level} for level in recipe[name]])
        for name in flags
        if isinstance(recipe.get(name), OneOf)
    ]
    for name, chance in recipe.get("chance", {}).items():
        if name == transform.name or name in flags:
            forks.append(
                Fork(_key_of_chance(name), chance, [{}, dict.fromkeys(flags if name == transform.name else [name])])
            )
    return forks


def _key_of_chance(name: str) -> str:
    return f"chance of {name}"
