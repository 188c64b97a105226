"""A page as one row: the cells that say which texts and marks stand where on its sheet.

`page_width` and `page_height` are the size of the flat sheet, `page_texts` its texts in reading order and `page_blocks`
its blocks. All lengths are in pixels of the flat sheet, with y down and 0, 0 at its top left corner. All angles are in
degrees, counter-clockwise. The row's `text` is the transcription, with a line for each text.

Both lists are spelled as JSON, with one object for each entry and without the fields that have their default.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from glyphmill.errors import GlyphmillError
from glyphmill.page.parsing import (
    LEAST_SIDE,
    MAX_BLOCKS,
    MAX_CELL,
    MAX_CHARACTERS,
    MAX_LINE,
    MAX_PIXELS,
    MAX_SIDE,
    parse_blocks,
    parse_texts,
    whole,
)
from glyphmill.page.parts import Block, Cell, Entry, Mark, PageBlocks, PageText, PageTexts, as_cell, spelled
from glyphmill.values import PHOTO_COLUMN, Row

__all__ = [
    "BLOCKS", "HEIGHT", "LEAST_SIDE", "MAX_BLOCKS", "MAX_CELL", "MAX_CHARACTERS", "MAX_LINE", "MAX_PIXELS",
    "MAX_SIDE", "NOT_INHERITED", "RECORD_COLUMNS", "RECORD_LINE", "TEXTS", "UNFIT_RECORD_LINE", "WIDTH", "Block",
    "Mark", "Page", "PageBlocks", "PageText", "PageTexts", "as_cell", "is_page", "page_cells", "page_of",
    "parse_blocks", "parse_texts",
]  # fmt: skip

WIDTH, HEIGHT, TEXTS, BLOCKS = PAGE_COLUMNS = ("page_width", "page_height", "page_texts", "page_blocks")
# Lines of the file of records: the one that a page shows, and the one that it should have shown, if that did not fit.
RECORD_LINE, UNFIT_RECORD_LINE = RECORD_COLUMNS = ("record_line", "unfit_record_line")
# A text never takes these from its page, since they describe the page's own text.
NOT_INHERITED = ("text", "logical_text", "spans", "fallback_fonts", "noise_seed", *PAGE_COLUMNS)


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
        width, height = (whole(LEAST_SIDE, MAX_SIDE)(float(row[name])) for name in (WIDTH, HEIGHT))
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
        return row[column] if isinstance(row[column], Cell) else parse(row[column])
    except ValueError as error:
        raise ValueError(f"{column}: {error}") from None


def page_cells(width: int, height: int, texts: Iterable[PageText], blocks: Iterable[Block]) -> Row:
    """The row's `text` and its four cells: rounded to keep them short, and checked as stored ones are."""
    lists = [json.dumps([spelled(own, _rounded) for own in entries]) for entries in (texts, blocks)]
    page = page_of(dict(zip(PAGE_COLUMNS, (width, height, *lists), strict=True)))
    return {"text": page.transcription, **page.cells}


def _rounded(value: Any) -> Any:
    return round(value, 2) if isinstance(value := as_cell(value), float) else value
