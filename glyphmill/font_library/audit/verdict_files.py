"""Verdicts that overrule the audit: the users' in font-verdicts.toml, and those that ship with the packs."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.opening import FONT_SUFFIXES
from glyphmill.system.assets import PACKAGE
from glyphmill.system.text_files import read_text

VERDICT_FILE = "font-verdicts.toml"
HOW_TO_OVERRULE = f"To overrule the audit, list the font under [keep] in a {VERDICT_FILE} beside it"
_MAX_BYTES = 2**20
_CHARACTER = r"([Uu]\+[0-9A-Fa-f]{4,6}|\S)"
_ITEM = re.compile(rf"{_CHARACTER}(?:-{_CHARACTER})?")
_HEADING = re.compile(r"^[ \t]*\[\w+\]", re.MULTILINE)
_FONT = re.compile(r"([^/\\]+?)(?:#([0-9]{1,5}))?")
PACK_VERDICTS = PACKAGE / "font_library" / "downloads" / "data" / "verdicts.tsv"
HASH_DIGITS = 16


class Ruling(NamedTuple):
    keep: bool
    file_name: str  # as `folded` gives it
    face: int | None  # None for every face
    characters: frozenset[int] | None  # None for the whole font
    seen: str = ""  # the reason of a verdict that ships with the packs


def folded(file_name: str) -> str:
    return unicodedata.normalize("NFC", file_name).casefold()


def read_rulings(path: Path) -> list[Ruling]:
    """In the order in which they apply: whole fonts before characters, and keeping before rejecting."""
    example = 'A line under [keep] or [reject] looks like "font.ttf" = true or "font.ttf" = "a-z ß U+00E9".'
    text = read_text(path, _MAX_BYTES)
    try:
        tables = list(_tables(text))
    except (ValueError, RecursionError) as error:
        raise GlyphmillError(f"{path}: {error}. {example}") from None
    rulings = []
    for title, table in tables:
        if title.lower() not in ("keep", "reject") or not isinstance(table, dict):
            raise GlyphmillError(f"{path}: {title!r} is neither [keep] nor [reject]. {example}")
        for name, value in _entries(table):
            font = _FONT.fullmatch(name.strip())
            if not font or Path(font[1]).suffix.lower() not in FONT_SUFFIXES:
                raise GlyphmillError(f"{path}: {name!r} is not the name of a font file, without its folder. {example}")
            if value is not True and not (isinstance(value, str) and value.strip()):
                raise GlyphmillError(f"{path}: {name!r} needs true or characters in quotes. {example}")
            characters = None if value is True else frozenset(code_points(value, path))
            rulings.append(
                Ruling(title.lower() == "keep", folded(font[1]), int(font[2]) if font[2] else None, characters)
            )
    return sorted(rulings, key=lambda ruling: (ruling.characters is not None, not ruling.keep))


def _tables(text: str) -> Iterator[tuple[str, Any]]:
    """TOML allows a heading once, but verdicts are pasted in with theirs. So each part is read alone."""
    for start, stop in pairwise([0, *(heading.start() for heading in _HEADING.finditer(text)), len(text)]):
        try:
            yield from tomllib.loads(text[start:stop]).items()
        except tomllib.TOMLDecodeError:
            tomllib.loads("\n" * text.count("\n", 0, start) + text[start:stop])  # Raises with the file's line number.
            raise


def _entries(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """TOML reads an unquoted font.ttf as a table `font`."""
    for name, value in table.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{rest}", inner) for rest, inner in _entries(value))
        else:
            yield name, value


def code_points(spelled: str, path: Path) -> Iterator[int]:
    if spelled.strip().lower() in ("true", "false", "all"):
        raise GlyphmillError(f"{path}: {spelled!r} would mean those letters. For the whole font write true, unquoted.")
    for item in _ITEM.finditer(unicodedata.normalize("NFC", spelled)):
        first, last = (int(end[2:], 16) if len(end) > 1 else ord(end) for end in (item[1], item[2] or item[1]))
        if not first <= last <= 0x10FFFF:
            raise GlyphmillError(f"{path}: {item[0]!r} is not a character or a rising range of characters.")
        yield from range(first, last + 1)


def shipped_rulings(sha256: str) -> list[Ruling]:
    """By content, so that they hold wherever the file lies and whatever it is called."""
    return [
        Ruling(verdict == "keep", name, None, frozenset(code_points(characters, PACK_VERDICTS)), reason)
        for name, _, verdict, characters, reason in _shipped_rows().get(sha256[:HASH_DIGITS], ())
    ]


@cache
def _shipped_rows() -> dict[str, list[list[str]]]:
    by_hash: dict[str, list[list[str]]] = {}
    for line in PACK_VERDICTS.read_text(encoding="utf-8").splitlines()[1:]:
        cells = line.split("\t")
        by_hash.setdefault(cells[1], []).append(cells)
    return by_hash
