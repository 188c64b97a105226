"""Writing a dataset: workers draw blocks of rows and save their files, and the labels follow in order."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from glyphmill.cores import usable_cores
from glyphmill.dataset import labels
from glyphmill.dataset.encoding import ENCODERS
from glyphmill.dataset.folder import claimed, rows_done
from glyphmill.dataset.manifest import Manifest, write_manifest
from glyphmill.dataset.workers import in_order
from glyphmill.sample import Sample
from glyphmill.values import Row

# A block is large enough to share out the cost of sampling, and small enough that Ctrl-C is quick.
_BLOCK_PIXELS, _BLOCK_ROWS = 2**22, 512
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | getattr(os, "O_BINARY", 0)

Progress = Callable[[int, int], None]  # images done, and in all


class Source(Protocol):
    """Samples of a recipe, or of the rows of a stored dataset."""

    count: int

    def manifest(self) -> Manifest: ...

    def trials(self) -> list[Sample]:
        """Drawn before anything is written. Between them they have every column."""

    def blocks(self, start: int, size: int) -> Iterator[tuple[int, Any]]:
        """The first index of each block from `start` on, and what `samples` needs to draw the block."""

    def samples(self, block: Any, /) -> Iterator[list[Sample]]: ...


@dataclass
class Tally:
    images: int = 0
    redrawn: int = 0
    fonts: set[str] = field(default_factory=set)
    eased: Counter[str] = field(default_factory=Counter)  # by transform, the images for which it was weakened


class Written(NamedTuple):
    folder: Path
    already_there: int
    new: Tally


@dataclass(frozen=True)
class _BlockWriter:
    source: Source
    folder: Path
    options: Mapping[str, Any]
    columns: Sequence[str]

    def names(self, index: int) -> Row:
        return labels.file_names(self.folder.name, index, self.options)

    def __call__(self, block: tuple[int, Any]) -> tuple[bytes, bytes, Tally]:
        """Save a block's files, and return its lines of the labels and of the boxes."""
        first, extension, redrawn = block[0], self.options["extension"], 0
        rows, boxes, files, eased = list[Row](), list[str](), list[tuple[str, bytes]](), Counter[str]()
        for samples in self.source.samples(block[1]):
            for column, (before, after) in labels.name_parts(self.folder.name, self.options).items():
                names = [
                    f"{before}{index}{after}" for index in range(first + len(rows), first + len(rows) + len(samples))
                ]
                files += zip(names, ENCODERS[column](samples, extension), strict=True)
                for sample, name in zip(samples, names, strict=True):
                    sample.row[column] = name
            rows += [sample.row for sample in samples]
            if self.options.get("output_boxes"):
                boxes += [json.dumps({"image_name": s.row["image_name"], **s.boxes}) + "\n" for s in samples]
            redrawn += sum(sample.redrawn for sample in samples)
            eased.update(name for sample in samples if sample.eased for name in set(sample.eased))
        self._save(files)
        tally = Tally(len(rows), redrawn, {row["font_file"] for row in rows}, eased)
        return labels.lines(rows, first, self.columns), "".join(boxes).encode(), tally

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
    trials = source.trials()
    ENCODERS["image_name"](trials[:1], options["extension"])
    columns = labels.ordered([*labels.file_names("", 0, options), *(name for t in trials for name in t.row)])
    writer = _BlockWriter(source, folder, options, columns)
    size = block_size(trials, options)
    measured = sorted({name for trial in trials for name in trial.measured})
    manifest = {"name": folder.name} | source.manifest() | {"measured_columns": measured}
    new = Tally()
    with claimed(folder, manifest, options.get("resume", False)):
        before = rows_done(folder, labels.header_line(columns), writer.names, options.get("output_boxes", False))
        write_manifest(folder, manifest)
        workers = min(options.get("nb_processes") or usable_cores(), -((before - source.count) // size))
        with closing(in_order(writer, source.blocks(before, size), workers)) as results:
            for lines, boxes, tally in results:
                _append(folder / labels.BOXES, boxes)
                _append(folder / labels.LABELS, lines)
                new.images += tally.images
                new.redrawn += tally.redrawn
                new.fonts |= tally.fonts
                new.eased += tally.eased
                if progress:
                    progress(before + new.images, source.count)
    return Written(folder, before, new)


def block_size(trials: Sequence[Sample], options: Mapping[str, Any]) -> int:
    """In rows, by the largest image that the trials lead one to expect."""
    tallest = np.max(options["size"])
    pixels = max(width * max(height, tallest**2 / height) for height, width in (t.mask_pixels.shape for t in trials))
    return int(min(max(1, _BLOCK_PIXELS // pixels), _BLOCK_ROWS))


def _append(path: Path, lines: bytes) -> None:
    if lines:
        with path.open("ab") as file:
            file.write(lines)
