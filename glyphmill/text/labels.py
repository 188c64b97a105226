"""The limits and the normal form of a label, and whether a text has anything to draw."""

import unicodedata
from collections.abc import Collection, Iterable

from glyphmill.errors import GlyphmillError
from glyphmill.text.unicode import is_ignorable, is_mark

MAX_TEXT = 1000  # code points
SOFT_HYPHEN = "\xad"
BREAK_HINTS = SOFT_HYPHEN + "\u200b"  # with the zero-width space


def checked_label(text: str, source: str) -> str:
    if len(text) > MAX_TEXT:
        raise GlyphmillError(f"{source}: {text[:20]!r}... has {len(text):,} characters; the limit is {MAX_TEXT:,}.")
    if text != spelled_in_utf8(text):
        raise GlyphmillError(f"{source}: {text!r} is not UTF-8 text.")
    return normal_form(text)


def normal_form(text: str) -> str:
    """NFC; but a single code point stays itself, since NFC would split some classes, such as U+0F43, in two."""
    return text if len(text) == 1 else unicodedata.normalize("NFC", text)


def has_ink(text: str) -> bool:
    return any(not (character.isspace() or is_ignorable(character)) for character in text)


def with_composites(characters: Collection[str]) -> set[str]:
    """These, and all that NFC can make of a string of them."""
    found = new = set(characters) | set(unicodedata.normalize("NFC", " ".join(characters))) - {" "}
    joining: set[str] = set()
    while new:
        more = {character for character in new if is_mark(character) or "\u1161" <= character <= "\u11c2"}
        pairs = [(found, more), (new, joining)]
        made = {
            character
            for firsts, seconds in pairs
            for second in seconds
            for first in firsts
            for character in unicodedata.normalize("NFC", first + second)
        }
        joining |= more
        new, found = made - found, found | made
    return found


def code_points(texts: Iterable[str]) -> list[int]:
    return sorted(map(ord, set("".join(texts))))


def spelled_in_utf8(text: str) -> str:
    """Bytes of a command line or a file name that were not UTF-8, spelled out."""
    return text.encode(errors="backslashreplace").decode()
