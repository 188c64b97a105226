"""The texts, blocks and marks of a page, and their spelling as JSON."""

import json
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from glyphmill.values import Colour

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


class Cell(tuple[Entry, ...]):
    def __repr__(self) -> str:
        return self._json

    def __hash__(self) -> int:
        return hash(self._json)

    @cached_property
    def _json(self) -> str:
        return json.dumps(list(map(spelled, self)), ensure_ascii=False, separators=(",", ":"))


class PageTexts(Cell[PageText]):
    """The value of `page_texts`."""


class PageBlocks(Cell[Block]):
    """The value of `page_blocks`."""


def as_cell(value: Any) -> str | float | bool | None:
    """A column's value as the `cells` of a text hold it: a number, a switch, or else as the label table spells it."""
    value = value.item() if hasattr(value, "dtype") else value
    return value if value is None or isinstance(value, str | int | float) else str(value)


def spelled(entry: Any, number: Callable[[Any], Any] = lambda own: own) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in entry._asdict().items():
        if name in entry._field_defaults and value == entry._field_defaults[name]:
            continue
        if name == "cells":
            fields[name] = {column: as_cell(own) for column, own in value.items()}
        elif name == "marks":
            fields[name] = [spelled(mark, number) for mark in value]
        elif name == "crop":
            fields[name] = [round(float(own), 6) for own in value]
        elif name == "wiped":
            fields[name] = [[round(float(own), 6) for own in box] for box in value]
        else:
            fields[name] = list(map(number, value)) if isinstance(value, tuple | list) else number(value)
    return fields
