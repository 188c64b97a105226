"""A user's table whose columns have titles: read from a file or taken from Python, and written for a spreadsheet."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from glyphmill.errors import GlyphmillError, some, suggestion, warn
from glyphmill.text.table_files import TOTAL, Row, TableFile, without_total

MAX_COLUMNS = 1000
ESCAPED = "escaped_cells"  # the column that names those cells of its row that were guarded against a spreadsheet
_INDEX_TITLE = re.compile(r"(Unnamed: \d+(\.\d+)?)?")  # as pandas saves an index, and saves it again
_NUMBER = re.compile(r"[-+]?\d*([.,])\d+([eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_TRUTHS = {
    **dict.fromkeys(["true", "1", "1.0", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "истина"], "true"),
    **dict.fromkeys(["false", "0", "0.0", "no", "falsch", "faux", "falso", "ложь"], "false"),
}
# What a spreadsheet would run, or turn into a number, a date or a truth value, and what begins as an escaped cell does.
_SPOILED = re.compile(
    r"(?!(0|-?[1-9][0-9]{0,10})$)"
    r"(\s*+([-+=@'#]|[($€£¥.,\s]*+\d)|[\t\r]|(true|false)$|[a-z]{3,9}[-/. ]*\d[-/.,\d\s]*$)",
    re.IGNORECASE,
)
_LONGEST_NUMBER = 10**11  # A spreadsheet saves a longer one as 1.2E+11.


@dataclass
class TitledTable:
    name: str  # for messages
    columns: dict[str, Sequence[Any]]  # A file's cells are text, and an empty one is ''.
    numbers: Sequence[int]  # of the rows, as a spreadsheet or Python counts them
    separator: str = ""

    def __len__(self) -> int:
        return len(self.numbers)

    def where(self, at: int, column: str = "") -> str:
        return f"{self.name}, row {self.numbers[at]}" + (f", column {column}" if column else "")

    def as_number(self, cell: str) -> str:
        """A cell that should be a number, as Python spells it. Raises ValueError if it can be read in two ways."""
        cell = cell.strip().replace("\N{MINUS SIGN}", "-")
        if not (found := _NUMBER.fullmatch(cell)):
            return cell
        if _MAYBE_THOUSANDS.fullmatch(cell) and found[1] not in self._decimal_marks:
            raise ValueError(f"{cell} may have decimals or thousands. Write it without the separator, or add a 0.")
        return cell.replace(",", ".")

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """Those that its numbers leave no doubt of, or else the one that goes with its separator."""
        cells = chain.from_iterable(map(set, self.columns.values())) if self.separator else ()
        sure = {own[1] for cell in cells if (own := _NUMBER.fullmatch(cell)) and not _MAYBE_THOUSANDS.fullmatch(cell)}
        return sure or ({".", ","} if self.separator == ";" else {"."})


def as_truth(cell: str) -> str:
    """A cell that should be true or false, in a spreadsheet's words for them."""
    return _TRUTHS.get(cell.strip().casefold(), cell)


def folded(title: str) -> str:
    return "_".join(title.replace("-", " ").casefold().split())


def read_table(path: Path, known: Collection[str]) -> TitledTable:
    """The first row with one of the `known` titles holds the titles. Those are respelled, and others kept."""
    file, names = TableFile(path), {folded(name): name for name in known}
    separator, first = _titles_in(file, names)
    rows = file.rows(separator, first)
    titles = next(rows).cells
    if len(titles) > MAX_COLUMNS:
        raise GlyphmillError(f"{path} has {len(titles):,} columns; the limit is {MAX_COLUMNS:,}.")
    # Files that were joined end to end repeat their titles.
    numbers, columns = _by_column((row for row in rows if len(titles) < 2 or row.cells != titles), len(titles), path)
    table = TitledTable(str(path), {}, numbers, separator)
    for at, (title, cells) in enumerate(zip(map(str.strip, titles), columns, strict=True)):
        if not _INDEX_TITLE.fullmatch(title):
            _add(table, title, cells, names)
        elif filled := [n for n, cell in enumerate(cells) if cell.strip() and (table.columns or not cell.isdecimal())]:
            raise GlyphmillError(
                f"{table.where(filled[0])}: {cells[filled[0]][:40]!r} is in column {at + 1}, which has no title."
            )
    return _unescaped(_without_total(table))


def table_of(rows: Any, known: Collection[str]) -> TitledTable:
    """Of dicts or a DataFrame. Its cells are as they were given, and None where a dict lacks the key."""
    if hasattr(rows, "iterrows"):
        given = [(title, column.tolist()) for title, column in rows.items()]
    elif isinstance(rows, Mapping | str | bytes) or not isinstance(rows, Iterable):
        raise GlyphmillError(f"The rows are a list of dicts or a DataFrame, not a {type(rows).__name__}.")
    else:
        rows = list(rows)
        if odd := [at for at, row in enumerate(rows) if not isinstance(row, Mapping)]:
            raise GlyphmillError(f"The table, row {odd[0]}: a row is a dict, not a {type(rows[odd[0]]).__name__}.")
        titles = dict.fromkeys(chain.from_iterable(rows))
        if len(titles) > MAX_COLUMNS:
            raise GlyphmillError(f"The table has {len(titles):,} columns; the limit is {MAX_COLUMNS:,}.")
        given = [(title, [row.get(title) for row in rows]) for title in titles]
    table, names = TitledTable("The table", {}, range(len(rows))), {folded(name): name for name in known}
    for title, cells in given:
        if not _INDEX_TITLE.fullmatch(title := str(title).strip()):
            _add(table, title, cells, names)
    return _unescaped(table)


