"""A table's cells laid over the recipe as later flags, for each transform and each way of filling its cells."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from glyphmill.distributions import OneOf
from glyphmill.errors import GlyphmillError, warn
from glyphmill.options import Option
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws, each_image
from glyphmill.recipes import kinds
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.overriding import override
from glyphmill.recipes.recipe import Recipe, is_idle
from glyphmill.recipes.transform_files import Pipeline, Transform
from glyphmill.rows import Rows
from glyphmill.sampling.alternatives import key_of_chance
from glyphmill.sampling.choosers import Chooser, Columns, compiled, put
from glyphmill.sampling.table.columns import EMPTY, GIVEN, OFF, Column, Mask, Positions, combinations
from glyphmill.sampling.table.given import GivenTable
from glyphmill.text.sources.composer import fill

ROW = "row of the table"  # in Draws.given
_MOST_COMPILED = 4096


class GivenFlags:
    """For the rows that are not whole. A label column that is no flag is laid over the one that was chosen."""

    def __init__(self, table: GivenTable, recipe: Recipe) -> None:
        pipeline, self._is_whole = recipe.transforms, table.is_whole
        self.flags, self.laid = dict(table.flags), dict[str, Column]()
        self._must_be_chosen: set[str] = set()  # or else the row's other cells leave no place for it
        for transform in pipeline:
            self._gather(transform, table)
        options = all_options(pipeline)
        for name in list(self.flags):
            for rival in self.flags.keys() & options[name].flag.beats:
                self._beat(self.flags[name], options[rival], table, pipeline)
        on = recipe.values | {name: OneOf(own.levels) for name, own in self.flags.items()}
        for name, column in table.flags.items():
            if column.has_value.any() and all(is_idle(options[name], {**own, **on}) for own in kinds.tables_of(on)):
                needed = (" ".join(filter(None, own)) for own in options[name].flag.needs_one_of)
                warn(f"{table.where(int(column.has_value.argmax()), name)} does nothing without {' or '.join(needed)}.")

    def choosers(self, recipe: Recipe, photos: Photos) -> list[Callable[[Rows], None]]:
        touched = {at: own for at in range(len(recipe.transforms)) if (own := self._chooser(recipe, at, photos))}
        found: list[Chooser | GivenChooser] = [*compiled(recipe, photos, but=touched), *touched.values()]
        return [*sorted(found, key=lambda own: recipe.transforms.index(own.transform)), self.lay]

    def lay(self, rows: Rows) -> None:
        places = rows.draws.given[ROW]
        for name, column in self.laid.items():
            chosen = rows.column(name)
            if name in self._must_be_chosen:
                given = zip(column.at(places), chosen, strict=True)
                if any(value is not None and old is None for value, old in given):
                    raise GlyphmillError(f"{column.title} does not go with the row's other cells. Empty one of them.")
            rows.update({name: column.laid_over(chosen, places)})

    def _chooser(self, recipe: Recipe, at: int, photos: Photos) -> "GivenChooser | None":
        transform, options = recipe.transforms[at], all_options(recipe.transforms)
        flags = {name: own for name, own in self.flags.items() if _bears_on(options[name], transform)}
        needed = [option.column for option in transform.needed if transform.sample]
        cells = [self.laid[name].has_value for name in needed if name in self.laid]
        return GivenChooser(recipe, at, photos, flags, cells, self._is_whole) if flags or cells else None

    def _gather(self, transform: Transform, table: GivenTable) -> None:
        """Its columns to be laid, and the flags that its cells imply. Those of later columns win."""
        implied: dict[str, Column] = {}
        flags, turned_off = {option.column for option in transform.flags}, np.zeros(table.size, bool)
        for option in transform.columns:
            if option.column not in table.cells or (transform.sample and option.column in flags):
                continue
            self.laid[option.column] = column = table.cells[option.column].only(~table.is_whole)
            if option.flag.implies:
                self._must_be_chosen.add(option.column)
                for name, flag in _implied(option.flag.implies, column):
                    implied[name] = flag.over(implied.get(name))
            if transform.sample and (option.flag.implies or option in transform.needed):
                turned_off |= column.positions == OFF
        if transform.name in table.flags:  # As with a chance, its name stands for all of its flags.
            turned_off |= table.flags[transform.name].positions == OFF
        for option in transform.flags:
            own = Column(option.name, [None, None], turned_off * OFF) if turned_off.any() else None
            for stronger in filter(None, (implied.get(option.name), table.flags.get(option.name))):
                own = stronger.over(own)
            if own:
                self.flags[option.name] = own

    def _beat(self, winner: Column, loser: Option, table: GivenTable, pipeline: Pipeline) -> None:
        """Where a row has both, the loser's cell stays as the value of a column that the winner fills."""
        self.flags[loser.name] = self.flags[loser.name].only(~winner.has_value)
        if loser.name not in table.flags or not (both := winner.has_value & table.flags[loser.name].has_value).any():
            return
        if not any(own.sample and loser.column in own.own_columns for own in pipeline):
            where = table.where(int(both.argmax()), loser.name)
            raise GlyphmillError(f"{where}: {winner.title} takes its place. Empty one of them.")
        self.laid[loser.column] = table.cells[loser.column].only(both).over(self.laid.get(loser.column))
        self._must_be_chosen.add(loser.column)


