"""`label/raw_labels.csv`, as OmniPrint's readers expect it: tabs, LF, minimal quoting, an unnamed index first."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from glyphmill.errors import GlyphmillError
from glyphmill.page import MAX_CELL
from glyphmill.recipes.core_options import FIRST_COLUMNS, LAST_COLUMNS
from glyphmill.values import Row, is_one_object

LABELS = Path("label", "raw_labels.csv")
BOXES = Path("label", "boxes.jsonl")
CHECKSUMS = Path("checksums.txt")


def ordered(columns: Iterable[str]) -> list[str]:
    present = set(columns)
    middle = sorted(present - {*FIRST_COLUMNS, *LAST_COLUMNS})
    return [name for name in (*FIRST_COLUMNS, *middle, *LAST_COLUMNS) if name in present]


def check_header(header: Sequence[str], needed: Iterable[str], path: Path) -> None:
    if missing := [name for name in needed if name not in header]:
        raise GlyphmillError(
            f"{path} has no column {missing[0]}. Its first line must name the columns, with tabs between."
        )
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise GlyphmillError(f"{path} has two columns called {twice[0]}.")


def header_line(columns: Sequence[str]) -> bytes:
    return record(["", *columns]) + b"\n"


def record(cells: Iterable[str]) -> bytes:
    return "\t".join(map(_quoted, as_cells(cells))).encode()


def boxes_line(boxes: Mapping[str, Any] | None) -> bytes:
    return (json.dumps(boxes) + "\n").encode()


def by_column(rows: Sequence[Row], columns: Sequence[str]) -> dict[str, Sequence[Any]]:
    """A value that all rows share is its column's only one, so that it is spelled once."""
    values = zip(*[tuple(map(row.get, columns)) for row in rows], strict=True)
    return {name: own[:1] if is_one_object(own) else own for name, own in zip(columns, values, strict=True)}


def by_row(columns: Iterable[list[str]], count: int) -> Iterator[tuple[str, ...]]:
    return zip(*(cells * count if len(cells) == 1 else cells for cells in columns), strict=True)


def as_cells(values: Iterable[Any]) -> list[str]:
    return ["" if value is None else f"{value!s}" for value in values]


def records(table: Mapping[str, list[str]], count: int) -> list[bytes]:
    """Without numbers or line ends."""
    quoted = (list(map(_quoted, cells)) if _needs_quotes("".join(cells)) else cells for cells in table.values())
    return list(map(str.encode, map("\t".join, by_row(quoted, count))))


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _needs_quotes(cell) else cell


def _needs_quotes(text: str) -> bool:
    return '"' in text or "\t" in text or "\n" in text or "\r" in text


def read_cells(path: Path) -> Iterator[list[str]]:
    """The header, then each row, as text. A row has a cell for each column."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))  # The limit is the whole process's.
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = (cells for cells in csv.reader(file, delimiter="\t", strict=True) if any(map(str.strip, cells)))
            yield (header := next(lines, []))
            for number, cells in enumerate(lines):
                if len(cells) != len(header):
                    raise GlyphmillError(f"{path}, row {number}, has {len(cells)} cells under {len(header)} columns.")
                yield cells
    except UnicodeDecodeError:
        raise GlyphmillError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except csv.Error as error:
        raise GlyphmillError(f"{path} is not a tab-separated table: {error}.") from None


def whole_records(path: Path) -> Iterator[bytes]:
    """The header and the rows, up to one that an interrupted run left unfinished."""
    with path.open("rb") as file:
        record = b""
        for line in file:
            record += line
            if record.endswith(b"\n") and record.count(b'"') % 2 == 0:
                yield record
                record = b""