def write_table(file: TextIO, columns: Sequence[str], rows: Iterable[Mapping[str, Any]], separator: str) -> None:
    """So that a spreadsheet keeps every cell, and `read_table` gives them back. Open the file with newline=''."""
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    file.write("\ufeff")  # Excel takes a file for UTF-8 only with it.
    writer.writerow([*(_escaped(name) if name[0] in "-+=@'" else name for name in columns), ESCAPED])
    for row in rows:
        cells = list(map(row.get, columns))
        spoiled = [at for at, cell in enumerate(cells) if _would_be_spoiled(cell)]
        for at in spoiled:
            cells[at] = _escaped(str(cells[at]))
        writer.writerow([*cells, " ".join(folded(columns[at]) for at in spoiled)])


def _escaped(cell: str) -> str:
    """Some spreadsheets drop one apostrophe, so a second could not be told from the cell's own."""
    return f"\\{cell}" if cell.startswith("'") else f"'{cell}"


def _plain(cell: str) -> str:
    return cell[1:] if cell.startswith(("'", "\\'")) else cell


def _would_be_spoiled(cell: Any) -> bool:
    return bool(_SPOILED.match(cell)) if type(cell) is str else type(cell) is int and abs(cell) >= _LONGEST_NUMBER


def _unescaped(table: TitledTable) -> TitledTable:
    if (escaped := table.columns.pop(ESCAPED, None)) is None:
        return table
    table.columns = {_plain(name): cells for name, cells in table.columns.items()}
    named = {cell: set(str(cell).split()) for cell in set(escaped)}
    for name, cells in table.columns.items():
        if having := {cell for cell, own in named.items() if folded(name) in own}:
            both = zip(cells, escaped, strict=True)
            table.columns[name] = [
                _plain(cell) if own in having and isinstance(cell, str) else cell for cell, own in both
            ]
    return table


def _titles_in(file: TableFile, names: Mapping[str, str]) -> tuple[str, int]:
    """The separator that gives most known titles, and the number of their row."""
    found = []
    for separator in file.separators:
        rows = [(sum(folded(cell) in names for cell in row.cells), row) for row in file.top(separator)]
        rows = [(count, row) for count, row in rows if count]
        if rows and sum(map(bool, rows[0][1].cells)) == 1:  # A heading of one word may be a known one.
            rows = [(count, row) for count, row in rows if count > 1] or rows
        found += [(count, len(row.cells), separator, row.number) for count, row in rows[:1]]
    if found:
        return max(found, key=lambda own: own[:2])[2:]
    if not (top := file.top(file.separator)):
        raise GlyphmillError(f"{file.path} is empty.")
    cells = [cell[:30] for cell in max(top, key=lambda row: len(row.cells)).cells if cell]
    hint = next(filter(None, (suggestion(cell, names.values()) for cell in cells[:20])), "")
    raise GlyphmillError(
        f"{file.path} has no row of titles that glyphmill knows. It begins with {some(list(map(repr, cells)))}.{hint}"
    )


def _by_column(rows: Iterator[Row], width: int, path: Path) -> tuple[list[int], list[list[str]]]:
    numbers: list[int] = []
    cells: list[str] = []
    seen: dict[str, str] = {}  # Cells that are equal are held once.
    for number, own in rows:
        if len(own) != width:
            if any(map(str.strip, own[width:])):
                raise GlyphmillError(
                    f"{path}, row {number}, has more cells than there are titles. "
                    "Put quotation marks round a cell with commas."
                )
            if len(own) < width and any(cell.startswith('"') and cell.count('"') % 2 for cell in own):
                raise GlyphmillError(f"{path}, row {number}, has a quoted cell that does not end.")
            own = (own + [""] * width)[:width]
        numbers.append(number)
        cells += map(seen.setdefault, own, own)
    return numbers, [cells[at::width] for at in range(width)]


def _add(table: TitledTable, title: str, cells: Sequence[Any], names: Mapping[str, str]) -> None:
    name = ESCAPED if folded(title) == ESCAPED else names.get(folded(title), title)
    if name in table.columns:
        raise GlyphmillError(f"{table.name} has two columns called {name}.")
    table.columns[name] = cells


def _without_total(table: TitledTable) -> TitledTable:
    if len(table) and any(TOTAL.fullmatch(cells[-1]) for cells in table.columns.values()):
        rows = list(map(Row, table.numbers, map(list, zip(*table.columns.values(), strict=True))))
        if len(without_total(rows)) < len(rows):
            warn(f"{table.where(-1)}, holds totals and is left out.")
            columns = {name: cells[:-1] for name, cells in table.columns.items()}
            return TitledTable(table.name, columns, table.numbers[:-1], table.separator)
    return table
