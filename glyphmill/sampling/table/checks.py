"""What is checked in all of a table's rows before anything is written."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from glyphmill.distributions import Levels
from glyphmill.easing import AS_ASKED
from glyphmill.errors import GlyphmillError, suggestion, warn
from glyphmill.pixels.photos import NAMED_FOLDERS, Photos
from glyphmill.recipes import kinds
from glyphmill.recipes.recipe import Recipe
from glyphmill.rows import Rows
from glyphmill.sampling.builder import RowBuilder
from glyphmill.sampling.table.columns import GIVEN, Column, Positions, combinations
from glyphmill.sampling.table.flags import GivenChooser
from glyphmill.sampling.table.given import GivenTable
from glyphmill.values import PHOTO_COLUMN

T = TypeVar("T")
_BLOCK_ROWS, _MOST_NAMES_TRIED, _MOST_FRAMES_TRIED = 4096, 32, 64


def naming_the_row(table: GivenTable, places: Positions, work: Callable[[Positions], T]) -> T:
    """If the work fails for these rows together, the error is that of the first for which it fails alone."""
    try:
        return work(places)
    except GlyphmillError:
        if len(places) == 1:
            with table.naming(int(places[0])):
                raise
        for half in np.array_split(places, 2):
            naming_the_row(table, half, work)
        raise


def rows_to_try(table: GivenTable, recipe: Recipe, labels: Column, fonts: Column, choosers: Iterable[Any]) -> Positions:
    """Each way of filling a transform's cells, extreme numbers, and each size's longest text."""
    found = [
        *_of_each_way(table, recipe, labels, fonts),
        *(own.first_rows for own in choosers if isinstance(own, GivenChooser)),
        *_of_each_name(table),
        _with_longest_texts(table, recipe, labels),
        *_with_extremes(table),
    ]
    return np.unique(np.concatenate(found))


def _of_each_way(table: GivenTable, recipe: Recipe, labels: Column, fonts: Column) -> Iterator[Positions]:
    """Of giving texts and fonts, and of filling a transform's cells in a whole row."""
    font_without_a_text = fonts.positions * ~labels.has_value
    yield combinations([table.is_whole, labels.has_value, fonts.has_value, font_without_a_text], table.size)[0]
    yield from (table.combinations([name])[0] for name in ("language", "image_mode"))
    for transform in recipe.transforms if table.is_whole.any() else ():
        yield combinations([table.is_whole, *map(table.has, transform.own_columns)], table.size)[0]


def _of_each_name(table: GivenTable) -> Iterator[Positions]:
    """Such as that of a kind of background."""
    for column in table.flags.values():
        names = [at for at, level in enumerate(column.levels) if isinstance(level, str)]
        yield from (np.flatnonzero(column.positions == at)[:1] for at in names[:_MOST_NAMES_TRIED])


def _with_longest_texts(table: GivenTable, recipe: Recipe, labels: Column) -> Positions:
    """One for each size and framing."""
    lengths = np.array([len(own or "") for own in labels.levels])[labels.positions]
    longest_first = (-lengths).argsort(kind="stable")
    _, frames = table.combinations([name for own in recipe.transforms if own.stage == "frame" for name in own.names])
    firsts, _ = combinations([frames[longest_first]], table.size)
    return longest_first[firsts[:_MOST_FRAMES_TRIED]]


def _with_extremes(table: GivenTable) -> Iterator[Positions]:
    for column in table.cells.values():
        if column.has_value.any() and set(map(type, column.levels)) <= {int, float, type(None)}:
            numbers = np.array(column.levels, float)[column.positions]
            yield np.array([np.nanargmin(numbers), np.nanargmax(numbers)])


def check_painting(
    table: GivenTable, recipe: Recipe, choosers: Sequence[Any], begin: Callable[[Positions], Rows], builder: RowBuilder
) -> None:
    """Each combination of colours is held to the rules: those of the table, with any that the recipe picks among."""
    painting = [own for own in recipe.transforms if own.stage == "paint"]
    names = {"image_mode", AS_ASKED, *(name for own in painting for name in own.names)}
    choosers = [own for own in choosers if not hasattr(own, "transform") or own.transform in painting]
    firsts, _ = table.combinations(sorted(names), table.is_whole)
    picked = (values.get(name) for values in kinds.tables_of(recipe.values) for name in names)
    if len(firsts) > 1 and any(isinstance(own, Levels) for own in picked):
        firsts = np.arange(table.size)
    doubted: list[Positions] = []

    def check(places: Positions) -> list[str]:
        rows = begin(places)
        rows.edited = names
        if is_whole := table.is_whole[places[0]]:
            rows.columns |= {name: table.column(name, places) for name in names & table.cells.keys()}
        return builder.with_rules(rows, () if is_whole else choosers).doubts

    for alike in filter(len, (firsts[table.is_whole[firsts]], firsts[~table.is_whole[firsts]])):
        blocks = np.array_split(alike, -(len(alike) // -_BLOCK_ROWS))
        doubted += [block for block in blocks if naming_the_row(table, block, check)]
    if doubted:
        places = doubted[0]
        while len(places) > 1:
            first, second = np.array_split(places, 2)
            places = first if check(first) else second
        warn(f"{table.where(int(places[0]))}: {check(places)[0]}")


def find_photos(table: GivenTable, recipe: Recipe, photos: Photos) -> None:
    """Those that it names are in the recipe's folders, or among the bundled ones."""
    for transform in recipe.transforms:
        folders = [recipe.values.get(option.name) for option in transform.flags if option.is_folder]
        for name in (own for own in transform.own_columns if own.endswith(PHOTO_COLUMN) and own in table.cells):
            column = table.cells[name]
            for folder in [*folders, None, *NAMED_FOLDERS]:
                if photos.by_name.keys() >= set(column.levels[GIVEN:]):
                    break
                photos.names_in(folder)
            for at, photo in enumerate(column.levels[GIVEN:], GIVEN):
                if photo not in photos.by_name:
                    flag = next(option.name for option in transform.flags if option.is_folder)
                    raise GlyphmillError(
                        f"{table.where(int((column.positions == at).argmax()), name)}: there is no photo {photo[:80]}."
                        f"{suggestion(photo, photos.by_name)} Name its folder with --{flag}."
                    )
