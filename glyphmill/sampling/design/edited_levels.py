"""A row of a grid or a tie that a user has changed keeps only the level and tie columns that are still true."""

from collections.abc import Mapping, Sequence
from typing import Any

from glyphmill.distributions import Levels
from glyphmill.easing import EASED
from glyphmill.recipes.design_options import columns_about, factors_of, level_column, ties_of
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.recipe import Recipe
from glyphmill.values import FONT, Row, whole_cell


class EditedLevels:
    def __init__(self, recipe: Recipe, levels: Mapping[str, Sequence[Any]]) -> None:
        """`levels` has those of the factors that are no flags, where they are known."""
        values, options = recipe.values, all_options(recipe.transforms)
        self._columns = {name: options[name].column if name in options else name for name in factors_of(values)}
        self._columns |= {FONT: "font_file"} if FONT in self._columns else {}
        self._levels = {name: own.levels for name, own in values.items() if isinstance(own, Levels)} | dict(levels)
        self._ties = ties_of(values)

    def checked(self, row: Row) -> Row:
        """What cannot be shown to be true is emptied."""
        false = {name for name in self._columns if not self._agrees(name, row)}
        return row | dict.fromkeys(row.keys() & columns_about(false, self._ties))

    def _agrees(self, name: str, row: Row) -> bool:
        column, levels = self._columns[name], self._levels.get(name, ())
        if (level := whole_cell(str(row.get(level_column(name))))) is None or level >= len(levels):
            return False
        return row.get(column) == levels[level] or column in str(row.get(EASED)).split()
