"""A recipe's design: it gives each image the levels of its factors, and the columns that record them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from glyphmill.distributions import Ramp
from glyphmill.easing import EASED
from glyphmill.errors import GlyphmillError
from glyphmill.randomness import Draws, progress
from glyphmill.recipes import kinds
from glyphmill.recipes.design_options import GROUP, factors_of, held_column, level_column, ties_of
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.recipe import Recipe
from glyphmill.sampling.alternatives import Trials, tried_positions
from glyphmill.sampling.design import ties
from glyphmill.sampling.design.factors import Factor, Positions
from glyphmill.sampling.design.grid import Grid
from glyphmill.sampling.design.holding_out import HoldOut
from glyphmill.text.sources.loading import takes_each_entry
from glyphmill.values import FONT, SPLITS, TEXT, WRITER

_IS_HELD_OUT, _WEIGHT = "is held out", "font_weight"
_TEXTS_MEASURED = 100_000


class Design:
    def __init__(self, recipe: Recipe, factors: Mapping[str, Factor], count: int) -> None:
        """`count` is the recipe's if it has no grid."""
        values, self.factors = recipe.values, factors
        _check(values)
        self._grid = Grid([factors[name] for name in values["grid"]], values["count"]) if "grid" in values else None
        self.count = self._grid.count if self._grid else count
        self._ties = ties.in_order(
            ties_of(values), factors, [*values.get("grid", ()), *[TEXT] * takes_each_entry(values)]
        )
        decided = {*values.get("grid", ()), *self._ties}
        self._left_to_chance = sorted(factors.keys() - decided, key=WRITER.__ne__)  # Others may go by the writer.
        self._recorded = list(factors_of(values))
        # Of a tie's factors, only numbers can be eased.
        levels = (level for name in self._recorded for level in factors[name].among.levels[:2] if name != WRITER)
        self._marks_easing = bool(self._grid) or any(type(level) in (int, float) for level in levels)
        self._has_ramps = any(isinstance(own, Ramp) for table in kinds.tables_of(values) for own in table.values())
        self._hold_out = None
        if "hold_out" in values:
            if not self._grid:
                raise GlyphmillError("--hold_out takes combinations out of a --grid, and none is given.")
            self._hold_out = HoldOut(values["hold_out"], self._grid, factors, all_options(recipe.transforms))

    def draws(self, key: str, indices: Positions, of_writers: Callable[[Draws], Draws]) -> Draws:
        """Those of the images at these indices, with all that the design gives them."""
        given: dict[str, Any] = {}
        steps, length = indices, self.count
        if grid := self._grid:
            given |= grid.levels(indices)
            given |= {_IS_HELD_OUT: self._hold_out.holds(indices, given)} if self._hold_out else {}
            steps, length = indices // grid.cells, grid.repeats
            indices = grid.groups(indices, given)
        given |= progress(steps, length) if self._has_ramps else {}
        draws = Draws(key, indices, given)
        for factor in map(self.factors.__getitem__, self._left_to_chance):
            given[factor.name] = factor.by_chance(of_writers(draws) if factor.per_writer else draws)
        for name, tie in self._ties.items():
            given[name] = ties.tied_levels(self.factors[name], tie.share, self._own(name, given), draws)
        return Draws(key, indices, given | self._taken_chances(len(indices))) if self.factors else draws

    def give_levels(self, trials: Trials) -> None:
        """So that they try each factor's levels, but no combination that the design rules out."""
        given = {name: trials.in_turn(factor.among) for name, factor in self.factors.items()}
        for name, tie in self._ties.items():
            given[name] = ties.tried_levels(self.factors[name], tie.share, self._own(name, given), given[name])
        trials.given = given | self._taken_chances(len(trials))

    def hardest_cells(self, texts_at: Callable[[Positions], Sequence[str]], most: int) -> list[int]:
        """Those of a grid in which the longest text meets the extremes of the other factors."""
        grid = self._grid
        assert grid
        levels = {name: tried_positions(self.factors[name].among) for name in grid.sizes if name != TEXT}
        if TEXT in grid.sizes:
            cells = grid.cells_with({TEXT: range(grid.sizes[TEXT])}, _TEXTS_MEASURED)
            levels[TEXT] = [grid.levels(cells)[TEXT][np.argmax(list(map(len, texts_at(cells))))]]
        return list(grid.cells_with(levels, most).tolist())

    def columns(self, draws: Draws, chosen: Mapping[str, Any]) -> dict[str, Any]:
        """`chosen` has the columns of the texts and the fonts, and what --image_split says."""
        given = draws.given
        columns: dict[str, Any] = {level_column(name): given[name] for name in self._recorded}
        columns |= {held_column(name): given[name] == self._own(name, given) for name in self._ties}
        columns |= {EASED: None} if self._marks_easing else {}
        if _WEIGHT in self._recorded:  # A font may not reach the level.
            pairs = zip(self.factors[_WEIGHT].among.at(given[_WEIGHT]), chosen[_WEIGHT], strict=True)
            columns[EASED] = [None if asked == own else _WEIGHT for asked, own in pairs]
        if self._grid:
            columns[GROUP] = draws.indices
        if self._hold_out:
            held = given.get(_IS_HELD_OUT, np.zeros(len(draws), bool))
            columns["image_split"] = np.where(held, SPLITS[2], chosen.get("image_split", SPLITS[0]))
        return columns

    def _own(self, name: str, given: Mapping[str, Positions]) -> Positions:
        return ties.own_levels(self.factors[name], given[self._ties[name].source])

    def _taken_chances(self, count: int) -> dict[str, Positions]:
        return {key: np.zeros(count, np.int64) for factor in self.factors.values() for key in factor.chances}


def _check(values: Mapping[str, Any]) -> None:
    """What would decide the same thing in another way."""
    grid, named = values.get("grid", ()), factors_of(values)
    if "fonts_per_text" in values and (grid or FONT in named or "font_shares" in values or TEXT in ties_of(values)):
        raise GlyphmillError("--fonts_per_text decides the texts and the fonts, so add --fonts_per_text off.")
    for name, flag in ((TEXT, "text_shares"), (FONT, "font_shares")):
        if name in grid and (len(set(values.get(flag, ()))) > 1 or (name == TEXT and "long_tail" in values)):
            raise GlyphmillError(f"--grid takes every level equally often, so those of {name} cannot have weights.")
    if "hold_out" in values and values.get("image_split", [0, 0, 0])[2]:
        raise GlyphmillError("--hold_out decides the test split, so give --image_split no share of it: 90,10,0.")
