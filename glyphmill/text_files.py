"""The one place where a user's text file becomes text."""

from pathlib import Path

from glyphmill.errors import GlyphmillError

MAX_FILE_BYTES = 256 * 2**20


def read_text(path: Path, most_bytes: int = MAX_FILE_BYTES, encoding: str | None = None) -> str:
    """UTF-8 with or without a byte-order mark, unless its format names another. Every line end becomes LF."""
    try:
        if path.stat().st_size > most_bytes:
            raise GlyphmillError(f"{path} is larger than the limit of {most_bytes // 2**20} MB.")
        return path.read_text(encoding or "utf-8-sig")
    except UnicodeError:
        if encoding:
            raise GlyphmillError(f"{path} is not in {encoding}, the encoding that is declared for it.") from None
        raise GlyphmillError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise GlyphmillError(f"Cannot read {path}: {error.strerror}.") from None
