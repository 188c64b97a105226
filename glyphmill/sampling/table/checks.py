"""What is checked in all of a table's rows before anything is written."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np

from glyphmill.errors import GlyphmillError, suggestion, warn
from glyphmill.pixels.photos import NAMED_FOLDERS, Photos
from glyphmill.recipes.core_options import CORE_INPUTS
from glyphmill.recipes.recipe import Recipe
from glyphmill.rows import Rows
from glyphmill.sampling.builder import RowBuilder
from glyphmill.sampling.label_rules import LABEL_COLUMNS
from glyphmill.sampling.table.columns import GIVEN, Positions
from glyphmill.sampling.table.given import GivenTable

T = TypeVar("T")
_BLOCK_ROWS = 4096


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


def painters(choosers: Iterable[Any]) -> list[Any]:
    """Those that choose colours and photos."""
    return [own for own in choosers if (t := getattr(own, "transform", None)) and t.stage == "paint" and t.sample]


def check_painting(
    table: GivenTable,
    recipe: Recipe,
    choosers: Sequence[Callable[[Rows], None]],
    begin: Callable[[Positions], Rows],
    builder: RowBuilder,
) -> None:
    """Each combination of colours that the table gives is held to the rules."""
    painting = [own for own in recipe.transforms if own.stage == "paint" and (own.sample or own.row_rule)]
    names = {name for own in painting for name in own.names} | CORE_INPUTS.keys() - {*LABEL_COLUMNS, "noise_seed"}
    firsts, _ = table.combinations(sorted(names - {"font_axes"}), table.is_whole)
    doubted: list[Positions] = []

    def check(places: Positions) -> list[str]:
        rows = begin(places)
        if is_whole := table.is_whole[places[0]]:
            rows.columns |= {name: table.column(name, places) for name in names & table.cells.keys()}
        rows.edited = {"image_mode"}
        return builder.with_rules(rows, [] if is_whole else [*painters(choosers), choosers[-1]]).doubts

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
        for name in (own for own in transform.own_columns if own.endswith("_image_name") and own in table.cells):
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
