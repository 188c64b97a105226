"""A new file takes the place of an earlier one only when it is whole, and only of one of its own kind."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glyphmill.errors import GlyphmillError


@contextmanager
def drafted(path: Path, draft_name: str) -> Iterator[Path]:
    """Where to write, beside `path`. The draft takes that name if all goes well, and is deleted otherwise."""
    draft = path.with_name(draft_name)
    try:
        draft.unlink(missing_ok=True)  # It may be a link.
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_replaceable(path: Path, mark: str, kind: str) -> None:
    """Files of this kind hold the mark near their start."""
    if path.exists():
        with path.open("rb") as file:
            if mark.encode() not in file.read(256):
                raise GlyphmillError(f"{path} exists and is not a {kind}. Name another file with --output.")
