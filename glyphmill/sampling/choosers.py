"""A recipe compiled: for each transform that it uses, a chooser of that transform's columns."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import product
from typing import Any, TypeVar

import numpy as np

from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.options import Option
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws, each_image
from glyphmill.recipes import kinds
from glyphmill.recipes.recipe import Recipe
from glyphmill.recipes.transform_files import Transform
from glyphmill.rows import EACH_ITS_OWN, Rows
from glyphmill.sampling.alternatives import forks_of, tried_positions
from glyphmill.values import leaders

Columns = dict[str, Any]
Way = Callable[[Draws], Columns]
Key = TypeVar("Key")
_MOST_WAYS = 4096
_ONE_IMAGE = Draws("", np.zeros(1, np.int64))


class _Ways:
    """The ways in which one set of values can fill a transform's columns."""

    def __init__(
        self, transform: Transform, values: Mapping[str, Any], options: Mapping[str, Option], photos: Photos
    ) -> None:
        self._transform, self._values, self._options, self._photos = transform, values, options, photos
        self._forks = forks_of(transform, values)
        self._way = lru_cache(_MOST_WAYS)(self._find_way)
        self.empty: Columns = {}  # Rows have the same columns, whichever way they take.
        for taken in product(*(tried_positions(fork.among) for fork in self._forks)):
            self._way(taken)

    def __call__(self, draws: Draws) -> Columns:
        if not self._forks:
            return _taken(self._way(()), draws)
        levels = [draws.positions(fork.key, fork.among).tolist() for fork in self._forks]
        return _each_its_way(zip(*levels, strict=True), self._way, draws, self.empty)

    def _find_way(self, taken: tuple[int, ...]) -> Way | Columns:
        """The columns themselves, where they leave nothing to chance."""
        transform, own = self._transform, dict(self._values)
        for fork, at in zip(self._forks, taken, strict=True):
            own |= fork.changes(at)
        way = _way(transform, own, self._photos, transform.plugin and not self._forks)
        if not (is_known := _is_known(transform)):
            way = partial(_checked, way, transform, self._options)
        tried = way(_ONE_IMAGE)
        self.empty |= dict.fromkeys(tried)
        return tried if is_known and EACH_ITS_OWN.isdisjoint(map(type, tried.values())) else way


class Chooser:
    def __init__(self, recipe: Recipe, position: int, photos: Photos) -> None:
        self._made_of, self.transform = (recipe, position, photos), recipe.transforms[position]
        is_known = _is_known(self.transform)
        options = {} if is_known else {o.column: o for t in recipe.transforms for o in t.columns}
        # Kinds that agree about this transform are chosen for together.
        of_kinds = recipe.by_kind
        said = {kind: _said_of(self.transform, own) for kind, own in of_kinds.items()}
        self._leaders = leaders(said)
        self._ways = {
            kind: _Ways(self.transform, said[kind], options, photos) for kind in dict.fromkeys(self._leaders.values())
        }
        self._empty = dict.fromkeys(name for own in self._ways.values() for name in own.empty)
        self.is_idle = is_known and not self._empty
        earlier = (other.own_columns for other in recipe.transforms[:position] if not self.is_idle)
        self.replacing = [own for own in earlier if not (is_known and self._empty.keys().isdisjoint(own))]

    def __reduce__(self) -> tuple[Any, ...]:
        return Chooser, self._made_of

    def __call__(self, rows: Rows) -> None:
        put(self.choose(rows), rows, self.replacing)

    def choose(self, rows: Rows) -> Columns:
        """Its cells are empty in the rows that skip it."""
        draws = rows.writers if self.transform.per_writer else rows.draws
        first, *others = self._ways
        if not others:
            return self._ways[first](draws)
        # In a merged dataset, a row may be of another recipe's kind.
        taken = [self._leaders.get(kind, first) for kind in rows.column(kinds.COLUMN)]
        return _each_its_way(taken, self._ways.__getitem__, draws, self._empty)


