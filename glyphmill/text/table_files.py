"""The one reader of a user's table or list, as spreadsheets and programs save it. It parts the file into cells."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from glyphmill.errors import GlyphmillError
from glyphmill.system.text_files import MAX_FILE_BYTES, read_text

SEPARATORS = "\t;,"
SEPARATOR_OF_SUFFIX = {".csv": ",", ".tsv": "\t"}  # for writing
TITLE_ROWS = 10  # The titles of the columns are in one of the first so many.
NUMBER_MARKS = (".,", ",.")  # before decimals, and between thousands
TOTAL = re.compile(r"(grand )?total:?|sum:?", re.IGNORECASE)
_MAX_COUNT = 1e30
SAMPLE = 2000  # lines that tell what a file is
NOT_TEXT = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers", ".parquet")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\t;, ]*\n', re.IGNORECASE)
_QUOTED_AMONG_TABS = re.compile(r'(?<![^\t\n])"((?:[^"]|"")*+)"(?![^\t\n])')
_WORTH_QUOTING = re.compile(r'["\t\n,;]|^\s|\s$|^$')


class Row(NamedTuple):
    number: int  # as a spreadsheet has it: from 1, blank rows included
    cells: list[str]


class TableFile:
    def __init__(self, path: Path, most_bytes: int = MAX_FILE_BYTES) -> None:
        if path.suffix.lower() in NOT_TEXT:
            raise GlyphmillError(f"{path} is a {path.suffix} file, which glyphmill cannot read. Save it as CSV UTF-8.")
        # Files joined end to end have byte-order marks at the start of later lines too.
        self.path, text = path, read_text(path, most_bytes).replace("\n\ufeff", "\n")
        named = _SEPARATOR_LINE.match(text)
        self.text, self.separators = (text[named.end() :], named[1]) if named else (text, SEPARATORS)

    @cached_property
    def lines(self) -> dict[int, str]:
        """All but the blank ones, by their numbers."""
        return {number: line for number, line in enumerate(map(str.rstrip, self.text.split("\n")), 1) if line}

    @property
    def separator(self) -> str:
        """The likeliest, where no titles tell: the tab if half the lines with any have one, or else the first."""
        lines = (re.sub('"[^"]*"(?=[\t;,])', "", line, count=1) for line in islice(self._lines(), SAMPLE))
        found = [own for line in lines if (own := [c for c in line if c in self.separators])]
        if found and 2 * sum("\t" in own for own in found) >= len(found):
            return "\t"
        return max(self.separators, key=Counter(own[0] for own in found).__getitem__)

    def top(self, separator: str) -> list[Row]:
        """The rows that may be the titles, without the spaces round their cells."""
        rows = islice(self.rows(separator), TITLE_ROWS)
        return [Row(number, [cell.strip() for cell in cells]) for number, cells in rows]

    def rows(self, separator: str | None = None, start: int = 1) -> Iterator[Row]:
        """With cells exactly as typed: all but the blank ones, from this row on.

        If a space follows each separator there, it is not a cell's.
        """
        separator = separator or self.separator
        lines = (line.rstrip(f"{separator} \n") for line in islice(self._lines(), start - 1, start + TITLE_ROWS))
        first = next((line for line in lines if separator in line), "")
        spaced = separator != "\t" and first.count(f"{separator} ") == first.count(separator) > 0
        if '"' in self.text and self._is_quoted(separator, spaced):
            records: Iterator[list[str]] = self._records(separator, spaced)
        else:
            records = (_cells_of(line.rstrip("\n"), separator, spaced) for line in self._lines())
        numbered = islice(enumerate(records, 1), start - 1, None)
        return (Row(number, cells) for number, cells in numbered if any(map(str.strip, cells)))

    def line_rows(self, separator: str, most: int | None = None) -> list[Row]:
        """For a list, in which a line is always a row. Cells lose the spaces round them, and rows their empty ends."""
        rows = []
        for number, line in islice(self.lines.items(), most):
            cells = line.split(None if separator == " " else separator)
            if '"' in line:
                cells = unquoted(line, separator) or cells
            cells = [cell.strip() for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(number, cells))
        return rows

    def _lines(self) -> Iterator[str]:
        return (found[0] for found in _LINE.finditer(self.text))

    def _records(self, separator: str, spaced: bool) -> Iterator[list[str]]:
        return csv.reader(self._lines(), delimiter=separator, skipinitialspace=spaced, strict=True)

    def _is_quoted(self, separator: str, spaced: bool) -> bool:
        """Whether its quotation marks are those of CSV. A program that joins cells leaves them as they come."""
        if separator == "\t" and ("\t" in self.text or self.path.suffix.lower() != ".csv"):
            quoted = _QUOTED_AMONG_TABS.findall(self.text)
            if sum(cell.count('"') + 2 for cell in quoted) < self.text.count('"'):
                return False
            if any(_holds_rows(cell, separator) or ("\n" in cell and "\t" in cell) for cell in quoted):
                return False
            return self.text.startswith('"') or all(map(_WORTH_QUOTING.search, quoted))
        try:
            records = self._records(separator, spaced)
            return not any(_holds_rows(cell, separator) for cells in records for cell in cells if "\n" in cell)
        except csv.Error:
            return False


def _holds_rows(cell: str, separator: str) -> bool:
    """Whether it is rather what lies between two cells that are a lone quotation mark each."""
    return "\n" in cell and cell[0] in ("\n", separator) and cell[-1] in ("\n", separator)


def _cells_of(line: str, separator: str, spaced: bool) -> list[str]:
    """In a file with stray quotation marks. A cell with a comma in it is still quoted, if people typed the file."""
    if '"' in line and separator != "\t" and (cells := unquoted(line, separator, spaced)):
        return cells
    return line.replace(f"{separator} ", separator).split(separator) if spaced else line.split(separator)


def unquoted(line: str, separator: str, spaced: bool = True) -> list[str]:
    """Empty where the quotation marks are not those of CSV, as in a count of the mark itself."""
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=spaced, strict=True))
    except csv.Error:
        return []


def without_total(rows: Sequence[Row]) -> Sequence[Row]:
    """A last row called Total is no entry, if it holds the sum of a column."""
    if len(rows) < 3 or not any(map(TOTAL.fullmatch, rows[-1].cells)):
        return rows
    for at, marks in product(range(len(rows[-1].cells)), NUMBER_MARKS):
        *parts, total = (_signed("".join(row.cells[at : at + 1]), *marks) for row in rows)
        if total and math.isclose(total, sum(filter(None, parts)), rel_tol=1e-3):
            return rows[:-1]
    return rows


def _signed(cell: str, decimal: str, thousands: str) -> float | None:
    size = number_in(cell.removeprefix("-"), decimal, thousands)
    return -size if size and cell.startswith("-") else size


def number_in(cell: str, decimal: str, thousands: str) -> float | None:
    if cell.isdecimal() and len(cell) < 30:
        return float(cell)
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}'’\s]\d{{2,3}})*[{thousands}'’\s]\d{{3}}"
    if not (found := re.fullmatch(rf"\+?({grouped}|\d*)(?:[{decimal}](\d*))?([eE][-+]?\d+)?\s*(%?)", cell)):
        return None
    digits = re.sub(r"\D", "", found[1])
    value = float(f"0{digits}.{found[2] or 0}{found[3] or ''}") / (100 if found[4] else 1)
    return value if value <= _MAX_COUNT else None
