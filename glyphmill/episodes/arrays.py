"""A whole recipe or stored dataset in memory: one array of images, and one for each label column."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from glyphmill.dataset.column_types import ColumnType
from glyphmill.dataset.columns import Names, as_array, known_names
from glyphmill.dataset.decoding import decoded
from glyphmill.dataset.reading import StoredDataset, open_dataset
from glyphmill.dataset.schema import declared_type, recorded_types
from glyphmill.drawing.sample import Sample
from glyphmill.errors import GlyphmillError, some, whole
from glyphmill.pixels.colours import GREY_MODES
from glyphmill.stages import Pixels
from glyphmill.synthesizer import Synthesizer
from glyphmill.system.workers import in_order

MAX_BYTES = 4 * 2**30
_ALWAYS = ("text", "text_set", "alphabet", "split", "image_split", "look_alikes")

Dataset = str | PathLike[str]


@dataclass(frozen=True, eq=False)
class Arrays:
    """Images and their label columns in memory, as `load_arrays` returns them.

    `arrays["rotation"]` is a column. A colour or a list of numbers has a second axis. An empty cell is "" among texts,
    and NaN elsewhere. You can also make an Arrays of your own, or a new one with a column added.

    Attributes:
        images: This uint8 array is shaped (count, height, width, channels), with one channel or three.
        columns: This dict has an array for each column, with one value for each image.

    Example:
        >>> arrays = glyphmill.load_arrays("out/codes", size=28)
        >>> glyphmill.Arrays(arrays.images, arrays.columns | {"ink": arrays.images.mean((1, 2, 3))})
        <Arrays of images (4, 28, 28, 3), with text, text_set, ink>
    """

    images: Pixels
    columns: dict[str, NDArray[Any]]

    def __post_init__(self) -> None:
        if not isinstance(self.images, np.ndarray) or self.images.dtype != np.uint8 or self.images.ndim != 4:
            raise GlyphmillError("The images must be one uint8 array, shaped (count, height, width, channels).")
        object.__setattr__(self, "columns", {name: np.asarray(cells) for name, cells in self.columns.items()})
        if uneven := [name for name, column in self.columns.items() if column.shape[:1] != (len(self),)]:
            raise GlyphmillError(f"Column {uneven[0]} does not have one value for each of {len(self):,} images.")

    def __repr__(self) -> str:
        return f"<Arrays of images {self.images.shape}, with {some(list(self.columns), 4) or 'no columns'}>"

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, column: str) -> NDArray[Any]:
        try:
            return self.columns[known_names([column], self.columns)[0]]
        except GlyphmillError as error:
            raise GlyphmillError(f"{error} To load others, name them: load_arrays(source, columns).") from None

    def select(self, rows: Any) -> "Arrays":
        """Take some of the images, with their labels.

        Args:
            rows: This is a mask, a list of indices, or a slice.

        Returns:
            Another Arrays.

        Example:
            >>> len(arrays.select(arrays["text"] == "007"))
            2
        """
        return Arrays(self.images[rows], {name: column[rows] for name, column in self.columns.items()})


class _Form(NamedTuple):
    mode: str | None
    size: tuple[int, int] | None

    def of_image(self, image: Image.Image) -> Pixels:
        image = image.convert(self.mode or ("L" if image.mode in GREY_MODES else "RGB"))
        if self.size:
            image = image.resize(self.size[::-1], Image.Resampling.LANCZOS)
        return np.atleast_3d(np.asarray(image))

    def of_sample(self, sample: Sample) -> Pixels:
        return self.of_image(sample.image) if self.mode or self.size else pixels_of(sample)


def pixels_of(sample: Sample) -> Pixels:
    """What its file would hold, shaped (height, width, channels), with one channel or three."""
    if sample.row["image_mode"] in ("RGB", "L") and "image" not in vars(sample):
        return np.atleast_3d(sample.pixels)
    return _Form(None, None).of_image(sample.image)


def load_arrays(
    source: Synthesizer | Iterable[Sample] | Dataset,
    columns: Names = (),
    *,
    mode: str | None = None,
    size: int | tuple[int, int] | None = None,
    max_bytes: int = MAX_BYTES,
    nb_processes: int = 1,
) -> Arrays:
    """Put all the images of a recipe or a dataset into one NumPy array, with an array for each label column.

    Args:
        source: This is a Synthesizer, a list of samples, or the folder of a stored dataset.
        columns: These are the columns to load. `text`, `text_set`, `alphabet`, `split`, `image_split` and
            `look_alikes` are always loaded where they exist.
        mode: With "L" every image is made grey, and with "RGB" it gets three channels.
        size: Every image is resized to a square with this side, or to `(height, width)`. Without it, all images
            must have the same size.
        max_bytes: Images that would take more memory than this are refused. The default is 4 GiB.
        nb_processes: This many processes draw the images of a Synthesizer.

    Returns:
        An Arrays.

    Example:
        >>> samples = glyphmill.Synthesizer(count=10, stroke_fill="red", ensure_square_layout=True)
        >>> arrays = glyphmill.load_arrays(samples, ["stroke_fill"])
        >>> arrays.images.shape, arrays["stroke_fill"].shape
        ((10, 32, 32, 3), (10, 3))
    """
    if mode not in (None, "L", "RGB"):
        raise GlyphmillError(f'mode is "L" or "RGB", not {mode!r}.')
    form = _Form(mode, None if size is None else _height_and_width(size))
    if isinstance(source, Synthesizer):
        names, workers = _names(columns, source.columns), whole("nb_processes", nb_processes, 1)
        with closing(in_order(partial(_drawn, source, names, form), source.blocks(), workers)) as blocks:
            types = {name: [source.column_types[name]] for name in names}
            return _gathered((one for block in blocks for one in block), len(source), types, max_bytes)
    if not isinstance(source, str | PathLike):
        samples = _samples(source)
        names = _names(columns, list(dict.fromkeys(name for sample in samples for name in sample.row)))
        declared = {name: [declared_type(name)] for name in names}
        return _gathered(_of_samples(samples, names, form), len(samples), declared, max_bytes)
    stored = open_dataset(source)
    names = _names(columns, stored.columns)
    recorded = {name: recorded_types(name, stored.parts) for name in names}
    return _gathered(_read(stored, names, form), len(stored), recorded, max_bytes)


def _height_and_width(size: Any) -> tuple[int, int]:
    sides = np.ravel(size)
    if len(sides) not in (1, 2) or sides.dtype.kind not in "iu" or not 1 <= sides.min() <= sides.max() <= 8192:
        raise GlyphmillError(f"size is a number of pixels from 1 to 8,192, or (height, width), not {size!r}.")
    return int(sides[0]), int(sides[-1])


def _names(asked: Names, known: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*(name for name in _ALWAYS if name in known), *known_names(asked, known)]))


def _samples(given: Any) -> list[Sample]:
    samples = list(given) if isinstance(given, Iterable) else [given]
    if odd := [type(own).__name__ for own in samples if not isinstance(own, Sample)]:
        raise GlyphmillError(
            f"load_arrays takes a Synthesizer, a list of samples or one folder. A {odd[0]} is no sample."
        )
    if not samples:
        raise GlyphmillError("The list of samples is empty.")
    return samples


def _drawn(samples: Synthesizer, names: list[str], form: _Form, block: range) -> list[tuple[Pixels, list[Any]]]:
    return list(_of_samples(samples.drawn(block), names, form))


def _of_samples(samples: Iterable[Sample], names: list[str], form: _Form) -> Iterator[tuple[Pixels, list[Any]]]:
    return ((form.of_sample(sample), list(map(sample.row.get, names))) for sample in samples)


def _read(stored: StoredDataset, names: list[str], form: _Form) -> Iterator[tuple[Pixels, list[Any]]]:
    for row, files, _ in stored.items(["image_name"], boxes=False):
        yield form.of_image(decoded(files["image_name"], row["image_name"])), list(map(row.get, names))


def _gathered(
    items: Iterable[tuple[Pixels, list[Any]]],
    count: int,
    declared: Mapping[str, Sequence[ColumnType | None]],
    max_bytes: int,
) -> Arrays:
    images, rows = None, list[list[Any]]()
    for pixels, cells in items:
        if images is None:
            if (needed := count * pixels.size) > max_bytes:
                raise GlyphmillError(
                    f"{count:,} images take {needed:,} bytes, and the limit is {max_bytes:,}. "
                    "Raise max_bytes of load_arrays, or draw on demand with FreshEpisodes or glyphmill.torch."
                )
            images = np.empty((count, *pixels.shape), np.uint8)
        if pixels.shape != images.shape[1:]:
            raise GlyphmillError(
                f"Image {len(rows)} is shaped {pixels.shape}, and the first {images.shape[1:]}. "
                "Draw them with ensure_square_layout, or give load_arrays a size and mode."
            )
        images[len(rows)] = pixels
        rows.append(cells)
    if images is None:
        raise GlyphmillError("The dataset has no images.")
    columns = {name: as_array([row[at] for row in rows], *declared[name]) for at, name in enumerate(declared)}
    return Arrays(images[: len(rows)], columns)
