"""A fixed sample of the crops in a folder or a dataset, upright and in 8-bit RGB."""

import io
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from PIL import Image

from glyphmill.dataset.reading import open_dataset
from glyphmill.dataset.tables import LABELS
from glyphmill.errors import GlyphmillError, warn
from glyphmill.fitting.measures import is_blank
from glyphmill.fitting.transcriptions import Labels
from glyphmill.pixels.images import SUFFIXES, USUAL_KINDS, Unusable, by_reason, decoded, in_rgb, opened
from glyphmill.stages import Pixels
from glyphmill.system.assets import files_under

SHEET_MARK = "glyphmill fit"
FEWEST_CROPS, MOST_CROPS = 5, 600
TALLEST = 192  # Taller crops are shrunk as they are read.
_MOST_TRIED, _MOST_ROWS = 10_000, 100_000
_MOST_PIXELS, _ENOUGH_LARGE_CROPS = 200_000_000, 40
_LEAST_SIDE, _LONGEST_ASPECT = 6, 100

_File = tuple[str, Callable[[], IO[bytes]]]


class Crop(NamedTuple):
    pixels: Pixels
    height: int  # before it was shrunk
    text: str | None = None

    def at_height(self, height: int) -> Pixels:
        return _resized(Image.fromarray(self.pixels), height)


def read_crops(folder: Path, labels: Labels | None = None) -> tuple[list[Crop], int]:
    """The sample, and how many files it is taken from. Only the files of the sample are opened."""
    files = _files_in(folder)
    crops: list[Crop] = []
    left_out, pixels = defaultdict(list), 0
    texts = labels.of([name for name, _ in files]) if labels else {}
    order = np.random.RandomState(0).permutation(len(files)).tolist()
    # Few transcriptions among many crops would else be missed.
    first = [position for position in order if position in texts][: MOST_CROPS // 2]
    for position in islice(dict.fromkeys(first + order), _MOST_TRIED):
        name, source = files[position]
        try:
            crop = _decode(name, source)._replace(text=texts.get(position))
        except Unusable as reason:
            left_out[str(reason)].append(name)
            continue
        crops.append(crop)
        pixels += crop.height**2 * crop.pixels.shape[1] // len(crop.pixels)
        if len(crops) == MOST_CROPS or (pixels > _MOST_PIXELS and len(crops) >= _ENOUGH_LARGE_CROPS):
            break
    reasons = by_reason(left_out)
    if len(crops) < FEWEST_CROPS:
        message = f"A fit needs {FEWEST_CROPS} crops with writing on them, and {folder} has {len(crops)}."
        raise GlyphmillError(f"{message} Left out: {reasons}." if reasons else message)
    if reasons:
        warn(f"Of the files that were opened, these are left out: {reasons}.")
    return crops, len(files)


def some_crops(folder: Path, most: int, most_pixels: int, tallest: int) -> dict[str, Crop]:
    """To look at, by name. Unlike a fit, that needs only one."""
    files, crops, left_out, pixels = _files_in(folder), dict[str, Crop](), defaultdict(list), 0
    for position in np.random.RandomState(0).permutation(len(files))[:_MOST_TRIED]:
        name, source = files[position]
        try:
            crops[name] = _decode(name, source, tallest)
        except Unusable as reason:
            left_out[str(reason)].append(name)
            continue
        if len(crops) == most or (pixels := pixels + crops[name].pixels[..., 0].size) > most_pixels:
            break
    if not crops:
        raise GlyphmillError(f"{folder} holds no image with writing on it. Left out: {by_reason(left_out)}.")
    return crops


def _files_in(folder: Path) -> list[_File]:
    is_dataset = (folder / LABELS).is_file() or any(folder.glob(f"*/{LABELS.as_posix()}"))
    if not (files := _in_dataset(folder) if is_dataset else _loose(folder)):
        raise GlyphmillError(f"{folder} holds no image ({USUAL_KINDS}).")
    return files


def _in_dataset(folder: Path) -> list[_File]:
    dataset = open_dataset(folder)

    def stored(name: str) -> io.BytesIO:
        return io.BytesIO(dataset.file({"image_name": name}))

    return [(row["image_name"], partial(stored, row["image_name"])) for row in islice(dataset.rows(), _MOST_ROWS)]


def _loose(folder: Path) -> list[_File]:
    """Without the masks that lie beside their images."""
    paths = files_under(folder, SUFFIXES)
    stems = {path.stem for path in paths}

    def is_mask(stem: str) -> bool:
        return stem.endswith(("_mask", "_clusters")) and stem.rpartition("_")[0] in stems

    return [(path.relative_to(folder).as_posix(), partial(_open, path)) for path in paths if not is_mask(path.stem)]


def _open(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        raise Unusable(f"unreadable: {error.strerror}") from None


def _decode(name: str, source: Callable[[], IO[bytes]], tallest: int = TALLEST) -> Crop:
    with source() as stream, opened(stream, name) as stored:
        if stored.info.get("Software") == SHEET_MARK:
            raise Unusable("made by an earlier fit")
        image, (width, height) = decoded(stored, (1, 3 * tallest))
        if min(width, height) < _LEAST_SIDE or max(width, height) > _LONGEST_ASPECT * min(width, height):
            raise Unusable("too small or thin")
        flat = in_rgb(image)
        if image.has_transparency_data and np.asarray(flat).min() > 200:
            flat = in_rgb(image, "black")  # It is light ink alone.
        pixels = _resized(flat, min(height, tallest))
    if is_blank(pixels):
        raise Unusable("blank")
    return Crop(pixels, height)


def _resized(image: Image.Image, height: int) -> Pixels:
    width = max(round(image.width * height / image.height), _LEAST_SIDE)
    return np.asarray(image.resize((width, height), Image.Resampling.BILINEAR, reducing_gap=3))
