"""Appending blocks of samples to one folder, and taking it up where a run stopped.

A row is written only after its files, boxes and checksums, so whatever lies past the last row is simply made again.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from glyphmill.dataset import tables
from glyphmill.dataset.arrangement import Arrangement, arrangement_of
from glyphmill.dataset.checksums import Recorded
from glyphmill.dataset.manifest import Manifest
from glyphmill.dataset.part import Part
from glyphmill.dataset.stores.common import Item, Packer
from glyphmill.dataset.stores.formats import PACKED, packer
from glyphmill.dataset.tables import CHECKSUMS
from glyphmill.dataset.write.folder import claimed
from glyphmill.dataset.write.resuming import cut_back, sound_samples
from glyphmill.values import Row

_CREATE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | getattr(os, "O_BINARY", 0)


class Block(NamedTuple):
    """What is left to append once a block's loose files are saved."""

    lines: dict[Path, bytes]
    items: list[Item]


@dataclass(frozen=True)
class Saver:
    """The share of the work that workers do."""

    folder: Path
    arrangement: Arrangement
    columns: Sequence[str]
    name_parts: tables.NameParts
    checksums: Recorded

    def names(self, column: str, indices: range) -> list[str]:
        before, after = self.name_parts[column]
        if self.arrangement.subfolder(0):
            return [f"{self.arrangement.subfolder(index)}{before}{index}{after}" for index in indices]
        return [f"{before}{index}{after}" for index in indices]

    def save(self, first: int, rows: list[Row], files: Mapping[str, list[bytes]], boxes: list[dict[str, Any]]) -> Block:
        """Rows and boxes get the names of their files. `boxes` is empty if none are stored."""
        indices, packed = range(first, first + len(rows)), self.arrangement.format in PACKED
        for column, contents in files.items():
            names = self.names(column, indices)
            for row, name in zip(rows, names, strict=True):
                row[column] = name
            if not packed:
                self._write(names, contents)
        boxes = [{"image_name": row["image_name"], **found} for row, found in zip(rows, boxes, strict=False)]
        table, box_lines = tables.cells_by_column(rows, self.columns), list(map(tables.boxes_line, boxes))
        records = tables.records(table, len(rows))
        lines = {
            tables.BOXES: b"".join(box_lines),
            CHECKSUMS: self.checksums.lines([records, *files.values(), *([box_lines] if boxes else [])], table),
            tables.LABELS: b"".join(map(b"%d\t%b\n".__mod__, zip(indices, records, strict=True))),
        }
        items = [
            Item(tables.as_cells(row, self.columns), {c: files[c][at] for c in files}, boxes[at] if boxes else None)
            for at, row in enumerate(rows if packed else ())
        ]
        return Block(lines, items)

    def _write(self, names: list[str], contents: list[bytes]) -> None:
        prefix = f"{self.folder / 'data'}{os.sep}"
        if self.arrangement.rows_a_file:
            for subfolder in {name.partition("/")[0] for name in names}:
                os.makedirs(prefix + subfolder, exist_ok=True)
        for name, data in zip(names, contents, strict=True):
            file = os.open(prefix + name, _CREATE, 0o666)
            try:
                while data:
                    data = data[os.write(file, data) :]
            finally:
                os.close(file)


@dataclass(frozen=True)
class Appender:
    saver: Saver
    indices: range
    done: int  # the samples that were there
    packer: Packer | None

    def append(self, block: Block) -> None:
        if self.packer:
            for item in block.items:
                self.packer.add(item)
        for name, lines in block.lines.items():
            if lines:
                with (self.saver.folder / name).open("ab") as file:
                    file.write(lines)


@contextmanager
def appending(
    folder: Path, manifest: Manifest, columns: Sequence[str], options: Mapping[str, Any], resume: bool
) -> Iterator[Appender]:
    """`options` say which files a sample has."""
    with ExitStack() as stack:
        begin = stack.enter_context(claimed(folder, manifest, resume))
        arrangement, packed = arrangement_of(manifest), None
        saver = Saver(
            folder, arrangement, columns, tables.name_parts(manifest["name"], options), Recorded(Part(folder))
        )
        indices = arrangement.indices(manifest["count"])
        for name in ("data", tables.LABELS.parent):
            (folder / name).mkdir(exist_ok=True)
        done = sound_samples(folder, columns, saver.name_parts)
        begin()
        if arrangement.format in PACKED:
            packed = packer(
                arrangement.format, folder / "data", rows_a_file=arrangement.rows_a_file, first_key=indices.start
            )
            done = stack.enter_context(packed).keep(done, len(indices))
        cut_back(folder, columns, done, bool(options.get("output_boxes")))
        yield Appender(saver, indices, done, packed)
