"""The one place where a user's text file becomes text."""

import codecs
import io
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from glyphmill.errors import GlyphmillError

MAX_FILE_BYTES = 256 * 2**20
_PIECE, _TEXT_PIECE = 2**20, 2**15
# By byte-order mark: the decoder, and the bytes of a carriage return.
_DECODERS: dict[bytes, tuple[Callable[[bytes, str, bool], tuple[str, int]], int]] = {
    codecs.BOM_UTF16_LE: (codecs.utf_16_le_decode, 2),
    codecs.BOM_UTF16_BE: (codecs.utf_16_be_decode, 2),
    codecs.BOM_UTF8: (codecs.utf_8_decode, 1),
    b"": (codecs.utf_8_decode, 1),
}


class Piece(NamedTuple):
    text: str
    bytes_before: int


def read_text(path: Path, most_bytes: int = MAX_FILE_BYTES, encoding: str | None = None) -> str:
    """UTF-8 with or without a byte-order mark, unless its format names another. Every line end becomes LF."""
    try:
        data = _from_pipe(path, most_bytes, path.stat().st_ino) if path.is_fifo() else _bytes(path, most_bytes)
        return io.TextIOWrapper(io.BytesIO(data), encoding or "utf-8-sig").read()
    except UnicodeError:
        if encoding:
            raise GlyphmillError(f"{path} is not in {encoding}, the encoding that is declared for it.") from None
        # A spreadsheet's plain "CSV" is in the system's own code page.
        kind = '"CSV UTF-8"' if path.suffix.lower() == ".csv" else "UTF-8"
        raise GlyphmillError(f"{path} is not UTF-8 text. Save it again as {kind}.") from None
    except OSError as error:
        raise GlyphmillError(f"Cannot read {path}: {error.strerror}.") from None


def pieces_of(path: Path, bytes_before: int = 0) -> Iterator[Piece]:
    """A file of any size, from its start or from an earlier piece on. Every line end becomes LF.

    It is UTF-8, unless a byte-order mark says UTF-16.
    """
    try:
        with open(path, "rb", _TEXT_PIECE) as file:
            mark = next(filter(file.read(3).startswith, _DECODERS))
            (decode, return_bytes), at, is_last = _DECODERS[mark], bytes_before or len(mark), False
            while not is_last:
                file.seek(at)
                is_last = len(data := file.read(_TEXT_PIECE)) < _TEXT_PIECE
                text, used = decode(data, "strict", is_last)
                if text.endswith("\r") and not is_last:  # A line feed may follow.
                    text, used = text[:-1], used - return_bytes
                yield Piece(io.IncrementalNewlineDecoder(None, True).decode(text, True), at)
                at += used
    except UnicodeDecodeError as error:
        encoding = error.encoding.upper()
        raise GlyphmillError(
            f"{path} is not {encoding} at byte {at + error.start:,}. Save it again as UTF-8."
        ) from None
    except OSError as error:
        raise GlyphmillError(f"Cannot read {path}: {error.strerror}.") from None


def _bytes(path: Path, most: int) -> bytes:
    """A pipe or a device reports no size, so the limit is also held while reading."""
    data = io.BytesIO()
    if (size := path.stat().st_size) <= most:
        with path.open("rb") as file:
            while (size := data.tell()) <= most and data.write(file.read(_PIECE)):
                pass
    if size > most:
        raise GlyphmillError(f"{path} is larger than the limit of {most // 2**20} MB.")
    return data.getvalue()


@lru_cache(maxsize=8)
def _from_pipe(path: Path, most: int, _inode: int) -> bytes:
    """A pipe gives its content once, and a run may read a recipe or a list several times."""
    return _bytes(path, most)
