"""A source of samples, made ready to be written: workers draw blocks and save their files, and rows follow in order."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from glyphmill.dataset import tables
from glyphmill.dataset.arrangement import Arrangement, choose_arrangement
from glyphmill.dataset.encoding import ENCODERS
from glyphmill.dataset.manifest import Manifest, with_arrangement
from glyphmill.dataset.stores.formats import check_installed
from glyphmill.dataset.write.appending import Block, Saver, appending
from glyphmill.distributions import bounds
from glyphmill.drawing.sample import Sample
from glyphmill.system.workers import in_order
from glyphmill.values import Row

# A block is large enough to share out the cost of sampling, and small enough that Ctrl-C is quick.
_BLOCK_PIXELS, _BLOCK_ROWS = 2**22, 512

Progress = Callable[[int, int], None]  # images done, and in all
# Given a block, its samples and their encoded images: for each that differs from an earlier one, the cause.
Compare = Callable[[Any, Sequence[Sample], Sequence[bytes]], Iterable[str]]


class Source(Protocol):
    """Samples of a recipe, or of the rows of a stored dataset."""

    count: int

    def manifest(self) -> Manifest: ...

    def trials(self) -> list[Sample]:
        """Drawn before anything is written. Between them they have every column."""

    def blocks(self, start: int, size: int, stop: int | None = None) -> Iterator[tuple[int, Any]]:
        """The first index of each block from `start` on, and what `samples` needs to draw the block."""

    def samples(self, block: Any, /) -> Iterator[list[Sample]]: ...


@dataclass
class Tally:
    images: int = 0
    redrawn: int = 0
    fonts: set[str] = field(default_factory=set)
    eased: Counter[str] = field(default_factory=Counter)  # by transform, the images for which it was weakened
    differing: Counter[str] = field(default_factory=Counter)  # by cause, the images unlike those drawn from before

    def add(self, other: "Tally") -> None:
        self.images += other.images
        self.redrawn += other.redrawn
        self.fonts |= other.fonts
        self.eased += other.eased
        self.differing += other.differing


class Written(NamedTuple):
    folder: Path
    already_there: int
    new: Tally
    url: str | None = None  # of a dataset in an object store, whose `folder` is only its name


class Job:
    def __init__(self, source: Source, name: str, options: Mapping[str, Any], compare: Compare | None = None) -> None:
        check_installed(format := options.get("format", "folder"))
        trials = source.trials()
        ENCODERS["image_name"](trials[:1], options["extension"])
        files = tables.name_parts(name, options)
        self.source, self.options, self.block_size = source, options, block_size(trials, options)
        self._compare = compare
        self.columns = tables.ordered([*files, *(column for trial in trials for column in trial.row)])
        self.arrangement = choose_arrangement(format, source.count * len(files), self.block_size)
        measured = sorted({column for trial in trials for column in trial.measured})
        self._manifest = {"name": name} | source.manifest() | {"columns": self.columns, "measured_columns": measured}

    def manifest(self, arrangement: Arrangement) -> Manifest:
        return with_arrangement(self._manifest, arrangement)

    def write(
        self, folder: Path, arrangement: Arrangement, resume: bool, workers: int, progress: Progress | None
    ) -> Written:
        new = Tally()
        with appending(folder, self.manifest(arrangement), self.columns, self.options, resume) as appender:
            left = appender.indices[appender.done :]
            blocks = self.source.blocks(left.start, self.block_size, left.stop)
            draw = _Drawer(self.source, appender.saver, self.options, self._compare)
            with closing(in_order(draw, blocks, min(workers, -(-len(left) // self.block_size)))) as results:
                for block, tally in results:
                    appender.append(block)
                    new.add(tally)
                    if progress:
                        progress(appender.done + new.images, len(appender.indices))
        return Written(folder, appender.done, new)


@dataclass(frozen=True)
class _Drawer:
    source: Source
    saver: Saver
    options: Mapping[str, Any]
    compare: Compare | None

    def __call__(self, block: tuple[int, Any]) -> tuple[Block, Tally]:
        rows, boxes, tally, compared = list[Row](), list[dict[str, Any]](), Tally(), list[Sample]()
        files: dict[str, list[bytes]] = {column: [] for column in self.saver.name_parts}
        for samples in self.source.samples(block[1]):
            for column, encoded in files.items():
                encoded += ENCODERS[column](samples, self.options["extension"])
            rows += [sample.row for sample in samples]
            if self.options.get("output_boxes"):
                boxes += [sample.boxes for sample in samples]
            tally.redrawn += sum(sample.redrawn for sample in samples)
            tally.eased.update(name for sample in samples if sample.eased for name in set(sample.eased))
            compared += samples if self.compare else ()
        if self.compare:
            tally.differing.update(self.compare(block[1], compared, files["image_name"]))
        tally.images, tally.fonts = len(rows), {row["font_file"] for row in rows}
        return self.saver.save(block[0], rows, files, boxes), tally


def block_size(trials: Sequence[Sample], options: Mapping[str, Any]) -> int:
    """In rows, by the largest image that the trials lead one to expect."""
    _, tallest = bounds(options["size"])
    pixels = max(width * max(height, tallest**2 / height) for height, width in (t.mask_pixels.shape for t in trials))
    return int(min(max(1, _BLOCK_PIXELS // pixels), _BLOCK_ROWS))
