"""Photos for backgrounds and textures: finding, decoding once, and cropping."""

import math
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from glyphmill.errors import GlyphmillError, warn
from glyphmill.pixels.images import SUFFIXES, USUAL_KINDS, Unusable, by_reason, decoded, in_rgb, opened
from glyphmill.randomness import Noise
from glyphmill.stages import Pixels, Record
from glyphmill.system.assets import BUNDLED_PREFIX, PACKAGE, Asset, files_under, name_with_hash, named_assets

BUNDLED = PACKAGE / "backgrounds" / "images"
# Other bundled photos, by what a flag calls their folder.
NAMED_FOLDERS = {f"{BUNDLED_PREFIX}surfaces": PACKAGE / "backgrounds" / "surfaces"}
# A folder with more pixels than this is shrunk to fit, so that no photo is decoded twice.
FOLDER_PIXELS = 32_000_000
LEAST_PIXELS_A_PHOTO = 256 * 256
CACHE_BYTES = 3 * FOLDER_PIXELS * 3 // 2
_BLURRED_EDGE = 1  # pixels
Fractions = tuple[float, float, float, float]  # of a picture: left, top, right, bottom


class Photo(NamedTuple):
    file: Asset
    size: tuple[int, int]  # width and height, upright
    working_size: tuple[int, int]


