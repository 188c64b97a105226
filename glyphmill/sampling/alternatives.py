"""Flags that differ from image to image: those with a `chance`, and those given several values to choose from."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphmill.distributions import Levels, OneOf
from glyphmill.randomness import Draws
from glyphmill.recipes import kinds
from glyphmill.recipes.transform_files import Transform


class Trials(Draws):
    """Copies of one image that take the recipe's alternatives in turn, so that all are tried before a run.

    Each choice comes with every chance taken, then with each one skipped, then with all skipped. So it is for the
    first kind, and each other kind has every chance taken.
    """

    def __init__(self, key: str, recipe: Mapping[str, Any]) -> None:
        tables = [recipe, *(recipe["kinds"][name] for name in kinds.shares_of(recipe))]
        choices = max((len(value) for own in tables for value in own.values() if isinstance(value, OneOf)), default=1)
        self._chances = list(dict.fromkeys(_key_of_chance(n) for own in tables for n in own.get("chance") or ()))
        self._of_the_first = len(self._chances) + 2 if self._chances else 1
        rounds = self._of_the_first + len(tables[2:])
        self._round, self._turn = np.divmod(np.arange(choices * rounds), choices)
        super().__init__(key, np.zeros(choices * rounds, np.int64))

    def positions(self, name: str, among: Levels) -> NDArray[np.int64]:
        if name == kinds.COLUMN:
            return (self._round + 1 - self._of_the_first).clip(0)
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
