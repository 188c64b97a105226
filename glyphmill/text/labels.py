"""What makes a text a label."""

import unicodedata
from collections.abc import Iterable

from glyphmill.errors import GlyphmillError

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


def is_ignorable(character: str) -> bool:
    """Whether it steers shaping or direction and has no glyph of its own, like ZWNJ."""
    if unicodedata.category(character) not in ("Cf", "Mn", "Cn"):
        return False
    import icu

    return bool(icu.Char.hasBinaryProperty(ord(character), icu.UProperty.DEFAULT_IGNORABLE_CODE_POINT))


def code_points(texts: Iterable[str]) -> list[int]:
    return sorted(map(ord, set("".join(texts))))


def spelled_in_utf8(text: str) -> str:
    """Bytes of a command line or a file name that were not UTF-8, spelled out."""
    return text.encode(errors="backslashreplace").decode()
