"""Rows while they are being built: held by column, so that the work on a column is done once for many rows."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from glyphmill.randomness import Draws, each_image
from glyphmill.values import Row

EACH_ITS_OWN = frozenset({list, np.ndarray})


class Rows:
    """Rows while they are being built, which the hook `row_rule` is given. They are held by column.

    Attributes:
        chosen: This set names the columns that have just been chosen. A rule may rewrite only these, since a row that
            was given must draw as it did before.

    Example:
        def row_rule(rows: Rows) -> None:
            if "dim" in rows.chosen:
                rows.update({"dim": [dim and max(dim, 0.5) for dim in rows.column("dim")]})

        def transform(picture: Picture, *, dim: float = 0.1) -> Picture:
            return picture.recoloured(picture.pixels * dim)
    """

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
        """Give a list with each row's value. An empty cell is None.

        Args:
            name: This is the column.
        """
        return each_image(self.columns.get(name), len(self))

    @property
    def texts(self) -> list[str]:
        """In logical order, whichever order the labels are in."""
        return [own or text for own, text in zip(self.column("logical_text"), self.column("text"), strict=True)]

    def update(self, columns: Mapping[str, Any]) -> None:
        """Rewrite some columns.

        Args:
            columns: In this dict, a list or an array has a value for each row. Anything else is the same for all.
        """
        self.columns.update(columns)
        self.chosen.update(columns)

    def must_check(self, names: Iterable[str]) -> bool:
        """Say whether a user's values are yet to be checked. If so, raise GlyphmillError for those that are wrong.

        Args:
            names: These are the columns that the rule is about.
        """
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
