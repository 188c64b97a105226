"""A table that was copied from a grid or a tie brings their columns along, and an edit can make those false."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from glyphmill.recipes.design_options import GROUP, held_column, level_column
from glyphmill.sampling.table.columns import EMPTY, Column, Mask


def designed_among(factors: Iterable[str], titles: Collection[str]) -> list[str]:
    """Where no other column tells of a grid or a tie, one such as text_level is the user's own."""
    is_copied = GROUP in titles or _of_ties(titles)
    return [factor for factor in factors if is_copied and level_column(factor) in titles]


def false_levels(
    levels: Sequence[Any], values: Column, is_whole: Mask, eased: Collection[int], are_distinct: bool
) -> list[int]:
    """The rows that lack the value which most rows of their level have. Those that were `eased` have a reason.

    A level has no value if its rows are evenly divided or, where levels `are_distinct`, if another has the same.
    """
    positions = values.positions.tolist()
    rows = [row for row, level in enumerate(levels) if level is not None and row not in eased]
    given = defaultdict[Any, Counter[int]](Counter)
    for row in rows:
        if is_whole[row] or positions[row] != EMPTY:  # In a row that is not whole, the recipe fills an empty cell.
            given[levels[row]][positions[row]] += 1
    usual = {level: at for level, own in given.items() for at, count in own.most_common(1) if 2 * count > own.total()}
    sharing = Counter(usual.values())
    usual = {level: at for level, at in usual.items() if sharing[at] == 1 or not are_distinct}
    return [row for row in rows if usual.get(levels[row]) != positions[row]]


def following(factor: str, titles: Iterable[str]) -> list[str]:
    """The columns that may depend on its value. A table does not say which ties had it for their source."""
    return [level_column(factor), *_of_ties(titles)]


def _of_ties(titles: Iterable[str]) -> list[str]:
    return [title for title in titles if title.endswith(held_column(""))]
