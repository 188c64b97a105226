"""Writing a dataset: workers draw blocks of rows and save their files, and the labels follow in order."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from glyphmill.data_generator import Generator
from glyphmill.dataset import labels
from glyphmill.dataset.encoding import encode_image, encode_mask
from glyphmill.dataset.folder import claimed, rows_done
from glyphmill.dataset.manifest import Manifest, write_manifest
from glyphmill.dataset.workers import in_order, usable_cores
from glyphmill.stages import Record
from glyphmill.values import Row, filled

# A block is large enough to share out the cost of sampling, and small enough that Ctrl-C is quick.
_BLOCK_PIXELS, _BLOCK_ROWS = 2**19, 512
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | getattr(os, "O_BINARY", 0)

Progress = Callable[[int, int], None]  # images done, and in all


class Source(Protocol):
    """Rows to draw: sampled from a recipe, or read from a stored dataset."""

    count: int
    generator: Generator

    def manifest(self) -> Manifest: ...

    def trial_rows(self) -> list[Row]:
        """Drawn before anything is written. Between them they have every column."""

    def blocks(self, start: int, size: int) -> Iterator[tuple[int, Any]]:
        """The first index of each block from `start` on, and what `rows` needs to give the block."""

    def rows(self, block: Any) -> list[Row]: ...


class Written(NamedTuple):
    folder: Path
    images: int
    already_there: int
    eased: Counter[str]  # by transform, the images for which it was weakened


@dataclass(frozen=True)
class _BlockWriter:
    source: Source
    folder: Path
    extension: str
    with_mask: bool
    columns: Sequence[str]

    def names(self, index: int) -> Row:
        return labels.file_names(self.folder.name, index, self.extension, self.with_mask)

    def __call__(self, block: tuple[int, Any]) -> tuple[bytes, int, Counter[str]]:
        first, rows, eased = block[0], list[Row](), Counter[str]()
        files: list[tuple[str, bytes]] = []
        for samples in self.source.generator.generate_all(self.source.rows(block[1])):
            for sample in samples:
                sample.row.update(self.names(first + len(rows)))
                rows.append(sample.row)
            files += [(sample.row["image_name"], encode_image(sample, self.extension)) for sample in samples]
            if self.with_mask:
                files += [(sample.row["mask_name"], encode_mask(sample, self.extension)) for sample in samples]
            eased.update(name for sample in samples if sample.eased for name in set(sample.eased))
        self._save(files)
        return labels.lines(rows, first, self.columns), len(rows), eased

    def _save(self, files: Iterable[tuple[str, bytes]]) -> None:
        prefix = f"{self.folder / 'data'}{os.sep}"
        for name, data in files:
            file = os.open(prefix + name, _CREATE, 0o666)
            try:
                while data:
                    data = data[os.write(file, data) :]
            finally:
                os.close(file)


def write_dataset(source: Source, folder: Path, options: Mapping[str, Any], progress: Progress | None) -> Written:
    extension, with_mask = options["extension"], options.get("output_mask", False)
    measured, columns, pixels = Record(), set(labels.file_names("", 0, extension, with_mask)), 1
    for row in source.trial_rows():
        sample = source.generator.generate(filled(row), measured)
        encode_image(sample, extension)
        columns.update(row, measured)
        pixels = max(pixels, sample.mask_pixels.size)
    writer = _BlockWriter(source, folder, extension, with_mask, labels.ordered(columns))
    size = min(max(1, _BLOCK_PIXELS // pixels), _BLOCK_ROWS)
    eased: Counter[str] = Counter()
    manifest = source.manifest() | {"measured_columns": sorted(measured)}
    with claimed(folder, manifest, options.get("resume", False)):
        done = before = rows_done(folder, labels.header_line(writer.columns), writer.names)
        write_manifest(folder, manifest)
        workers = min(options.get("nb_processes") or usable_cores(), -((done - source.count) // size))
        results = in_order(writer, source.blocks(done, size), workers)
        with closing(results), (folder / labels.LABELS).open("ab") as file:
            for lines, count, block_eased in results:
                file.write(lines)
                file.flush()
                done, eased = done + count, eased + block_eased
                if progress:
                    progress(done, source.count)
    return Written(folder, done, before, eased)
