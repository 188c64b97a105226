"""Appending blocks of samples to one folder, and taking it up where a run stopped.

A row is written only after its files, boxes and checksums, so whatever lies past the last row is simply made again.
"""

import os
from collections import Counter
from collections.abc import Callable, Generator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from glyphmill.dataset import tables
from glyphmill.dataset.arrangement import file_endings
from glyphmill.dataset.manifest import Manifest
from glyphmill.dataset.part import Part
from glyphmill.dataset.row_sums import row_sums
from glyphmill.dataset.stores.common import Item
from glyphmill.dataset.stores.formats import PACKED
from glyphmill.dataset.write.folder import claimed
from glyphmill.dataset.write.resuming import cut_back, sound_samples
from glyphmill.easing import EASED
from glyphmill.errors import counted
from glyphmill.values import Row

_CREATE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | getattr(os, "O_BINARY", 0)
Progress = Callable[[int, int], None]  # images done, and in all


@dataclass
class Tally:
    images: int = 0
    redrawn: int = 0
    fonts: set[str] = field(default_factory=set)
    eased: Counter[str] = field(default_factory=Counter)  # by transform, the images for which it was weakened
    marked: Counter[str] = field(default_factory=Counter)  # the filled cells of `eased`, those from before included
    differing: Counter[str] = field(default_factory=Counter)  # by cause, the images unlike those drawn from before

    def add(self, other: "Tally") -> None:
        self.images += other.images
        self.redrawn += other.redrawn
        self.fonts |= other.fonts
        self.eased += other.eased
        self.marked += other.marked
        self.differing += other.differing


class Written(NamedTuple):
    folder: Path
    already_there: int
    new: Tally
    url: str | None = None  # of a dataset in an object store, whose `folder` is only its name

    def __repr__(self) -> str:
        return f"<Written: {counted(self.already_there + self.new.images, 'image')} in {self.url or self.folder}>"


class Block(NamedTuple):
    """What is left to append once a block's loose files are saved."""

    lines: dict[Path, bytes]
    items: list[Item]


class Saver:
    """The share of the work that workers do."""

    def __init__(self, part: Part, name: str, columns: list[str], options: Mapping[str, Any]) -> None:
        self._folder, self.arrangement, self._checksums = part.folder, part.arrangement, part.checksums
        self._name, self._columns, self.endings = name, columns, file_endings(options)

    def save(self, first: int, rows: list[Row], files: Mapping[str, list[bytes]], boxes: list[dict[str, Any]]) -> Block:
        """Rows and boxes get the names of their files. `boxes` is empty if none are stored."""
        indices, count = range(first, first + len(rows)), len(rows)
        name_of = partial(self.arrangement.file_name, self._name)
        names = {column: [name_of(index, ending) for index in indices] for column, ending in self.endings.items()}
        boxes = [{"image_name": name, **found} for name, found in zip(names["image_name"], boxes, strict=False)]
        values = tables.by_column(rows, self._columns) | names
        table = {name: tables.as_cells(column) for name, column in values.items()}
        records, box_lines = tables.records(table, count), list(map(tables.boxes_line, boxes))
        contents = [records, *files.values(), *([box_lines] if boxes else [])]
        lines = {
            tables.BOXES: b"".join(box_lines),
            tables.CHECKSUMS: self._checksums.lines(contents, row_sums(table, count, values).tolist()),
            tables.LABELS: b"".join(map(b"%d\t%b\n".__mod__, zip(indices, records, strict=True))),
        }
        if self.arrangement.format not in PACKED:
            for column, own in files.items():
                self._write(names[column], own)
            return Block(lines, [])
        items = [
            Item(dict(zip(table, cells, strict=True)), {c: files[c][at] for c in files}, boxes[at] if boxes else None)
            for at, cells in enumerate(tables.by_row(table.values(), count))
        ]
        return Block(lines, items)

    def _write(self, names: list[str], contents: list[bytes]) -> None:
        prefix = f"{self._folder / 'data'}{os.sep}"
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


# Given a saver and the indices still to be made: their blocks in order, each with its tally.
Blocks = Callable[[Saver, range], Generator[tuple[Block, Tally], None, None]]


def append_blocks(
    blocks: Blocks,
    folder: Path,
    manifest: Manifest,
    options: Mapping[str, Any],
    resume: bool,
    progress: Progress | None,
) -> Written:
    """`options` say which files a sample has."""
    with claimed(folder, manifest, resume) as begin, ExitStack() as stack:
        part, columns, new = Part(folder), manifest["columns"], Tally()
        saver = Saver(part, manifest["name"], columns, options)
        indices, (format, rows_a_file, *_) = part.indices, part.arrangement
        for name in ("data", tables.LABELS.parent):
            (folder / name).mkdir(exist_ok=True)
        done = sound_samples(folder, columns, saver.endings)
        begin()
        if format in PACKED:
            store = PACKED[format](folder / "data", "part", rows_a_file, indices.start, types=part.column_types)
            done = stack.enter_context(store).keep(done, len(indices))
        cut_back(folder, columns, done, bool(options.get("output_boxes")))
        if done and EASED in columns:
            rows = tables.read_cells(folder / tables.LABELS)
            new.marked.update(filter(None, map(itemgetter(next(rows).index(EASED)), rows)))
        for block, tally in stack.enter_context(closing(blocks(saver, indices[done:]))):
            for item in block.items:
                store.add(item)
            for name, lines in block.lines.items():
                if lines:
                    with (folder / name).open("ab") as file:
                        file.write(lines)
            new.add(tally)
            if progress:
                progress(done + new.images, len(indices))
    return Written(folder, done, new)
