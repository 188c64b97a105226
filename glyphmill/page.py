"""A page as one row: the cells that say which texts and marks stand where on its sheet.

`page_width` and `page_height` are the size of the flat sheet, `page_texts` its texts in reading order and `page_blocks`
its blocks. All lengths are in pixels of the flat sheet, with y down and 0, 0 at its top left corner. All angles are in
degrees, counter-clockwise. The row's `text` is the transcription, with a line for each text.

Both lists are spelled as JSON, with one object for each entry and without the fields that have their default.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.values import PHOTO_COLUMN, Colour, Row

WIDTH, HEIGHT, TEXTS, BLOCKS = PAGE_COLUMNS = ("page_width", "page_height", "page_texts", "page_blocks")
# Lines of the file of records: the one that a page shows, and the one that it should have shown, if that did not fit.
RECORD_LINE, UNFIT_RECORD_LINE = RECORD_COLUMNS = ("record_line", "unfit_record_line")
LEAST_SIDE, MAX_SIDE, MAX_PIXELS = 16, 20_000, 40_000_000  # A4 at 600 dpi has 35 million.
MAX_TEXTS, MAX_BLOCKS, MAX_MARKS = 5_000, 5_000, 20_000  # Each copy of a mark counts.
MAX_LINE, MAX_CHARACTERS = 1_000, 60_000  # code points: of one text, and of all
MAX_EM, MAX_CELL = 2_000, 4_000_000  # pixels; characters of JSON
MAX_POINTS, MAX_MODULES = 1_000, 40_000  # of one mark
SHAPES = ("line", "polygon", "box", "ellipse", "bars", "picture")
# A text never takes these from its page, since they describe the page's own text.
NOT_INHERITED = ("text", "logical_text", "spans", "fallback_fonts", "noise_seed", *PAGE_COLUMNS)

Box = tuple[float, float, float, float]  # left, top, right, bottom
Entry = TypeVar("Entry")


class PageText(NamedTuple):
    """One line, or one cell of a table. A wide gap ends a line, so an item and its price are two.

    The row that draws it is the page's row with `cells` laid over it. Those are ordinary label columns, such as
    `font_file`, `font_weight`, `spans`, `direction` or `word_spacing`, and None empties one. With a `font_file` of its
    own, a text takes neither `font_face` nor `font_axes` from the page. Without a `noise_seed` of its own, it gets one
    from the page's and its position in the list. Columns of the frame, sheet and image stages belong to the page alone.

    A text with no cell of the paint stage is painted with the page, in the page's ink. One that has some is painted
    afterwards, over what is there, by just those paint transforms in which it has a cell.
    """

    text: str  # in logical order, with no line break
    x: float  # a point of its baseline or, in vertical text, of the middle of its column
    y: float
    em: float  # pixels in an em
    block: int = 0  # its position in `page_blocks`
    anchor: float = 0  # the share of its length that lies left of x, or above y: 1 for right-aligned text in any script
    room: float = 0  # A longer text is narrowed to this length. With 0, only the sheet's edges limit it.
    angle: float = 0  # about x, y
    ignore: bool = False  # It is drawn, but is to count neither for nor against a model.
    cells: Mapping[str, Any] = {}


class Mark(NamedTuple):
    """Something that is not text.

    With no `colour` it is drawn in the page's ink, and printed as the texts are. With one, and as a picture, it dyes
    the paper: white leaves the paper as it is, and its grain and tint show through. So a blank form, or the photo of a
    street, is a picture as large as the sheet. Texts with paint of their own lie over all marks.

    | Shape | `points` | |
    | --- | --- | --- |
    | line | x, y, x, y, ... | An open path. A double rule is a line with two `copies` |
    | polygon | x, y, x, y, x, y, ... | A closed one |
    | box, ellipse | left, top, right, bottom | |
    | bars | left, top, right, bottom | Filled with the cells of `pattern`: a barcode or a matrix code |
    | picture | left, top, right, bottom | Filled with the `crop` of `photo` |
    """

    shape: str
    points: tuple[float, ...]
    width: float = 0  # of the stroke, which is centred on the path; 0 fills the shape
    colour: Colour | None = None
    dashes: tuple[float, ...] = ()  # lengths along the stroke that are drawn and left out in turn
    copies: int = 1  # as in a ruling or a comb
    step: tuple[float, float] = (0, 0)  # from one copy to the next
    pattern: str = ""  # 1 for ink and 0 for none, with a space between rows: '1011 0110'
    photo: str = ""  # as `Photos` names it
    crop: Box = (0, 0, 1, 1)  # in fractions of the upright photo
    wiped: tuple[Box, ...] = ()  # Each of these parts of the picture, in fractions of it, takes its edge's colour.


class Block(NamedTuple):
    """A part of the page, such as a paragraph, a table or one of its cells. Blocks are listed in reading order."""

    kind: str  # a word in small letters, such as paragraph, heading, table, cell, field, picture or stamp
    box: Box
    parent: int | None = None  # the position of an earlier block
    field: str = ""  # the name of the record's field that its texts show
    row: int | None = None  # in its table, from 0
    column: int | None = None
    row_span: int = 1
    column_span: int = 1
    angle: float = 0  # It turns the box and the marks about the box's centre, but neither texts nor other blocks.
    marks: tuple[Mark, ...] = ()
    value: str = ""  # the part of its texts that is the field, where they hold more, such as a caption
    overlaid: bool = False  # Its marks were added to the finished page, and a text that they cross is to be ignored.


class _Cell(tuple[Entry, ...]):
    def __repr__(self) -> str:
        return self._json

    def __hash__(self) -> int:
        return hash(self._json)

    @cached_property
    def _json(self) -> str:
        return json.dumps(list(map(_spelled, self)), ensure_ascii=False, separators=(",", ":"))


class PageTexts(_Cell[PageText]):
    """The value of `page_texts`."""


class PageBlocks(_Cell[Block]):
    """The value of `page_blocks`."""


class Page(NamedTuple):
    width: int
    height: int
    texts: PageTexts
    blocks: PageBlocks

    @property
    def transcription(self) -> str:
        return "\n".join(own.text for own in self.texts)

    @property
    def photos(self) -> set[str]:
        """Those of its pictures, and those that fill its texts."""
        filling = {str(cell) for own in self.texts for name, cell in own.cells.items() if cell and _is_photo(name)}
        return filling | {mark.photo for block in self.blocks for mark in block.marks if mark.photo}

    @property
    def cells(self) -> Row:
        return dict(zip(PAGE_COLUMNS, self, strict=True))

    def with_photos(self, names: Mapping[str, str]) -> "Page":
        """With these new names for them."""
        texts = (
            own._replace(cells={name: names.get(c, c) if _is_photo(name) else c for name, c in own.cells.items()})
            for own in self.texts
        )
        blocks = (
            own._replace(marks=tuple(mark._replace(photo=names.get(mark.photo, mark.photo)) for mark in own.marks))
            for own in self.blocks
        )
        return self._replace(texts=PageTexts(texts), blocks=PageBlocks(blocks))


def _is_photo(column: str) -> bool:
    return column.endswith(PHOTO_COLUMN)


def is_page(row: Mapping[str, Any]) -> bool:
    """For a row of values, or of a table's cells."""
    return bool(row.get(WIDTH))


