"""What a table gives: its cells as values, under the flags and label columns that they stand for."""

import difflib
import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from glyphmill.distribution_syntax import OFF as OFF_WORD
from glyphmill.distributions import Distribution
from glyphmill.easing import EASED, LEGIBILITY
from glyphmill.errors import GlyphmillError, counted, some, warn
from glyphmill.options import Option
from glyphmill.page import TEXTS
from glyphmill.recipes import kinds
from glyphmill.recipes.core_options import CORE_COLUMNS, CORE_OPTIONS
from glyphmill.recipes.design_options import FONT, TEXT, WRITER, held_column, level_column
from glyphmill.recipes.recipe import Recipe, all_options, column_options
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.sampling.cells import as_text
from glyphmill.sampling.label_rules import NEEDED, check_seed
from glyphmill.sampling.table import copied_design
from glyphmill.sampling.table.columns import EMPTY, GIVEN, OFF, Column, Mask, Positions, combinations
from glyphmill.text.titled_tables import TitledTable, as_truth, folded, read_table
from glyphmill.value_types import Choice, Number, NumberList, Range, Weights
from glyphmill.values import INK_BOX, SPLITS

MAX_CELL = 100_000  # characters. Python's csv module reads few more.
# What drawing measures. A table that was copied from a dataset has these, and they are measured again.
MEASURED = re.compile(
    rf"{LEGIBILITY}|{'|'.join(INK_BOX)}|perspective_params"
    r"|offset_(horizontal|vertical)|(original_)?image_width_resolution|original_image_height_resolution"
    r"|(foreground|background|outline|texture)_(tone|image_((original|resized)_(width|height)|crop_[xy](_plus_\w+)?))"
)
_FILES = ("image_name", "mask_name", "cluster_mask_name")
_FONT = {"font": "font_file"}
_AS_TYPED = ("text", "logical_text")
_CHECKED = {  # besides those that drawing reads
    "image_split": Option("image_split", Choice(SPLITS)),
    WRITER: Option(WRITER, Number(int, 0, 10**17)),
    "language": CORE_OPTIONS["language"],
}
_LIKENESS = 0.75


def known_titles(pipeline: Pipeline) -> set[str]:
    columns = (name for transform in pipeline for name in transform.own_columns)
    return {"font", *CORE_COLUMNS, *columns, *_flags_of(pipeline)}


