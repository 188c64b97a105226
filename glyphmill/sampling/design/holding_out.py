"""--hold_out: the combinations of a grid that make its test split."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from glyphmill.distribution_syntax import Item, items_of, spelled_level
from glyphmill.errors import some
from glyphmill.options import Option, refusal
from glyphmill.randomness import Draws, Floats
from glyphmill.recipes.design_options import factor_name, level_column
from glyphmill.sampling.design.factors import Factor, Positions
from glyphmill.sampling.design.grid import Grid
from glyphmill.text.labels import normal_form
from glyphmill.value_types import Number
from glyphmill.values import FONT

_COUNTED_CELLS = 2**16  # Among more, a share is met by chance and not exactly.


class HoldOut:
    def __init__(
        self, words: Sequence[str], grid: Grid, factors: Mapping[str, Factor], options: Mapping[str, Option]
    ) -> None:
        self._cells, self._sets, self._below = grid.cells, [], 0.0
        try:
            if len(words) == 1 and not words[0][:1].isalpha():
                self._below = self._limit(Number(float, 0, 1).parse(words))
            else:
                of_grid = {name: factors[name] for name in grid.sizes}
                sets = (list(own) for is_or, own in groupby(words, lambda word: word.lower() == "or") if not is_or)
                self._sets = [_levels_named(own, of_grid, options) for own in sets]
                if not self._sets:
                    raise ValueError("it takes FACTOR=LEVELS, such as text=a,b rotation=30")
        except ValueError as error:
            raise refusal("--hold_out", error) from None

    def holds(self, indices: Positions, levels: Mapping[str, Positions]) -> NDArray[np.bool_]:
        """It depends on no seed and no repeat."""
        if not self._sets:
            return _places(indices % self._cells) < self._below
        return np.any([np.all([np.isin(levels[name], own) for name, own in one.items()], 0) for one in self._sets], 0)

    def _limit(self, share: float) -> float:
        counted = min(self._cells, _COUNTED_CELLS)
        if not 0 < (held := round(share * counted)) < counted:
            raise ValueError(f"{share:g} of {self._cells:,} combinations holds out {'all' if held else 'none'}")
        return float(np.sort(_places(np.arange(counted)))[held])


def _places(cells: Positions) -> Floats:
    return Draws("hold out", cells).uniform("place")


def _levels_named(
    words: Sequence[str], factors: Mapping[str, Factor], options: Mapping[str, Option]
) -> dict[str, list[int]]:
    by_number = {level_column(name): factor for name, factor in factors.items()}
    found: dict[str, list[int]] = {}
    for word in words:
        typed, equals, levels = word.partition("=")
        if not equals or not (factor := factors.get(name := factor_name(typed)) or by_number.get(name)):
            raise ValueError(
                f"it takes FACTOR=LEVELS for the factors of the grid, {some(list(factors), 20)}; not {word!r}"
            )
        if factor.name in found:
            raise ValueError(f"{factor.name} stands twice in one set of combinations. Put the word or between two sets")
        if name in factors:
            found[name] = [_position(item, factor, options.get(name)) for item in items_of(levels)]
        else:
            found[factor.name] = [Number(int, 0, factor.size - 1).parse([item.word]) for item in items_of(levels)]
    return found


def _position(item: Item, factor: Factor, option: Option | None) -> int:
    levels = factor.among.levels
    with suppress(ValueError):
        if option and option.may_vary:
            return levels.index(option.level(item))
        if factor.name == FONT:
            return [PurePath(name).stem.lower() for name in levels].index(PurePath(item.word).stem.lower())
        return list(map(str, levels)).index(normal_form(item.word))
    raise ValueError(f"{item.word} is no level of {factor.name}, which has {some(list(map(spelled_level, levels)), 8)}")
