"""The user's masks, which say where on each photo words may stand."""

import hashlib
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.pixels.images import SUFFIXES, Unusable, decoded, opened
from glyphmill.pixels.photos import Photo
from glyphmill.stages import Pixels
from glyphmill.system.assets import files_under
from glyphmill.system.file_cache import digests_of

_OTHER_SHAPE = 0.02  # by which the ratios of the sides may differ


class Masks:
    def __init__(self, folder: Path, photos_folder: Path, photos: Sequence[Photo]) -> None:
        """A mask has the same place in its folder as its photo, with any ending."""
        self._folder, self._photos_folder = folder, photos_folder.absolute()
        self._files = {_key(path.relative_to(folder).with_suffix("")): path for path in files_under(folder, SUFFIXES)}
        for photo in photos:
            self.allowed(photo, (1, 1))
        self.sha256 = hashlib.sha256(" ".join(digests_of(list(map(self._file_for, photos)))).encode()).hexdigest()

    def allowed(self, photo: Photo, size: tuple[int, int]) -> Pixels:
        """At this size: 1 for each pixel that is wholly in the light part or, where some is transparent, the opaque."""
        path = self._file_for(photo)
        try:
            with path.open("rb") as stream, opened(stream, path.name) as stored:
                image, (wide, high) = decoded(stored, size)
                pixels = np.asarray(image.convert("RGBA"))
        except Unusable as problem:
            raise GlyphmillError(f"--mask_dir: {path} is {problem}.") from None
        if abs(wide * photo.size[1] / (high * photo.size[0]) - 1) > _OTHER_SHAPE:
            shapes = f"{wide} x {high} pixels, and its photo {photo.size[0]} x {photo.size[1]}"
            raise GlyphmillError(f"--mask_dir: {path} has {shapes}. They need the same shape.")
        levels = pixels[..., 3] if pixels[..., 3].min() < 128 else pixels[..., :3].max(axis=2)
        # Masks of 0 and 1 are common, and so is the noise of JPEG round 0 and 255.
        outside = (levels <= levels.max() // 2).astype(np.float32)
        return (cv2.resize(outside, size, interpolation=cv2.INTER_AREA) == 0).astype(np.uint8)

    def _file_for(self, photo: Photo) -> Path:
        path = photo.file.path
        own = path.relative_to(self._photos_folder if path.is_relative_to(self._photos_folder) else path.parent)
        if not (found := self._files.get(_key(own.with_suffix(""))) or self._files.get(_key(own))):
            raise GlyphmillError(f"--mask_dir: {self._folder} has no mask for {own}. Each photo needs one.")
        return found


def _key(path: Path) -> str:
    """Macs store accents apart from their letters."""
    return unicodedata.normalize("NFC", str(path)).casefold()
