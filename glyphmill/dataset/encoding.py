"""Samples to the bytes of image files."""

import io
import math
import struct
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import cv2
import deflate
import numpy as np

from glyphmill.drawing.sample import Sample
from glyphmill.errors import GlyphmillError
from glyphmill.stages import Pixels

if TYPE_CHECKING:
    from PIL.Image import Image

LOSSY = frozenset({"jpg", "jpeg", "gif"})
_FORMATS = {"jpg": "JPEG", "tif": "TIFF", "pgm": "PPM"}
_SETTINGS: dict[str, dict[str, Any]] = {"JPEG": {"quality": 95, "subsampling": 0}, "WEBP": {"lossless": True}}
_UP_FILTER = 2


def encode_images(samples: Sequence[Sample], extension: str) -> list[bytes]:
    if extension == "png" and all(sample.row["image_mode"] in ("RGB", "L") for sample in samples):
        return _pngs([sample.pixels for sample in samples])
    return [_with_pillow(sample.image, extension) for sample in samples]


def encode_masks(samples: Sequence[Sample], extension: str) -> list[bytes]:
    if extension == "png":
        return _pngs([sample.mask_pixels for sample in samples])
    return [_with_pillow(sample.mask, extension) for sample in samples]


def encode_cluster_masks(samples: Sequence[Sample], extension: str) -> list[bytes]:
    return [cv2.imencode(".png", sample.cluster_mask)[1].tobytes() for sample in samples]


# By the column that names the file.
ENCODERS = {"image_name": encode_images, "mask_name": encode_masks, "cluster_mask_name": encode_cluster_masks}


def _pngs(images: Sequence[Pixels]) -> list[bytes]:
    """8-bit grey or RGB. For small images the general encoders spend most of their time setting up."""
    files = []
    for shape, alike in groupby(images, attrgetter("shape")):
        rows = np.array(list(alike)).reshape(-1, shape[0], math.prod(shape[1:]))
        filtered = np.empty((*rows.shape[:2], 1 + rows.shape[2]), np.uint8)
        filtered[:, :, 0] = _UP_FILTER
        filtered[:, 0, 1:] = rows[:, 0]
        np.subtract(rows[:, 1:], rows[:, :-1], out=filtered[:, 1:, 1:])
        start = _png_start(shape)
        files += [start + _chunk(b"IDAT" + deflate.zlib_compress(one, 1)) + _PNG_END for one in filtered]
    return files


def _chunk(name_and_data: bytes) -> bytes:
    return (len(name_and_data) - 4).to_bytes(4) + name_and_data + deflate.crc32(name_and_data).to_bytes(4)


@lru_cache(maxsize=1024)
def _png_start(shape: tuple[int, ...]) -> bytes:
    colour_type = 2 if len(shape) == 3 else 0
    return b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR" + struct.pack(">IIB4B", shape[1], shape[0], 8, colour_type, 0, 0, 0))


_PNG_END = _chunk(b"IEND")


def _with_pillow(image: "Image", extension: str) -> bytes:
    file, name = io.BytesIO(), _FORMATS.get(extension, extension.upper())
    try:
        image.save(file, name, **_SETTINGS.get(name, {}))
    except (OSError, ValueError) as error:
        raise GlyphmillError(f"A .{extension} file cannot hold this image ({error}). Try --extension tiff.") from None
    return file.getvalue()
