"""What a table gives: its cells as values, under the flags and label columns that they stand for."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from glyphmill.easing import EASED
from glyphmill.errors import GlyphmillError, counted, some, warn
from glyphmill.page import TEXTS
from glyphmill.recipes import kinds
from glyphmill.recipes.design_options import level_column
from glyphmill.recipes.recipe import Recipe
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.sampling.cells import as_text
from glyphmill.sampling.label_rules import NEEDED
from glyphmill.sampling.table import copied_design
from glyphmill.sampling.table.columns import GIVEN, OFF, Column, Mask, Positions, combinations
from glyphmill.sampling.table.parsing import read_column
from glyphmill.sampling.table.titles import FILES, Titles
from glyphmill.text.titled_tables import TitledTable, read_table
from glyphmill.values import FONT, TEXT, WRITER

MAX_CELL = 100_000  # characters. Python's csv module reads few more.


class GivenTable:
    def __init__(self, recipe: Recipe) -> None:
        titles, source = Titles(recipe.transforms), recipe.values["table"]
        table = source(titles.known) if callable(source) else read_table(Path(source), titles.known)
        if not len(table):
            raise GlyphmillError(f"{table.name} has no rows.")
        if any(map(as_text, table.columns.get(TEXTS, ()))):
            raise GlyphmillError(
                f"{table.name} holds pages, and --table is for images of one text. To change a page, edit its row in "
                "its dataset's label/raw_labels.csv, and run `glyphmill render`."
            )
        self.size, self._places = len(table), TitledTable(table.name, {}, table.numbers)
        self.cells: dict[str, Column] = {}  # by label column
        self.flags: dict[str, Column] = {}  # of the rows that are not whole
        self.own: dict[str, list[Any]] = {}  # the user's columns
        for title, cells in table.columns.items():
            if titles.is_read(title):
                self._add(table, title, titles)
            elif titles.is_the_users(title):
                self._keep(title, cells)
        self.is_whole = self._whole_rows(recipe.transforms)
        self.was_drawn = "image_name" in table.columns  # It is a copy of a dataset's labels.
        self.only_flags = {name for name in self.flags if titles.column_of(name) not in titles.of_transforms}
        self._check_whole_rows()
        self.flags = {name: own.only(~self.is_whole) for name, own in self.flags.items()}
        designed = copied_design.designed_among([TEXT, FONT, WRITER, kinds.COLUMN, *titles.flags], self.own)
        # Without these marks, a cell that was eased would pass for the value of its level.
        self.eased = list(map(as_text, table.columns.get(EASED, ()))) if designed else []
        for name in designed:
            self._empty_false_levels(name, titles)
        self.shares_noise = EASED in table.columns and bool(designed)  # among its whole rows
        if not self.is_whole.all() and (files := [title for title in FILES if title in table.columns]):
            warn(f"{table.name}: files get new names, so {some(files)} is replaced. To keep it, give it another title.")
        titles.warn_of_slips(table.name, self.own)
        self.sha256 = self._hash()

    def where(self, row: int, column: str = "") -> str:
        title = own.title if (own := self.cells.get(column) or self.flags.get(column)) else column
        return self._places.where(row, title)

    @contextmanager
    def naming(self, row: int, column: str = "") -> Iterator[None]:
        """Errors say which row they are of."""
        try:
            yield
        except GlyphmillError as error:
            raise GlyphmillError(f"{self.where(row, column)}: {error}") from None

    def has(self, column: str) -> Mask:
        """The rows that have a value there."""
        return self.cells[column].has_value if column in self.cells else np.zeros(self.size, bool)

    def cell(self, column: str, row: int) -> Any:
        return self.cells[column].cell(row) if column in self.cells else None

    def column(self, name: str, rows: Positions) -> list[Any]:
        return self.cells[name].at(rows) if name in self.cells else [None] * len(rows)

    def combinations(self, names: Sequence[str], *others: Positions) -> tuple[Positions, Positions]:
        own = [self.cells[name].positions for name in names if name in self.cells]
        return combinations([*own, *others], self.size)

    def _add(self, table: TitledTable, title: str, titles: Titles) -> None:
        column, as_flag = read_column(table, title, titles)
        if as_flag and (flag := titles.flag_of(title)):
            self.flags[flag.name] = self._joined(as_flag, self.flags.get(flag.name))
        name = titles.column_of(title)
        self.cells[name] = self._joined(column, self.cells.get(name))

    def _joined(self, column: Column, other: Column | None) -> Column:
        if other and (both := column.is_filled & other.is_filled).any():
            where = self._places.where(int(both.argmax()))
            raise GlyphmillError(f"{where}: {other.title} and {column.title} are the same thing. Give one of them.")
        return column.over(other)

    def _keep(self, title: str, cells: Sequence[Any]) -> None:
        texts = list(map(as_text, cells))
        if len(longest := max(texts, key=len)) > MAX_CELL:
            where = self._places.where(texts.index(longest), title)
            raise GlyphmillError(f"{where}: it has {len(longest):,} characters; the limit is {MAX_CELL:,}.")
        self.own[title] = [cell if text else None for cell, text in zip(cells, texts, strict=True)]

    def _whole_rows(self, pipeline: Pipeline) -> Mask:
        """Those with all that every picture needs, none of which can be off."""
        always = (own for own in pipeline if set(NEEDED).intersection(own.own_columns))
        needed = [*NEEDED, *(option.column for own in always for option in own.needed)]
        for name in filter(self.cells.__contains__, needed):
            if (rows := self.cells[name].positions == OFF).any():
                raise GlyphmillError(
                    f"{self.where(int(rows.argmax()), name)}: every image has one, so it cannot be off."
                )
        return np.logical_and.reduce(list(map(self.has, needed)))

    def _check_whole_rows(self) -> None:
        for name in sorted(self.only_flags):
            if (rows := self.flags[name].has_value & self.is_whole).any():
                raise GlyphmillError(
                    f"{self.where(int(rows.argmax()), name)}: the row is whole, so no flag is drawn for it. Change its "
                    "label columns, or empty its noise_seed to have the recipe fill its empty cells."
                )

    def _empty_false_levels(self, factor: str, titles: Titles) -> None:
        if (column := titles.column_of(factor)) not in self.cells and column not in titles.columns:
            return
        values = self.cells.get(column) or Column.of_cells(column, [""] * self.size)
        eased = {row for row, cell in enumerate(self.eased) if column in cell.split()}
        levels, are_distinct = self.own[level_column(factor)], factor != FONT  # The faces of a collection share a file.
        if false := copied_design.false_levels(levels, values, self.is_whole, eased, are_distinct):
            warn(
                f"{self.where(false[0], column)} does not go with its {level_column(factor)} as in the other rows, so "
                f"that is emptied in {counted(len(false), 'row')}."
            )
            for title, row in product(copied_design.following(factor, self.own), false):
                self.own[title][row] = None

    def _hash(self) -> str:
        """Of the values, so that saving the table in another way does not change it."""
        digest, rows = hashlib.sha256(repr((self.was_drawn, self.shares_noise)).encode()), np.arange(self.size)
        for name, column in sorted(self.cells.items()):
            states = column.positions.clip(max=GIVEN).astype(np.uint8).tobytes()
            digest.update(repr((name, column.at(rows))).encode() + states)
        for name, cells in sorted(self.own.items()):
            digest.update(repr((name, list(map(as_text, cells)))).encode())
        return digest.hexdigest()
