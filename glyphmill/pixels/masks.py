"""The user's masks, which say where on each photo words may stand."""

from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from glyphmill.errors import GlyphmillError, some
from glyphmill.pixels.images import SUFFIXES, Unusable, decoded, opened
from glyphmill.pixels.photos import Photo
from glyphmill.stages import Pixels
from glyphmill.system.assets import files_under

_OTHER_SHAPE = 0.02  # by which the ratios of the sides may differ


class Masks:
    def __init__(self, folder: Path, photos_folder: Path, photos: Iterable[Photo]) -> None:
        """A mask has the same place in its folder as its photo, with any ending."""
        files = {_key(path, folder): path for path in files_under(folder, SUFFIXES)}
        self._of = {}
        lacking = []
        for photo in photos:
            own = photo.file.path.relative_to(photos_folder.absolute())
            if not (path := files.get(str(own.with_suffix("")).casefold()) or files.get(str(own).casefold())):
                lacking.append(str(own))
            else:
                self._of[photo.file.path] = path
                self.allowed(photo, (1, 1))
        if lacking:
            raise GlyphmillError(f"--mask_dir: {folder} has no mask for {len(lacking):,} photos: {some(lacking)}.")

    def allowed(self, photo: Photo, size: tuple[int, int]) -> Pixels:
        """At this size: 1 for each pixel that is wholly in the light part or, where some is transparent, the opaque."""
        path = self._of[photo.file.path]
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


def _key(path: Path, folder: Path) -> str:
    return str(path.relative_to(folder).with_suffix("")).casefold()
