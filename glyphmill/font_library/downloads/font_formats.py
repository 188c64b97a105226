"""Telling a font file by its first bytes."""

from pathlib import Path

_SUFFIX_BY_SIGNATURE = {
    b"\x00\x01\x00\x00": ".ttf",
    b"true": ".ttf",
    b"OTTO": ".otf",
    b"ttcf": ".ttc",
    b"wOFF": ".woff",
    b"wOF2": ".woff2",
}


def suffix_by_content(file: Path) -> str | None:
    with file.open("rb") as stream:
        return suffix_by_first_bytes(stream.read(512))


def suffix_by_first_bytes(head: bytes) -> str | None:
    # A tar archive starts with the name of its first member, which may be "truetype/".
    return None if head[257:262] == b"ustar" else _SUFFIX_BY_SIGNATURE.get(head[:4])