def page_of(row: Mapping[str, Any]) -> Page:
    """Of a row of values, or of a table's cells. It checks what the four cells must agree on."""
    try:
        if empty := [name for name in PAGE_COLUMNS if row.get(name) in (None, "")]:
            raise ValueError(f"it has no {empty[0]}")
        width, height = (_whole(LEAST_SIDE, MAX_SIDE)(float(row[name])) for name in (WIDTH, HEIGHT))
        texts, blocks = _parsed(row, TEXTS, parse_texts), _parsed(row, BLOCKS, parse_blocks)
        if width * height > MAX_PIXELS:
            raise ValueError(f"it has {width:,} x {height:,} pixels, and the limit is {MAX_PIXELS:,} in all")
        for own in texts:
            if own.block >= len(blocks):
                raise ValueError(f"the text {own.text[:40]!r} names block {own.block}, which is not in {BLOCKS}")
    except ValueError as error:
        raise GlyphmillError(f"A page cannot be drawn: {error}.") from None
    return Page(width, height, texts, blocks)


def _parsed(row: Mapping[str, Any], column: str, parse: Callable[[str], Entry]) -> Any:
    try:
        return row[column] if isinstance(row[column], _Cell) else parse(row[column])
    except ValueError as error:
        raise ValueError(f"{column}: {error}") from None


def page_cells(width: int, height: int, texts: Iterable[PageText], blocks: Iterable[Block]) -> Row:
    """The row's `text` and its four cells: rounded to keep them short, and checked as stored ones are."""
    spelled = [json.dumps([_spelled(own, _rounded) for own in entries]) for entries in (texts, blocks)]
    page = page_of(dict(zip(PAGE_COLUMNS, (width, height, *spelled), strict=True)))
    return {"text": page.transcription, **page.cells}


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


def as_cell(value: Any) -> str | float | bool | None:
    """A column's value as the `cells` of a text hold it: a number, a switch, or else as the label table spells it."""
    value = value.item() if hasattr(value, "dtype") else value
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _spelled(entry: Any, number: Callable[[Any], Any] = lambda own: own) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in entry._asdict().items():
        if name in entry._field_defaults and value == entry._field_defaults[name]:
            continue
        if name == "cells":
            fields[name] = {column: as_cell(own) for column, own in value.items()}
        elif name == "marks":
            fields[name] = [_spelled(mark, number) for mark in value]
        elif name == "crop":
            fields[name] = [round(float(own), 6) for own in value]
        elif name == "wiped":
            fields[name] = [[round(float(own), 6) for own in box] for box in value]
        else:
            fields[name] = list(map(number, value)) if isinstance(value, tuple | list) else number(value)
    return fields


def _rounded(value: Any) -> Any:
    return round(value, 2) if isinstance(value := as_cell(value), float) else value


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


def _whole(least: int, most: int) -> Callable[[Any], int]:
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


_PLACE, _LENGTH, _COUNT = _number(-MAX_SIDE, 2 * MAX_SIDE), _number(0, 2 * MAX_SIDE), _whole(0, MAX_BLOCKS)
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
    **dict.fromkeys(["row_span", "column_span"], _whole(1, MAX_BLOCKS)),
    "marks": lambda value: tuple(_entries(value, Mark, "mark", MAX_MARKS)),
    "shape": _words("|".join(SHAPES), 10, f"one of {', '.join(SHAPES)}"),
    "points": _numbers(_PLACE, 4, 2 * MAX_POINTS),
    "width": _number(0, MAX_EM),
    "colour": lambda value: Colour(*_numbers(_whole(0, 255), 3, 3)(value)),
    "dashes": _numbers(_number(0.25, 2 * MAX_SIDE), 0, 16),
    "copies": _whole(1, MAX_MARKS),
    "step": _numbers(_PLACE, 2, 2),
    "pattern": _words("[01 ]*", MAX_MODULES, "rows of 0 and 1"),
    "wiped": _parts,
    "crop": lambda value: _box(value, _number(0, 1)),
}
