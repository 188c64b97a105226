"""A table's cells as values. Each distinct cell is read once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from glyphmill.distribution_syntax import OFF as OFF_WORD
from glyphmill.distributions import Distribution
from glyphmill.errors import GlyphmillError
from glyphmill.options import Option
from glyphmill.sampling.cells import as_text
from glyphmill.sampling.label_rules import check_seed
from glyphmill.sampling.table.columns import EMPTY, GIVEN, OFF, Column
from glyphmill.sampling.table.titles import Titles
from glyphmill.text.titled_tables import TitledTable, as_truth
from glyphmill.value_types import Number, NumberList, Range, Weights

_AS_TYPED = ("text", "logical_text")


def read_column(table: TitledTable, title: str, titles: Titles) -> tuple[Column, Column | None]:
    """As a label column; and as a flag, if it is one."""
    typed = Column.of_cells(title, list(map(as_text, table.columns[title])))
    flag, name = titles.flag_of(title), titles.column_of(title)
    as_flag = _parsed(table, typed, _reader(table, flag)) if flag else None
    if name in _AS_TYPED:
        return typed, as_flag
    if column := titles.columns.get(name):
        reads_alike = flag and type(flag.type) is type(column.type)
        return (as_flag if as_flag and reads_alike else _parsed(table, typed, _reader(table, column))), as_flag
    if as_flag and name in titles.of_transforms:  # A file that only chooses values notes its name in such a column.
        return _parsed(table, typed, str), as_flag
    return as_flag or typed, as_flag


def _parsed(table: TitledTable, typed: Column, parse: Callable[[str], Any]) -> Column:
    """`parse` may give None, for a switch that is off."""
    levels, moves = typed.levels[:GIVEN], [EMPTY, OFF]
    for at, word in enumerate(map(str.strip, typed.levels[GIVEN:]), GIVEN):
        try:
            value = parse(word) if word and word.casefold() != OFF_WORD else None
        except ValueError as error:
            where = table.where(int((typed.positions == at).argmax()), typed.title)
            raise GlyphmillError(f"{where}: {str(error).removeprefix(': ').removesuffix('.')}.") from None
        if value is None:
            moves.append(OFF if word else EMPTY)
        else:
            moves.append(len(levels))
            levels.append(value)
    return Column(typed.title, levels, np.array(moves, np.int32)[typed.positions])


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
