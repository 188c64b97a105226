"""Reading the two lists of a page from JSON, with the limits of each field."""

import json
import math
import re
from collections.abc import Callable
from typing import Any

from glyphmill.errors import suggestion
from glyphmill.page.parts import Block, Box, Mark, PageBlocks, PageText, PageTexts
from glyphmill.values import Colour

LEAST_SIDE, MAX_SIDE, MAX_PIXELS = 16, 20_000, 40_000_000  # A4 at 600 dpi has 35 million.
MAX_TEXTS, MAX_BLOCKS, MAX_MARKS = 5_000, 5_000, 20_000  # Each copy of a mark counts.
MAX_LINE, MAX_CHARACTERS = 1_000, 60_000  # code points: of one text, and of all
MAX_EM, MAX_CELL = 2_000, 4_000_000  # pixels; characters of JSON
MAX_POINTS, MAX_MODULES = 1_000, 40_000  # of one mark
SHAPES = ("line", "polygon", "box", "ellipse", "bars", "picture")


def parse_texts(cell: str) -> PageTexts:
    """Raises ValueError. The values in `cells` stay as JSON has them, since only the transforms know their types."""
    texts = PageTexts(_entries(_loaded(cell), PageText, "text", MAX_TEXTS))
    if (length := sum(len(own.text) for own in texts)) > MAX_CHARACTERS:
        raise ValueError(f"its texts have {length:,} characters, and the limit is {MAX_CHARACTERS:,}")
    return texts


def parse_blocks(cell: str) -> PageBlocks:
    """Raises ValueError."""
    blocks = PageBlocks(_entries(_loaded(cell), Block, "block", MAX_BLOCKS))
    for at, block in enumerate(blocks):
        if block.parent is not None and block.parent >= at:
            raise ValueError(f"block {at}: its parent must be an earlier block")
    if (count := sum(mark.copies for block in blocks for mark in block.marks)) > MAX_MARKS:
        raise ValueError(f"it has {count:,} marks, and the limit is {MAX_MARKS:,}")
    return blocks


def _loaded(cell: Any) -> Any:
    if len(cell := str(cell)) > MAX_CELL:
        raise ValueError(f"it has {len(cell):,} characters of JSON, and the limit is {MAX_CELL:,}")
    try:
        return json.loads(cell)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it takes a JSON list of objects, and is not JSON ({error})") from None


def _entries(given: Any, kind: Any, noun: str, most: int) -> list[Any]:
    if not isinstance(given, list) or not all(isinstance(fields, dict) for fields in given):
        raise ValueError(f"it takes a JSON list with an object for each {noun}")
    if len(given) > most:
        raise ValueError(f"it has {len(given):,} {noun}s, and the limit is {most:,}")
    entries = []
    for at, fields in enumerate(given):
        try:
            entries.append(_entry(fields, kind))
        except ValueError as error:
            raise ValueError(f"{noun} {at}: {error}") from None
    return entries


def _entry(fields: dict[str, Any], kind: Any) -> Any:
    values: dict[str, Any] = {}
    for name, value in fields.items():
        if name not in kind._fields:
            raise ValueError(f"{name[:40]!r} is not one of its fields.{suggestion(name[:40], kind._fields)}".strip("."))
        try:
            is_empty = value is None and kind._field_defaults.get(name, "") is None
            values[name] = None if is_empty else _FIELDS[name](value)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    if missing := [name for name in kind._fields if name not in values and name not in kind._field_defaults]:
        raise ValueError(f"it has no {missing[0]}")
    return _whole_mark(Mark(**values)) if kind is Mark else kind(**values)


def _whole_mark(mark: Mark) -> Mark:
    count, least = len(mark.points), 6 if mark.shape == "polygon" else 4
    if mark.shape not in ("line", "polygon"):
        _box(list(mark.points))
    elif count % 2 or count < least:
        raise ValueError(f"a {mark.shape} takes x and y of at least {least // 2} points")
    needed = {"line": "width", "bars": "pattern", "picture": "photo"}.get(mark.shape)
    if needed and not getattr(mark, needed):
        raise ValueError(f"the shape {mark.shape} needs a {needed}")
    if len(set(map(len, mark.pattern.split()))) > 1:
        raise ValueError("the rows of a pattern must be equally long")
    if len(mark.dashes) % 2:
        raise ValueError("dashes come in pairs: a length that is drawn, and one that is left out")
    if mark.crop[0] == mark.crop[2] or mark.crop[1] == mark.crop[3]:
        raise ValueError("its crop is empty")
    return mark


