"""Rows while they are being built: held by column, so that the work on a column is done once for many rows."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from glyphmill.randomness import Draws, each_image
from glyphmill.values import Row


class Rows:
    """In `columns`, a list or an array has a value for each row, and anything else is the same for all."""

    def __init__(self, columns: Mapping[str, Any], draws: Draws, writers: Draws | None = None) -> None:
        self.columns, self.draws = dict(columns), draws
        self.writers = draws if writers is None else writers  # the same for all images of a writer
        self.changed: set[str] = set()  # the columns that the rules have to look at
        self.are_given = False  # A user has had a hand in them, so the rules check them too.
        self.doubts: list[str] = []  # what the rules allow, but the user should hear of

    @classmethod
    def given(
        cls, rows: Sequence[Row], changed: Iterable[str], draws: Draws | None = None, writers: Draws | None = None
    ) -> "Rows":
        """From rows that have the same columns."""
        columns = {name: [row[name] for row in rows] for name in rows[0]}
        own = cls(columns, draws or Draws("", np.arange(len(rows))), writers)
        own.changed, own.are_given = set(changed), True
        return own

    def __len__(self) -> int:
        return len(self.draws)

    def column(self, name: str) -> list[Any]:
        """A value for each row. None is an empty cell."""
        return each_image(self.columns.get(name), len(self))

    def update(self, columns: Mapping[str, Any]) -> None:
        self.columns.update(columns)
        self.changed.update(columns)

    def each(self) -> list[Row]:
        return as_rows(self.columns, len(self))


def as_rows(columns: Mapping[str, Any], count: int) -> list[Row]:
    rows = list(map(dict.copy, repeat(dict(columns), count)))
    varying = {name: each_image(own, count) for name, own in columns.items() if type(own) in (list, np.ndarray)}
    for row, values in zip(rows, zip(*varying.values(), strict=True), strict=bool(varying)):
        row.update(zip(varying, values, strict=True))
    return rows
