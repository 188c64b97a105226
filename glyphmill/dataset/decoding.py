"""Reading stored images, and making of one a file that every trainer and browser opens: 8-bit, in PNG or JPEG."""

import io
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from PIL import Image

from glyphmill.errors import GlyphmillError
from glyphmill.pixels.colours import GREY_MODES

_EXTENSIONS = {"PNG": "png", "JPEG": "jpg"}


class ImageFile(NamedTuple):
    data: bytes
    extension: str
    width: int
    height: int


def plain_file(data: bytes, name: str, extensions: Collection[str] = ("png", "jpg")) -> ImageFile:
    """The same bytes where they will do, otherwise the same pixels as a PNG."""
    image = checked(data, name)
    if (extension := _EXTENSIONS.get(image.format or "", "")) in extensions and image.mode in ("L", "RGB"):
        return ImageFile(data, extension, *image.size)
    return as_png(decoded(data, name))


def as_png(image: Image.Image) -> ImageFile:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return ImageFile(file.getvalue(), "png", *image.size)


def decoded(data: bytes, name: str) -> Image.Image:
    with _opened(data, name) as image:
        return image.convert("L" if image.mode in GREY_MODES else "RGB")


def checked(data: bytes, name: str) -> Image.Image:
    """For its size, mode and format. Of a PNG only the checksums are read, which costs far less than decoding it."""
    with _opened(data, name) as image:
        (image.verify if image.format == "PNG" else image.load)()
    return image


def if_whole(data: bytes) -> Image.Image | None:
    with suppress(GlyphmillError), _opened(data, "") as image:
        image.verify()  # Only this reads a PNG's own checksums, and it leaves the image unusable.
        (image := Image.open(io.BytesIO(data))).load()
        return image
    return None


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[Image.Image]:
    try:
        yield Image.open(io.BytesIO(data))
    except Exception:  # Pillow's decoders raise many kinds.
        raise GlyphmillError(f"The image {name} is damaged. `glyphmill verify` lists all such files.") from None
