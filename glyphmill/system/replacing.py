"""A page or a sheet takes the place of an earlier one of its kind, and of no other file."""

from pathlib import Path

from glyphmill.errors import GlyphmillError


def check_replaceable(path: Path, mark: str, kind: str) -> None:
    """Files of this kind hold the mark near their start."""
    if path.exists():
        with path.open("rb") as file:
            if mark.encode() not in file.read(256):
                raise GlyphmillError(f"{path} exists and is not a {kind}. Name another file with --output.")
