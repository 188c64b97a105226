"""Users' image files, photos and crops alike: finding them, and reading them upright in 8 bits."""

import math
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Any

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.errors import some

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageFile import ImageFile

_RAW = (".dng", ".arw", ".cr2", ".cr3", ".nef", ".orf", ".raf", ".rw2")
# Also kinds that Pillow reads only with a plug-in or not at all, so that those are reported and not passed over.
SUFFIXES = frozenset([
    ".jpg", ".jpeg", ".jpe", ".jfif", ".jif", ".mpo", ".png", ".apng", ".bmp", ".dib", ".gif", ".tif", ".tiff", ".webp",
    ".avif", ".heic", ".heif", ".hif", ".jxl", ".jp2", ".j2k", ".jpx", ".pbm", ".pgm", ".ppm", ".pnm", ".tga", ".psd",
    ".qoi", ".pcx", ".pjp", ".pjpeg", *_RAW,
])  # fmt: skip
USUAL_KINDS = "JPEG, PNG, TIFF, WebP, AVIF and others"
_WHITES = tuple(2**bits - 1 for bits in (1, 8, 10, 12, 14))
MOST_PIXELS = 175_000_000
_MOST_JPEG_PIXELS = 1_000_000_000  # It can be decoded at an eighth of each side.
_SHARED_SETTINGS = threading.Lock()  # Pillow's limit and Python's warnings are those of all threads.


class Unusable(Exception):
    """Says what the file is instead."""


def by_reason(left_out: Mapping[str, Sequence[str]]) -> str:
    """From the names of the files that are unusable for each reason."""
    return "; ".join(f"{len(names):,} {why} ({some(sorted(names), 3)})" for why, names in sorted(left_out.items()))


@contextmanager
def opened(stream: IO[bytes], name: str) -> Iterator["ImageFile"]:
    """Its header. Given a path in place of a stream, Pillow garbles a grey TIFF that is stored on its side."""
    from PIL import Image, UnidentifiedImageError

    if name.lower().endswith(_RAW):  # Pillow would take its thumbnail for the picture.
        raise Unusable("in a camera's raw format")
    try:
        with _SHARED_SETTINGS, warnings.catch_warnings(action="ignore"):  # Pillow warns of odd metadata.
            # Its limit goes by the header, and so refuses a phone's JPEG that is never decoded at that size.
            limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
            try:
                image = Image.open(stream)
            finally:
                Image.MAX_IMAGE_PIXELS = limit
            with image:
                most = _MOST_JPEG_PIXELS if image.format in ("JPEG", "MPO") else MOST_PIXELS
                if math.prod(image.size) > most:
                    raise Unusable(f"larger than {most:,} pixels")
                yield image
    except UnidentifiedImageError:
        raise Unusable("damaged or of a kind that Pillow cannot read, such as HEIC") from None
    except Image.DecompressionBombError:
        raise Unusable("too large for Pillow") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):  # The last is libavif's.
        raise Unusable("damaged") from None


def decoded(image: "ImageFile", least: tuple[int, int]) -> tuple["Image", tuple[int, int]]:
    """Upright with 8 bits a channel, and its full size. A JPEG is decoded as small as leaves this width and height."""
    from PIL import ExifTags, Image, ImageOps

    if image.fp and image.mode == "RGB" and any(";16" in str(tile[3]) for tile in image.tile):
        # Pillow would keep only the upper byte of each value.
        image.fp.seek(0)
        deep = cv2.imdecode(np.frombuffer(image.fp.read(), np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH)
        if deep is not None and deep.dtype == np.uint16:
            return (whole := Image.fromarray(_in_8_bits(deep[..., ::-1]))), whole.size
    # Pillow has turned a TIFF's size already.
    turned = image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    size = image.size[::-1] if turned else image.size
    image.draft(None, least[::-1] if turned else least)
    ImageOps.exif_transpose(image, in_place=True)
    return Image.fromarray(_in_8_bits(np.asarray(image))) if image.mode.startswith(("I", "F")) else image, size


def _in_8_bits(values: NDArray[Any]) -> NDArray[np.uint8]:
    """Files do not say how many of their bits a scanner used. Fractions can overshoot 1 a little."""
    levels = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
    levels *= 255 / next((white for white in _WHITES if int(levels.max()) <= white), 65535)
    return np.rint(levels, levels).clip(0, 255, levels).astype(np.uint8)


def in_rgb(image: "Image", under: str = "white") -> "Image":
    from PIL import Image

    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, under), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
