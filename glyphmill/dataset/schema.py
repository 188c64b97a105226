"""Which type each label column has. A run knows them before it writes, so that all of its shards agree.

glyphmill's own columns and the options of plug-ins declare theirs. A user's column goes by all of its cells, and one
that a plug-in measures goes by its values in the trial rows.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any

from glyphmill import page
from glyphmill.dataset.column_types import (
    BOOL,
    COLOUR,
    FLOAT,
    JSON,
    NUMBERS,
    SEED,
    TEXT,
    WHOLE,
    ColumnType,
    Narrowing,
    Types,
    vector,
)
from glyphmill.dataset.part import Part
from glyphmill.dataset.reading import StoredDataset
from glyphmill.dataset.tables import as_cells
from glyphmill.easing import LEGIBILITY
from glyphmill.recipes.core_options import CORE_COLUMNS
from glyphmill.recipes.design_options import GROUP, factors_of, held_column, level_column, ties_of
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import Pipeline, load_pipeline
from glyphmill.text.document_splits import END, START
from glyphmill.value_types import Alternatives, Anything, Choice, Number, NumberList, Range, Rgb, Switch, ValueType
from glyphmill.values import BOOKKEEPING, INK_BOX, SPAN_COLUMNS, WRITER, Colour, Row

_BLOCK_ROWS = 1024
# The columns that no option describes, or that hold less than their option takes.
_DECLARED = {
    **dict.fromkeys(["unicode_code_point", WRITER, GROUP, START, END, *INK_BOX, "image_width_resolution"], WHOLE),
    **dict.fromkeys([*SPAN_COLUMNS, page.TEXTS, page.BLOCKS], JSON),
    **dict.fromkeys(page.RECORD_COLUMNS, WHOLE),
    "variable_font_weight": BOOL,
    LEGIBILITY: FLOAT,
    "perspective_params": vector(8),
    "background_random_color_composition_params": vector(4),
}


def declared_type(column: str) -> ColumnType | None:
    """Of a column that glyphmill itself writes."""
    if column in _bundled():
        return _bundled()[column]
    if re.fullmatch(BOOKKEEPING, column):
        return vector(2) if column.endswith("_tone") else WHOLE
    return TEXT if column.endswith("_name") else None


def types_of_plugins(pipeline: Pipeline) -> dict[str, ColumnType | None]:
    """None is for a parameter without a type."""
    return {o.column: _type_for(o.type) for own in pipeline if not own.is_shipped for o in own.columns}


def types_of_design(recipe: Mapping[str, Any]) -> dict[str, ColumnType]:
    """Of the columns that record its grid and its ties."""
    levels = {level_column(name): WHOLE for name in factors_of(recipe)}
    return levels | {held_column(name): BOOL for name in ties_of(recipe)}


def types_of_run(columns: Iterable[str], trials: Sequence[Row], own: Mapping[str, ColumnType | None]) -> Types:
    """`own` has the types of the columns that only this run has: those of its table, its plug-ins and its design."""

    def type_of(name: str) -> ColumnType:
        declared = own[name] if name in own else declared_type(name)
        return declared or _of_trials([value for row in trials if (value := row.get(name)) is not None])

    return {name: type_of(name) for name in columns}


def types_of_dataset(dataset: StoredDataset) -> Types:
    """The same for all its parts. It reads the table through."""
    return types_of_rows(dataset.rows(), dataset.columns, dataset.parts)


def types_of_rows(rows: Iterable[Mapping[str, str]], columns: Iterable[str], parts: Sequence[Part]) -> Types:
    """Of some columns of these stored parts. Types that hold for all of them go first, and text before numbers."""
    found, rows = {name: Narrowing(*recorded_types(name, parts)) for name in columns}, iter(rows)
    while (unsettled := [name for name, own in found.items() if not own.is_settled]) and (
        block := list(islice(rows, _BLOCK_ROWS))
    ):
        for name in unsettled:
            found[name].add(row.get(name, "") for row in block)
    return {name: own.type for name, own in found.items()}


def recorded_types(column: str, parts: Sequence[Part]) -> list[ColumnType | None]:
    """Before format 4 a manifest has none, and glyphmill's columns have the types of today."""
    recorded = [part.column_types.get(column) or declared_type(column) for part in parts]
    return [TEXT] if TEXT in recorded else recorded


@cache
def _bundled() -> Types:
    pipeline = Pipeline(transform for transform in load_pipeline() if transform.is_shipped)
    texts = dict.fromkeys(CORE_COLUMNS.union(*(transform.own_columns for transform in pipeline)), TEXT)
    return texts | {name: _type_for(o.type) or TEXT for name, o in column_options(pipeline).items()} | _DECLARED


def _type_for(option: ValueType) -> ColumnType | None:
    match option:
        case Range() | Alternatives():
            return _type_for(option.item)
        case Number():
            return FLOAT if option.kind is not int else WHOLE if option.most < 2**63 else SEED
        case Switch():
            return BOOL
        case Rgb():
            return TEXT if option.names else COLOUR
        case NumberList():
            return vector(option.counts[0]) if len(option.counts) == 1 else NUMBERS
        case Choice() if not any(isinstance(choice, str) for choice in option.choices.values()):
            return Narrowing().add(as_cells(option.choices.values())).type
    return None if isinstance(option, Anything) else TEXT


def _of_trials(values: Sequence[Any]) -> ColumnType:
    """Later rows are not known, so a number is a float even where these few are whole."""
    if not values or any(isinstance(value, str) for value in values):
        return TEXT
    likely = [COLOUR] if isinstance(values[0], Colour) else [FLOAT, NUMBERS]
    return Narrowing(*likely).add(as_cells(values)).type