class GivenChooser:
    """Rows that fill the same of a transform's cells share a compiled recipe."""

    def __init__(
        self, recipe: Recipe, at: int, photos: Photos, flags: Mapping[str, Column], cells: list[Mask], is_whole: Mask
    ) -> None:
        self._made_of, self._flags = (recipe, at, photos, flags, cells, is_whole), flags
        self._recipe, self._at, self._photos, self.transform = recipe, at, photos, recipe.transforms[at]
        self._has_cells = np.logical_or.reduce([np.zeros_like(is_whole), *cells])
        states = [*(own.positions.clip(max=GIVEN) for own in flags.values()), *cells, is_whole]
        self.first_rows, ways = combinations(states, len(is_whole))
        self._ways = ways.astype(np.min_scalar_type(len(self.first_rows)))
        self._compiled = lru_cache(_MOST_COMPILED)(self._compile)

    def __reduce__(self) -> tuple[Any, ...]:
        return GivenChooser, self._made_of

    def __call__(self, rows: Rows) -> None:
        places, kind = rows.draws.given[ROW], rows.column(kinds.COLUMN)
        ways, columns, replacing = self._ways[places], Columns(), []
        for way in (taken := np.unique(ways).tolist()):
            chooser, sure = self._compiled(way)
            among = np.flatnonzero(ways == way) if len(taken) > 1 else None
            own = places if among is None else places[among]
            given = {name: column.positions[own] - GIVEN for name, column in self._flags.items()}
            given = {name: positions for name, positions in given.items() if positions[0] >= 0}
            given |= dict.fromkeys(sure, np.zeros(len(own), np.int64))
            part = Rows(
                {kinds.COLUMN: kind if among is None else [kind[at] for at in among.tolist()]},
                _giving(rows.draws, among, given),
                _giving(rows.writers, among, given),
            )
            chosen = chooser.choose(part) if chooser else {}
            replacing += [names for names in (chooser.replacing if chooser else ()) if names not in replacing]
            if among is None:
                columns = chosen
            else:
                fill(columns, among, {name: each_image(cells, len(among)) for name, cells in chosen.items()}, len(rows))
        put(columns, rows, replacing)

    def _compile(self, way: int) -> tuple[Chooser | None, list[str]]:
        """With the keys of the chances that such rows are sure to take."""
        row, transform, pipeline = self.first_rows[way], self.transform, self._recipe.transforms
        options, layer = all_options(pipeline), dict[str, Any]()
        sure = {transform.name, *(o.name for o in transform.flags)} if self._has_cells[row] else set()
        for name, column in self._flags.items():
            option, is_its_own = options[name], any(own.name == name for own in transform.flags)
            if column.positions[row] >= GIVEN:
                # A flag that is itself the column is laid over it later, so any value will do.
                layer[name] = OneOf(column.levels[GIVEN:]) if is_its_own and transform.sample else column.cell(row)
                needed = {own for own, _ in option.flag.needs_one_of}.intersection(o.name for o in transform.flags)
                sure |= {transform.name, *needed} if is_its_own or needed else set()
            elif column.positions[row] != EMPTY:
                layer[name] = False if option.is_switch else None
                rivals = () if option.is_switch else (o.name for o in transform.flags if name in o.flag.beats)
                layer = dict.fromkeys(rivals) | layer
        override(values := dict(self._recipe.values), layer, pipeline)
        chooser = Chooser(Recipe(values, pipeline), self._at, self._photos) if transform.is_on(values) else None
        return chooser, list(map(key_of_chance, sure))


def _giving(draws: Draws, among: Positions | None, given: Mapping[str, Positions]) -> Draws:
    return (draws if among is None else draws.only(among)).giving(given)


def _bears_on(option: Option, transform: Transform) -> bool:
    """Whether a later flag of this name changes what the transform chooses."""
    needed = [name for name, _ in option.flag.needs_one_of]
    return any(
        own.name in (option.name, *option.flag.beats, *needed)
        or option.name in own.flag.beats
        or any(setting.partition("=")[0] == option.name for setting in own.flag.dropped_by)
        for own in transform.flags
    )


def _implied(implies: Callable[[Any], Mapping[str, Any]], column: Column) -> Iterator[tuple[str, Column]]:
    each = [{}, {}, *map(implies, column.levels[GIVEN:])]
    for name in dict.fromkeys(name for own in each for name in own):
        places: dict[Any, int] = {}
        moves = np.array([places.setdefault(own.get(name), len(places)) for own in each])
        yield name, Column.of_values(column.title, list(places), moves[column.positions])
