"""Flags that differ from image to image: those with a `chance`, and those given several values to choose from."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphmill.distributions import Levels
from glyphmill.options import Option
from glyphmill.randomness import Draws
from glyphmill.recipes import kinds
from glyphmill.recipes.transform_files import Transform

_MOST_TRIED = 32  # of one flag's levels


class Trials(Draws):
    """Copies of one image that take the recipe's alternatives in turn, so that all are tried before a run.

    Each choice comes with every chance taken, then with each one skipped, then with all skipped. So it is for the
    first kind, and each other kind has every chance taken.
    """

    def __init__(self, key: str, recipe: Mapping[str, Any]) -> None:
        tables = [recipe, *(recipe["kinds"][name] for name in kinds.shares_of(recipe))]
        listed = (value for own in tables for value in own.values() if isinstance(value, Levels))
        choices = max(map(len, map(tried_positions, listed)), default=1)
        self._chances = list(dict.fromkeys(key_of_chance(n) for own in tables for n in own.get("chance") or ()))
        self._of_the_first = len(self._chances) + 2 if self._chances else 1
        rounds = self._of_the_first + len(tables[2:])
        self._round, self._turn = np.divmod(np.arange(choices * rounds), choices)
        super().__init__(key, np.zeros(choices * rounds, np.int64))

    def in_turn(self, among: Levels) -> NDArray[np.int64]:
        return np.take(tried_positions(among), self._turn, mode="wrap")

    def positions(self, name: str, among: Levels) -> NDArray[np.int64]:
        if name == kinds.COLUMN:
            return (self._round + 1 - self._of_the_first).clip(0)
        if name in self.given:
            return self.given[name]
        if name not in self._chances:
            return self.in_turn(among)
        return np.isin(self._round, (1 + self._chances.index(name), 1 + len(self._chances))).astype(np.int64)


def tried_positions(among: Levels) -> list[int]:
    """Those of the levels that stand for all. Of numbers, they are the least, the greatest and off."""
    levels = among.levels
    if all(level is None or type(level) in (int, float) for level in levels):
        return sorted({levels.index(level) for level in (*among.bounds, None) if level in levels})
    names_first = sorted(range(len(levels)), key=lambda at: isinstance(levels[at], tuple))  # Colours are all alike.
    return sorted(names_first[:_MOST_TRIED])


class Fork(NamedTuple):
    key: str  # of its random values
    among: Levels
    flags: list[str]
    is_a_chance: bool = False

    def changes(self, position: int) -> dict[str, Any]:
        """What this level changes in the recipe. None turns a flag off."""
        if self.is_a_chance:
            return dict.fromkeys(self.flags if position else ())
        return dict.fromkeys(self.flags, self.among.levels[position])


def forks_of(transform: Transform, recipe: Mapping[str, Any]) -> list[Fork]:
    flags = [option.name for option in transform.flags]
    forks = [
        Fork(option.name, among, [option.name])
        for option in transform.flags
        if isinstance(among := recipe.get(option.name), Levels) and not _fills_its_column(transform, option, among)
    ]
    for name, chance in recipe.get("chance", {}).items():
        if name == transform.name or name in flags:
            forks.append(Fork(key_of_chance(name), chance, flags if name == transform.name else [name], True))
    return forks


def _fills_its_column(transform: Transform, option: Option, among: Levels) -> bool:
    """Whether its levels go straight into the rows, and change nothing else."""
    return not transform.sample and option.takes_range and option.column == option.name and None not in among.levels


def key_of_chance(name: str) -> str:
    return f"chance of {name}"