def _number(least: float, most: float) -> Callable[[Any], Any]:
    def checked(value: Any) -> Any:
        if type(value) not in (int, float) or not least <= value <= most:
            raise ValueError(f"{str(value)[:40]} is not a number from {least:,} to {most:,}")
        return value

    return checked


def whole(least: int, most: int) -> Callable[[Any], int]:
    in_range = _number(least, most)

    def checked(value: Any) -> int:
        if in_range(value) != math.floor(value):
            raise ValueError(f"{value} is not a whole number")
        return int(value)

    return checked


def _numbers(item: Callable[[Any], Any], least: int, most: int) -> Callable[[Any], tuple[Any, ...]]:
    def checked(value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list) or not least <= len(value) <= most:
            raise ValueError(f"it takes a list of {least if least == most else f'{least} to {most:,}'} numbers")
        return tuple(map(item, value))

    return checked


def _box(value: Any, item: Callable[[Any], Any] | None = None) -> Box:
    left, top, right, bottom = _numbers(item or _PLACE, 4, 4)(value)
    if left > right or top > bottom:
        raise ValueError("it takes left, top, right and bottom, in that order")
    return left, top, right, bottom


def _parts(value: Any) -> tuple[Box, ...]:
    if not isinstance(value, list) or len(value) > MAX_TEXTS:
        raise ValueError(f"it takes a list of up to {MAX_TEXTS:,} boxes")
    return tuple(_box(own, _number(0, 1)) for own in value)


def _words(form: str, longest: int, expected: str) -> Callable[[Any], str]:
    def checked(value: Any) -> str:
        if not isinstance(value, str) or len(value) > longest or not re.fullmatch(form, value):
            raise ValueError(f"it takes {expected}, of up to {longest:,} characters")
        return value

    return checked


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("it takes true or false")
    return value


def _cells(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict) or any(isinstance(own, list | dict) for own in value.values()):
        raise ValueError("it takes an object of label columns, each a number, a text, true, false or null")
    if re.search("[\ud800-\udfff]", "".join(own for own in value.values() if isinstance(own, str))):
        raise ValueError("one of them is not UTF-8 text")
    return value


_PLACE, _LENGTH, _COUNT = _number(-MAX_SIDE, 2 * MAX_SIDE), _number(0, 2 * MAX_SIDE), whole(0, MAX_BLOCKS)
_IN_A_LINE = "[^\0-\x1f\x7f\x85\u2028\u2029\ud800-\udfff]"
_FIELDS: dict[str, Callable[[Any], Any]] = {
    "text": _words(f"(?=.*\\S){_IN_A_LINE}+", MAX_LINE, "one line of text"),
    **dict.fromkeys(["x", "y"], _PLACE),
    "em": _number(1, MAX_EM),
    **dict.fromkeys(["block", "parent", "row", "column"], _COUNT),
    "anchor": _number(0, 1),
    "room": _LENGTH,
    "angle": _number(-360, 360),
    **dict.fromkeys(["ignore", "overlaid"], _switch),
    "cells": _cells,
    "kind": _words("[a-z][a-z0-9_]*", 40, "a word in small letters"),
    "box": _box,
    **dict.fromkeys(["field", "photo", "value"], _words(f"{_IN_A_LINE}*", 1_000, "a name")),
    **dict.fromkeys(["row_span", "column_span"], whole(1, MAX_BLOCKS)),
    "marks": lambda value: tuple(_entries(value, Mark, "mark", MAX_MARKS)),
    "shape": _words("|".join(SHAPES), 10, f"one of {', '.join(SHAPES)}"),
    "points": _numbers(_PLACE, 4, 2 * MAX_POINTS),
    "width": _number(0, MAX_EM),
    "colour": lambda value: Colour(*_numbers(whole(0, 255), 3, 3)(value)),
    "dashes": _numbers(_number(0.25, 2 * MAX_SIDE), 0, 16),
    "copies": whole(1, MAX_MARKS),
    "step": _numbers(_PLACE, 2, 2),
    "pattern": _words("[01 ]*", MAX_MODULES, "rows of 0 and 1"),
    "wiped": _parts,
    "crop": lambda value: _box(value, _number(0, 1)),
}