class Photos:
    """The photos of one dataset, by the names that its rows hold."""

    def __init__(self, known: Iterable[Photo] = ()) -> None:
        self.by_name = {photo.file.name: photo for photo in known}
        self._folders: dict[str | None, list[str]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_decoded"}

    @cached_property
    def _decoded(self) -> Callable[[Photo], Pixels]:
        from cachetools import FIFOCache, cached

        return cached(FIFOCache(CACHE_BYTES, lambda pixels: pixels.nbytes), lock=threading.Lock())(_decode)

    def names_in(self, folder: str | None) -> list[str]:
        """The photos of a folder; of the bundled one for None."""
        if folder not in self._folders:
            self._folders[folder] = [self._add(photo) for photo in _photos_in(folder)]
        return self._folders[folder]

    def whole(self, place: str | None) -> list[str]:
        """One file, or those of a folder, to be shown in full: they are not shrunk to fit the folder's budget."""
        photos = [_photo_at(Path(place))] if place and Path(place).is_file() else _photos_in(place)
        names = list(map(self._add, photos))
        for name in names:
            self.by_name[name] = self.by_name[name]._replace(working_size=_halved(*self.by_name[name].size))
        return names

    def pixels(self, name: str) -> Pixels:
        """At its working size. They are shared, and must stay as they are."""
        if name not in self.by_name:
            raise GlyphmillError(f"The photo {name} is not one of this dataset's.")
        return self._decoded(self.by_name[name])

    def part(self, name: str, box: Fractions, width: int, height: int, wiped: Iterable[Fractions] = ()) -> Pixels:
        """At this size. The `wiped` parts of that take the colour of their paper."""
        pixels = within(self.pixels(name), box)
        way = cv2.INTER_AREA if pixels.shape[1] > width else cv2.INTER_LINEAR
        pixels = cv2.resize(pixels, (width, height), interpolation=way)
        for own in wiped:
            within(pixels, own, _BLURRED_EDGE)[:] = paper_of(pixels, own)
        return pixels

    def crop(self, layer: str, name: str, shape: tuple[int, ...], noise: Noise, record: Record) -> Pixels:
        """A random window of this shape, from a photo that is enlarged only if it is too small."""
        pixels = self.pixels(name)
        height, width = shape
        full_height, full_width = pixels.shape[:2]
        if (zoom := max(height / full_height, width / full_width)) > 1:
            full_height, full_width = max(height, round(full_height * zoom)), max(width, round(full_width * zoom))
        across, down = noise.fractions(2)
        x, y = int(across * (full_width - width + 1)), int(down * (full_height - height + 1))
        measures = (*self.by_name[name].size, full_width, full_height, x, y, x + width, y + height)
        record.update(zip(_crop_columns(layer), measures, strict=True))
        if zoom <= 1:
            return pixels[y : y + height, x : x + width]
        window = np.array([[zoom, 0, (zoom - 1) / 2 - x], [0, zoom, (zoom - 1) / 2 - y]])
        return np.asarray(cv2.warpAffine(pixels, window, (width, height), borderMode=cv2.BORDER_REPLICATE))

    def _add(self, photo: Photo) -> str:
        file = photo.file
        if self.by_name.get(file.name, photo).file.sha256 != file.sha256:
            file = file._replace(name=name_with_hash(file.path, file.sha256))
        self.by_name.setdefault(file.name, photo._replace(file=file))
        return file.name


def within(pixels: Pixels, box: Fractions, more: int = 0) -> Pixels:
    """A view of at least one pixel, with so many `more` on each side."""
    high, wide = pixels.shape[:2]
    left, top = min(round(box[0] * wide), wide - 1), min(round(box[1] * high), high - 1)
    right, bottom = max(round(box[2] * wide), left + 1), max(round(box[3] * high), top + 1)
    return pixels[max(top - more, 0) : bottom + more, max(left - more, 0) : right + more]


def paper_of(pixels: Pixels, box: Fractions) -> Pixels:
    """The median colour along the edge of a box, since heavy print may fill most of its inside."""
    part = within(pixels, box, _BLURRED_EDGE)
    edge = np.concatenate([part[0], part[-1], part[:, 0], part[:, -1]])
    return np.asarray(np.median(edge, axis=0), np.uint8)


@cache
def _crop_columns(layer: str) -> list[str]:
    sizes = ["original_width", "original_height", "resized_width", "resized_height"]
    return [f"{layer}_image_{c}" for c in [*sizes, "crop_x", "crop_y", "crop_x_plus_width", "crop_y_plus_height"]]


def _photos_in(folder: str | None) -> list[Photo]:
    from glyphmill.system.file_cache import examine_once

    if folder is None or folder in NAMED_FOLDERS or (Path(folder) == Path("images") and not Path(folder).exists()):
        paths = files_under(NAMED_FOLDERS.get(folder or "", BUNDLED), SUFFIXES)
        examined = list(map(_examine_bundled, paths))
    else:
        paths = files_under(Path(folder), SUFFIXES)
        examined = examine_once(paths, "photo-2", lambda unseen: map(_examine, unseen))
    sizes, left_out = {}, defaultdict(list)
    for file, (_, facts) in zip(named_assets(paths, [digest for digest, _ in examined]), examined, strict=True):
        if "size" in facts:
            sizes[file] = facts["size"]
        else:
            left_out[facts["problem"]].append(file.name)
    if not sizes:
        reasons = f" Left out: {by_reason(left_out)}." if left_out else ""
        raise GlyphmillError(f"{folder} holds no readable photo ({USUAL_KINDS}).{reasons}")
    if left_out:
        warn(f"Of {len(paths):,} photos in {folder}, these are left out: {by_reason(left_out)}.")
    halved = {file: _halved(*size) for file, size in sizes.items()}
    most = _pixels_for_each(list(map(math.prod, halved.values())))
    photos = []
    for file, (width, height) in halved.items():
        shrink = min(1, math.sqrt(most / (width * height)))
        photos.append(Photo(file, tuple(sizes[file]), (math.ceil(width * shrink), math.ceil(height * shrink))))
    return photos


def _photo_at(path: Path) -> Photo:
    from glyphmill.system.file_cache import digests_of

    if "size" not in (facts := _examine(path)):
        raise GlyphmillError(f"{path} is {facts['problem']}. Save it as one of {USUAL_KINDS}.")
    return Photo(named_assets([path], digests_of([path]))[0], facts["size"], facts["size"])


def _halved(width: int, height: int) -> tuple[int, int]:
    """A photo that alone passes the budget is shrunk by halves, which a JPEG's decoder does in little memory."""
    if width * height > FOLDER_PIXELS:
        while width * height > FOLDER_PIXELS / 2:
            width, height = max(width // 2, 1), max(height // 2, 1)
    return width, height


def _pixels_for_each(areas: list[int]) -> float:
    """The largest cap on a photo's pixels under which all of them fit the folder's budget."""
    left = FOLDER_PIXELS
    for position, area in enumerate(sorted(areas)):
        if area > (share := left / (len(areas) - position)):
            return max(share, LEAST_PIXELS_A_PHOTO)
        left -= area
    return math.inf


@cache
def _examine_bundled(path: Path) -> tuple[str, dict[str, Any]]:
    """Once for each process, since these files never change."""
    from glyphmill.system.file_cache import sha256_of

    return sha256_of(path), _examine(path)


def _examine(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as stream, opened(stream, path.name) as image:
            _, size = decoded(image, (1, 1))  # Finds a truncated JPEG at a fraction of the cost.
    except Unusable as problem:
        return {"problem": str(problem), "passing": True}  # Another Pillow, or a plug-in of its, may read it.
    return {"size": size}


def _decode(photo: Photo) -> Pixels:
    """Upright 8-bit RGB, with any transparency laid over white."""
    from PIL import Image

    try:
        with photo.file.path.open("rb") as stream, opened(stream, photo.file.path.name) as stored:
            image = in_rgb(decoded(stored, photo.working_size)[0])
            if image.size != photo.working_size:
                image = image.resize(photo.working_size, Image.Resampling.BOX)
            return np.asarray(image)
    except Unusable as problem:
        raise GlyphmillError(f"The photo {photo.file.path} is {problem}.") from None
