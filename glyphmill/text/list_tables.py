"""Telling a user's plain list from a table of several columns, and taking the column of --text_column."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple, NoReturn

from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.text.table_files import (
    SAMPLE,
    SEPARATOR_OF_SUFFIX,
    SEPARATORS,
    TITLE_ROWS,
    Row,
    TableFile,
    unquoted,
    without_total,
)
from glyphmill.values import whole_cell

WORD_TITLE = re.compile(r"(word|token|term|text|lemma|entry|name|label|word ?form|form|phrase)s?", re.IGNORECASE)
COUNT_TITLE = re.compile(
    r"(word|token|raw|total|rel(ative)?|abs(olute)?)?[ _]?"
    r"(count|cnt|freq|frequency|frequencies|freqcount|weight|occurrence|probability|n)s?"
    r"|anzahl|häufigkeit|fréquence|frecuencia|frequência|frequenza|частота|频率|频次|頻度",
    re.IGNORECASE,
)
NUMERIC = re.compile(r"[-+]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?\s*%?")
WHOLE_LINES = "0"
KEEP_WHOLE = f"If each line is one text, add --text_column {WHOLE_LINES}."
_SEPARATORS = f"{SEPARATORS}|"


class Grid(NamedTuple):
    separator: str
    first: Row  # of titles or of data. The lines above it are a heading.

    @property
    def is_titled(self) -> bool:
        """For certain."""
        return any(map(_is_a_title, self.first.cells)) and not any(map(NUMERIC.fullmatch, self.first.cells))


class Table(TableFile):
    """A file that may be a plain list too."""

    @cached_property
    def marks(self) -> list[str]:
        """The separators that it holds."""
        sample = "".join(map(str.strip, islice(self.lines.values(), SAMPLE)))
        return [separator for separator in _SEPARATORS if separator in sample]

    @property
    def _from_a_spreadsheet(self) -> bool:
        return self.path.suffix.lower() in SEPARATOR_OF_SUFFIX

    def entries(self, column: str | None, prose: bool = False) -> list[str]:
        """Its lines, or the cells of one column. In `prose`, commas alone do not make a table."""
        if column == WHOLE_LINES:
            return list(self.lines.values())
        if column is not None and (grid := self.grid_with(column)):
            at, rows = self.column(grid, column)
            return [row.cells[at] for row in rows]
        if grid := self.grid(prose):
            self.ask_for_a_column(grid)
        return self.plain()

    def plain(self) -> list[str]:
        """The entries of a list of one column, which a spreadsheet may have quoted, titled or padded."""
        words = [line.strip() for line in self.lines.values()]
        for separator in self.marks:
            padded = len(words) > 1 and all(word.endswith(separator) for word in words)
            if padded and self._from_a_spreadsheet:
                words = [bare for word in words if (bare := word.strip(separator))]
        if not self._from_a_spreadsheet:
            return words
        words = [cells[0] if len(cells := unquoted(word, ",")) == 1 else word for word in words]
        if len(words) > 1 and WORD_TITLE.fullmatch(words[0]):
            warn(f"{self.path}: {words.pop(0)!r} is taken for the title of the column.")
        return words

    def grid(self, prose: bool = False, expected: bool = False) -> Grid | None:
        """How it is a table, if it is one."""
        for separator in self.marks:
            if grid := self._parted_by(separator, prose, expected):
                return grid
        # Spaces part the words of any text, so only titles over a number tell.
        top = self.line_rows(" ", 2)
        if len(top) == 2 and len(top[0].cells) == len(top[1].cells) > 1 and any(map(NUMERIC.fullmatch, top[1].cells)):
            return Grid(" ", top[0]) if all(map(_is_a_title, top[0].cells)) else None
        return None

    def _parted_by(self, separator: str, prose: bool, expected: bool) -> Grid | None:
        rows = self.line_rows(separator, SAMPLE)
        widths = Counter(len(row.cells) for row in rows if sum(map(bool, row.cells)) > 1)
        width = widths.most_common(1)[0][0] if widths else 0
        if not (first := next((row for row in rows[:TITLE_ROWS] if len(row.cells) >= width > 0), None)):
            return None
        grid, lines = Grid(separator, first), [self.lines[row.number] for row in rows if row.number >= first.number]
        if grid.is_titled and self._from_a_spreadsheet:
            return grid
        if len(lines) < 2 or 2 * widths.total() <= len(lines):
            return None
        if expected or separator == "\t" or (grid.is_titled and widths.total() >= 0.9 * len(lines)):
            return grid
        # Lists of 1,000 and 12,50, or with commas only near their end.
        if (separator == "," and all(map(NUMERIC.fullmatch, lines))) or 2 * len(lines) < len(rows):
            return None
        # `Smith, John` is written for a reader, and `Smith,John` by a program.
        is_tight = 2 * sum(f"{separator} " in line for line in lines) < len(lines)
        is_even = widths[width] >= 0.9 * len(lines)
        return grid if self._from_a_spreadsheet or (is_tight and is_even and not prose) else None

    def grid_with(self, column: str) -> Grid | None:
        """The table of which the user has chosen a column. None for a plain list."""
        tops = (Grid(own, row) for own in [*self.marks, "\t", " "] for row in self.line_rows(own, TITLE_ROWS))
        titled = [grid for grid in tops if _place(column, grid.first.cells) is not None]
        if titled and not column.isdecimal():
            return min(titled, key=lambda grid: grid.first.number)
        if grid := self.grid(expected=column.isdecimal()):
            if not column.isdecimal() or not 0 < (whole_cell(column) or 0) <= len(grid.first.cells):
                self.ask_for_a_column(grid, f"has no column {column}. It ")
        else:
            warn(f"{self.path} is no table, so --text_column {column} does nothing there.")
        return grid

    def column(self, grid: Grid, column: str) -> tuple[int, list[Row]]:
        """Its place, and the rows of data that have a cell there."""
        at = int(column) - 1 if column.isdecimal() else _place(column, grid.first.cells) or 0
        rows = self.body(grid, grid.is_titled or not column.isdecimal())
        width = len(unquoted(self.lines[grid.first.number], grid.separator))  # with empty cells at its end
        for row in rows:
            line = self.lines[row.number]
            if grid.separator != "\t" and '"' in line and not unquoted(line, grid.separator):
                self.refuse(row, "has a quoted cell that does not end on its line.")
            if len(row.cells) > width and grid.separator != "\t":
                self.refuse(row, "has more cells than the first row. Put quotation marks round a cell with commas.")
        return at, [row for row in without_total(rows) if at < len(row.cells) and row.cells[at]]

    def body(self, grid: Grid, titled: bool) -> list[Row]:
        """Files that were joined end to end repeat their titles."""
        rows = [row for row in self.line_rows(grid.separator) if row.number >= grid.first.number]
        return [row for row in rows if row.cells != grid.first.cells] if titled else rows

    def ask_for_a_column(self, grid: Grid, lead: str = "") -> NoReturn:
        cells = {number: cell for number, cell in enumerate(grid.first.cells, 1) if cell}
        named = some([f"{number} {cell[:30]!r}" for number, cell in cells.items()], 12)
        raise GlyphmillError(
            f"{self.path} {lead}is a table with the columns {named}. Choose one with --text_column TITLE if that row "
            f"holds titles, or else by its number, as in --text_column {min(cells)}. {KEEP_WHOLE}"
        )

    def refuse(self, row: Row, reason: str) -> NoReturn:
        raise GlyphmillError(f"{self.path}, line {row.number}: {self.lines[row.number][:40]!r} {reason}")


def _is_a_title(cell: str) -> bool:
    return bool(WORD_TITLE.fullmatch(cell) or COUNT_TITLE.fullmatch(cell))


def _place(title: str, cells: Sequence[str]) -> int | None:
    folded = [cell.casefold() for cell in cells]
    return folded.index(wanted) if (wanted := title.strip().casefold()) in folded else None