class GivenTable:
    def __init__(self, recipe: Recipe) -> None:
        pipeline, source = recipe.transforms, recipe.values["table"]
        known = known_titles(pipeline)
        table = source(known) if callable(source) else read_table(Path(source), known)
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
        flags, columns = _flags_of(pipeline), column_options(pipeline) | _CHECKED
        for title, cells in table.columns.items():
            if title in known and title not in (*_FILES, EASED) and not MEASURED.fullmatch(title):
                self._add(table, title, flags, columns, {own.name for own in pipeline if not own.columns})
            elif title not in known and not MEASURED.fullmatch(folded(title)):
                self._keep(title, cells)
        self.is_whole = self._whole_rows(pipeline)
        self.was_drawn = _FILES[0] in table.columns  # It is a copy of a dataset's labels.
        label_columns = {name for transform in pipeline for name in transform.own_columns}
        self.only_flags = {name for name in self.flags if flags[name].column not in label_columns}
        self._check_whole_rows()
        self.flags = {name: own.only(~self.is_whole) for name, own in self.flags.items()}
        designed = copied_design.designed_among([TEXT, FONT, WRITER, kinds.COLUMN, *flags], self.own)
        for name in designed:
            self._empty_false_levels(name, flags[name].column if name in flags else _FONT.get(name, name), table)
        self.shares_noise = EASED in table.columns and bool(designed)  # among its whole rows
        self._advise(table, {*flags, *columns, "font"}, set(all_options(pipeline)))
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

    def _add(
        self, table: TitledTable, title: str, flags: dict[str, Option], columns: dict[str, Option], transforms: set[str]
    ) -> None:
        typed = Column.of_cells(title, list(map(as_text, table.columns[title])))
        flag = flags.get(title) or next((own for own in flags.values() if own.column == title), None)
        name = flag.column if flag else _FONT.get(title, title)
        if flag:
            as_flag = self._parsed(typed, _reader(table, flag))
            self.flags[flag.name] = self._joined(as_flag, self.flags.get(flag.name))
        if name in _AS_TYPED or not (flag or name in columns):
            column = typed
        elif name not in columns:
            column = as_flag if name not in transforms else self._parsed(typed, str)
        elif flag and type(flag.type) is type(columns[name].type):
            column = as_flag
        else:
            column = self._parsed(typed, _reader(table, columns[name]))
        self.cells[name] = self._joined(column, self.cells.get(name))

    def _parsed(self, typed: Column, parse: Callable[[str], Any]) -> Column:
        """Each distinct cell is read once. `parse` may give None, for a switch that is off."""
        levels, moves = typed.levels[:GIVEN], [EMPTY, OFF]
        for at, word in enumerate(map(str.strip, typed.levels[GIVEN:]), GIVEN):
            try:
                value = parse(word) if word and word.casefold() != OFF_WORD else None
            except ValueError as error:
                where = self._places.where(int((typed.positions == at).argmax()), typed.title)
                raise GlyphmillError(f"{where}: {str(error).removeprefix(': ').removesuffix('.')}.") from None
            moves.append(len(levels) if value is not None else OFF if word else EMPTY)
            levels += [value] * (value is not None)
        return Column(typed.title, levels, np.array(moves, np.int32)[typed.positions])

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

    def _empty_false_levels(self, factor: str, column: str, table: TitledTable) -> None:
        if column not in self.cells:
            return
        eased = {row for row, cell in enumerate(table.columns.get(EASED, ())) if column in as_text(cell).split()}
        levels = self.own[level_column(factor)]
        if false := copied_design.false_levels(levels, self.cells[column], self.is_whole, eased):
            warn(
                f"{self.where(false[0], column)} is not as in the other rows of its {level_column(factor)}, so that is "
                f"emptied in {counted(len(false), 'row')}."
            )
            for title, row in product(copied_design.following(factor, self.own), false):
                self.own[title][row] = None

    def _advise(self, table: TitledTable, factors: set[str], options: set[str]) -> None:
        name = table.name
        if not self.is_whole.all() and (remade := [title for title in _FILES if title in table.columns]):
            warn(f"{name}: files get new names, so {some(remade)} is replaced. To keep it, give it another title.")
        for title in list(self.own)[:100]:
            if folded(title) in options:
                warn(f"{name}: {title} is kept as a column of your own. As a flag, it is the same for all rows.")
            elif not title.endswith((level_column(""), held_column(""))):
                for close in difflib.get_close_matches(folded(title), factors, 1, _LIKENESS):
                    warn(f"{name}: {title} is kept as a column of your own, and is not drawn. Did you mean {close}?")

    def _hash(self) -> str:
        """Of the values, so that saving the table in another way does not change it."""
        digest, rows = hashlib.sha256(repr((self.was_drawn, self.shares_noise)).encode()), np.arange(self.size)
        for name, column in sorted(self.cells.items()):
            states = column.positions.clip(max=GIVEN).astype(np.uint8).tobytes()
            digest.update(repr((name, column.at(rows))).encode() + states)
        for name, cells in sorted(self.own.items()):
            digest.update(repr((name, list(map(as_text, cells)))).encode())
        return digest.hexdigest()


def _flags_of(pipeline: Pipeline) -> dict[str, Option]:
    """Those that may differ from row to row."""
    return {option.name: option for transform in pipeline for option in transform.flags if not option.is_path}


def _reader(table: TitledTable, option: Option) -> Callable[[str], Any]:
    """Of a cell that is neither empty nor `off`."""
    kind = option.type.item if isinstance(option.type, Range) else option.type

    def seed(word: str) -> Any:
        check_seed(word, "")
        return kind.parse([word])

    def one_value(word: str) -> Any:
        if isinstance(value := option.read(word, ""), Distribution):
            raise ValueError(f"a cell holds one value, not {word}. Give that to --{option.name}, and empty the cell")
        return value

    if option.name == "noise_seed":
        return seed
    if isinstance(kind, Number) or (isinstance(kind, NumberList) and 1 in kind.counts):
        return lambda word: kind.parse([table.as_number(word)])
    if option.is_switch:
        return lambda word: kind.parse([as_truth(word)]) or None
    if isinstance(kind, Weights):  # A label column lists the names alone.
        return lambda word: kind.parse([own if "=" in own else f"{own}=1" for own in word.split()])
    return one_value
