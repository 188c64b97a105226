"""Samples to the bytes of image files."""

import io
import struct
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import cv2
import deflate
import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.sample import Sample
from glyphmill.stages import Pixels

if TYPE_CHECKING:
    from PIL.Image import Image

LOSSY = frozenset({"jpg", "jpeg", "gif"})
_FORMATS = {"jpg": "JPEG", "tif": "TIFF", "pgm": "PPM"}
_SETTINGS: dict[str, dict[str, Any]] = {"JPEG": {"quality": 95, "subsampling": 0}, "WEBP": {"lossless": True}}
_UP_FILTER = 2


def encode_image(sample: Sample, extension: str) -> bytes:
    if extension == "png" and sample.row["image_mode"] in ("RGB", "L"):
        return png(sample.pixels)
    return _with_pillow(sample.image, extension)


def encode_mask(sample: Sample, extension: str) -> bytes:
    return png(sample.mask_pixels) if extension == "png" else _with_pillow(sample.mask, extension)


def encode_cluster_mask(sample: Sample, extension: str) -> bytes:
    return cv2.imencode(".png", sample.cluster_mask)[1].tobytes()


# By the column that names the file.
ENCODERS = {"image_name": encode_image, "mask_name": encode_mask, "cluster_mask_name": encode_cluster_mask}


def png(pixels: Pixels) -> bytes:
    """8-bit grey or RGB. For small images the general encoders spend most of their time setting up."""
    rows = pixels.reshape(len(pixels), -1)
    filtered = np.empty((len(rows), 1 + rows.shape[1]), np.uint8)
    filtered[:, 0] = _UP_FILTER
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    return _png_start(pixels.shape) + _chunk(b"IDAT" + deflate.zlib_compress(filtered, 1)) + _PNG_END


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
