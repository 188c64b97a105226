"""Rows while they are being built: held by column, so that the work on a column is done once for many rows."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from glyphmill.randomness import Draws, each_image
from glyphmill.values import Row

EACH_ITS_OWN = frozenset({list, np.ndarray})


class Rows:
    """In `columns`, a list or an array has a value for each row, and anything else is the same for all."""

    def __init__(self, columns: Mapping[str, Any], draws: Draws, writers: Draws | None = None) -> None:
        self.columns, self.draws = dict(columns), draws
        self.writers = draws if writers is None else writers  # the same for all images of a writer
        # A rule may rewrite only what has been chosen now, since a row that was given must draw as it did before.
        self.chosen: set[str] = set()
        self.edited: set[str] | None = None  # the given columns that are not known to be right; None checks nothing
        self.doubts: list[str] = []  # what the rules allow, but the user should hear of

    @classmethod
    def given(
        cls, rows: Sequence[Row], edited: Iterable[str], draws: Draws | None = None, writers: Draws | None = None
    ) -> "Rows":
        """From rows that have the same columns."""
        columns = {name: [row[name] for row in rows] for name in rows[0]}
        own = cls(columns, draws or Draws("", np.arange(len(rows))), writers)
        own.edited = set(edited)
        return own

    def __len__(self) -> int:
        return len(self.draws.indices)

    def column(self, name: str) -> list[Any]:
        """A value for each row. None is an empty cell."""
        return each_image(self.columns.get(name), len(self))

    @property
    def texts(self) -> list[str]:
        """In logical order, whichever order the labels are in."""
        return [own or text for own, text in zip(self.column("logical_text"), self.column("text"), strict=True)]

    def update(self, columns: Mapping[str, Any]) -> None:
        self.columns.update(columns)
        self.chosen.update(columns)

    def must_check(self, names: Iterable[str]) -> bool:
        """What is chosen for given rows may not suit them, so that is checked too."""
        return self.edited is not None and not (self.edited | self.chosen).isdisjoint(names)

    def each(self) -> list[Row]:
        return as_rows(self.columns, len(self))


def as_rows(columns: Mapping[str, Any], count: int) -> list[Row]:
    rows = list(map(dict.copy, repeat(dict(columns), count)))
    for name, column in columns.items():
        if type(column) in EACH_ITS_OWN:
            for row, value in zip(rows, each_image(column, count), strict=True):
                row[name] = value
    return rows