def put(chosen: Columns, rows: Rows, replacing: Iterable[Sequence[str]]) -> None:
    """In the rows where it fills a column of an earlier transform, it replaces all of that transform's."""
    replaced, count = {}, len(rows)
    for own in replacing:
        if shared := next((name for name in own if name in chosen), None):
            fills = [value is not None for value in each_image(chosen[shared], count)]
            for name in rows.columns.keys() & own:
                both = zip(rows.column(name), each_image(chosen.get(name), count), fills, strict=True)
                replaced[name] = [new if is_filled else old for old, new, is_filled in both]
    rows.update(chosen | replaced if replaced else chosen)


def compiled(recipe: Recipe, photos: Photos, but: Container[int] = ()) -> list[Chooser]:
    """`but` holds the positions of transforms that are chosen for in another way."""
    used = [at for at, transform in enumerate(recipe.transforms) if transform.plugin or transform.is_on(recipe.values)]
    return [chooser for at in used if at not in but and not (chooser := Chooser(recipe, at, photos)).is_idle]


def _taken(way: Way | Columns, draws: Draws, places: list[int] | None = None) -> Columns:
    return way if isinstance(way, dict) else way(draws if places is None else draws.only(np.array(places)))


def _each_its_way(
    taken: Iterable[Key], way_of: Callable[[Key], Way | Columns], draws: Draws, empty: Columns
) -> Columns:
    """`taken` says which way each image takes. The result has at least the columns of `empty`."""
    taking = defaultdict(list)
    for at, own in enumerate(taken):
        taking[own].append(at)
    if len(taking) == 1:
        return empty | _taken(way_of(own), draws)
    columns: Columns = {name: [None] * len(draws) for name in empty}
    for own, places in taking.items():
        for name, chosen in _taken(way_of(own), draws, places).items():
            column = columns[name] if name in columns else columns.setdefault(name, [None] * len(draws))
            for at, value in zip(places, each_image(chosen, len(places)), strict=True):
                column[at] = value
    return columns


def _is_known(transform: Transform) -> bool:
    """What a user's `sample` gives for one image says nothing sure about the others."""
    return transform.is_shipped or not transform.sample


def _said_of(transform: Transform, values: Mapping[str, Any]) -> dict[str, Any]:
    names = [option.name for option in transform.flags]
    chance = {name: share for name, share in values.get("chance", {}).items() if name in (transform.name, *names)}
    return {name: values[name] for name in names if name in values} | {"chance": chance}


def _way(transform: Transform, recipe: Mapping[str, Any], photos: Photos, must_be_on: bool) -> Way:
    if sample := transform.sample:
        given = {name: value for name, o in sample.options.items() if (value := recipe.get(o.name)) is not None}
        given |= {name: photos for name, kind in sample.supplied.items() if kind is Photos}
        taking_draws = [name for name, kind in sample.supplied.items() if kind is Draws]
        return lambda draws: sample.call(**given, **dict.fromkeys(taking_draws, draws))
    wanted = {o.column: value for o in transform.columns if (value := recipe.get(o.name)) is not None}
    if transform.switch and not all(wanted.values()):  # the level false of a choice
        wanted = {}
    for option in transform.needed if wanted or must_be_on else ():
        if option.column not in wanted:
            raise GlyphmillError(f"{transform.path.name} needs a value for --{option.name}.")
    return lambda draws: {column: draws.value(column, value) for column, value in wanted.items()}


def _checked(way: Way, transform: Transform, options: Mapping[str, Option], draws: Draws) -> Columns:
    """What a user's `sample` gives. A column that no transform draws by would be a false label."""
    where, columns = f"{transform.path.name}: sample", way(draws)
    if not isinstance(columns, Mapping):
        raise GlyphmillError(f"{where} must return a dict of columns.")
    columns = dict(columns)
    for name, column in columns.items():
        if len(cells := each_image(column, len(draws))) != len(draws):
            raise GlyphmillError(f"{where} gives {len(cells)} values of {name} for {len(draws)} images.")
        if not transform.columns and name != transform.name:
            if name not in options:
                raise GlyphmillError(
                    f"{where} gives {name}, which is no transform's column.{suggestion(name, options)}"
                )
            columns[name] = [own and options[name].read_cell(str(own), f"{where}, {name}") for own in cells]
    return columns
