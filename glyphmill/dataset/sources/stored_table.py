"""The table of a stored dataset as `render` takes it: edited or not, and with each cell read as a value."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, repeat
from pathlib import Path
from typing import Any, NamedTuple

from glyphmill.dataset import tables
from glyphmill.dataset.edited_rows import Edits
from glyphmill.dataset.later_columns import own_names
from glyphmill.dataset.part import Part
from glyphmill.dataset.stores.common import FIELDS, Cells
from glyphmill.errors import GlyphmillError
from glyphmill.page import is_page
from glyphmill.recipes.core_options import CORE_COLUMNS
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.sampling.label_rules import NEEDED, check_seed
from glyphmill.values import Row, whole_cell


class StoredRow(NamedTuple):
    position: int  # in the table, or in its shards one after another
    cells: list[str]
    part: int
    is_edited: bool  # or may be, for all that the checksums tell


class StoredTable:
    def __init__(self, dataset: Path, parts: Sequence[Part], pipeline: Pipeline, renamed: Mapping[str, str]) -> None:
        """`renamed` has the names that some of its columns have today."""
        self.parts, self._pipeline, manifest = parts, pipeline, parts[0].manifest or {}
        self.path = dataset / tables.LABELS if len(parts) == 1 else dataset
        digests = [part.labels_sha256 for part in parts]
        self.sha256 = digests[0] if len(parts) == 1 else hashlib.sha256(repr(digests).encode()).hexdigest()
        self._remade = {"", *FIELDS, *manifest["measured_columns"]}
        known = {name.casefold(): name for name in (*CORE_COLUMNS, *column_options(pipeline), *self._remade)}
        known |= {old.casefold(): new for old, new in {**own_names(manifest), **renamed}.items()}
        self._typed = next(tables.read_cells(parts[0].folder / tables.LABELS))
        self.header = [known.get(name.strip().casefold(), name) for name in self._typed]
        tables.check_header(self.header, NEEDED, self.path)
        self.users_columns: set[str] = set()  # added since, and not read by drawing
        self._edited = list(map(self._edited_in, parts))
        self.has_edits = any(edited is None or any(edited) for edited in self._edited)

    def _edited_in(self, part: Part) -> bytes | None:
        """A byte for each row; empty if none was edited, and None if any may have been."""
        if (part.manifest or {}).get("edited") or "image_name" not in self.header:
            return None
        if part.as_written:
            return b""
        edits = Edits(part)
        self.users_columns.update(edits.users_columns)
        return bytes(is_edited for _, is_edited in edits)

    def __iter__(self) -> Iterator[StoredRow]:
        position = 0
        for number, (part, edited) in enumerate(zip(self.parts, self._edited, strict=True)):
            table = tables.read_cells(path := part.folder / tables.LABELS)
            if next(table) != self._typed:
                raise GlyphmillError(f"{path} has other columns than {self.parts[0].folder / tables.LABELS}.")
            for cells, is_edited in zip(table, edited or repeat(edited is None), strict=False):
                yield StoredRow(position, cells, number, bool(is_edited))
                position += 1

    def blocks(self, size: int) -> Iterator[list[StoredRow]]:
        rows = iter(self)
        return iter(lambda: list(islice(rows, size)), [])

    def where(self, position: int) -> str:
        return f"{self.path}, row {position}"

    def cells(self, row: StoredRow) -> Cells:
        """By column. Those that every picture needs are checked."""
        cells = dict(zip(self.header, row.cells, strict=True))
        if empty := [name for name in NEEDED if not (cells[name] or (name == "text" and is_page(cells)))]:
            raise GlyphmillError(f"{self.where(row.position)}, has no {empty[0]}.")
        if row.is_edited:
            check_seed(cells["noise_seed"], self.where(row.position))
        return cells

    def values(self, block: Sequence[StoredRow]) -> list[Row]:
        """Without the columns that drawing or writing fills again."""
        options = column_options(self._pipeline)
        rows: list[Row] = [{} for _ in block]
        for name, cells in zip(self.header, zip(*(own.cells for own in block), strict=True), strict=True):
            if name in self._remade:
                continue
            parsed: dict[str, Any] = {"": None}
            for own, row, cell in zip(block, rows, cells, strict=True):
                if cell not in parsed:
                    where = f"{self.where(own.position)}, column {name}"
                    parsed[cell] = options[name].read_cell(cell, where) if name in options else cell
                row[name] = parsed[cell]
        return [row | {"text": ""} if row["text"] is None else row for row in rows]

    def number(self, row: StoredRow) -> int:
        """By its own number, a row draws the same whichever others were deleted."""
        own = None if self.header[0] else whole_cell(row.cells[0])
        return row.position if own is None else own
