"""The one place where a user's text file becomes text."""

import io
from functools import lru_cache
from pathlib import Path

from glyphmill.errors import GlyphmillError

MAX_FILE_BYTES = 256 * 2**20
_PIECE = 2**20


def read_text(path: Path, most_bytes: int = MAX_FILE_BYTES, encoding: str | None = None) -> str:
    """UTF-8 with or without a byte-order mark, unless its format names another. Every line end becomes LF."""
    try:
        data = _from_pipe(path, most_bytes, path.stat().st_ino) if path.is_fifo() else _bytes(path, most_bytes)
        return io.TextIOWrapper(io.BytesIO(data), encoding or "utf-8-sig").read()
    except UnicodeError:
        if encoding:
            raise GlyphmillError(f"{path} is not in {encoding}, the encoding that is declared for it.") from None
        raise GlyphmillError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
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
