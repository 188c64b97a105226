"""The limits and the normal form of a label, and whether a text has anything to draw."""

import sys
import unicodedata
from collections.abc import Collection, Iterable

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.text.unicode import is_ignorable, is_in, is_mark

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
        more = {character for character in new if _may_compose(character)}
        made = {
            character
            for firsts, seconds in [(found, more), (new, joining)]
            for second in seconds
            for character in set(unicodedata.normalize("NFC", f"{second} ".join(firsts) + second)) - {" "}
        }
        joining |= more
        new, found = made - found, found | made
    return found


def _may_compose(character: str) -> bool:
    """With the character before it."""
    return (is_mark(character) or "\u1161" <= character <= "\u11c2") and is_in(character, r"\p{NFC_QC=Maybe}")


class CharacterSet:
    """The characters of very much text, which is added in parts, since Python's sets take seconds for it."""

    def __init__(self) -> None:
        self._seen, self._ascii = np.zeros(sys.maxunicode + 1, bool), b""

    def add(self, text: str, utf8: bytes) -> None:
        """`utf8` is the same text, from which known ASCII characters are quickest to take out."""
        if rest := utf8.translate(None, self._ascii).decode() if len(utf8) < 1.2 * len(text) else text:
            codes = np.frombuffer(rest.encode("utf-32-le"), "<u4")
            if not self._seen.take(codes).all():
                self._seen[codes] = True
                self._ascii = bytes(np.flatnonzero(self._seen[:128]).tolist())

    def members(self) -> set[str]:
        return set(map(chr, np.flatnonzero(self._seen)))


def code_points(texts: Iterable[str]) -> list[int]:
    return sorted(map(ord, set("".join(texts))))


def spelled_in_utf8(text: str) -> str:
    """Bytes of a command line or a file name that were not UTF-8, spelled out."""
    return text.encode(errors="backslashreplace").decode()


def is_uncased(text: str) -> bool:
    """Scripts without letter case have many more shapes than a cased alphabet, so smaller details tell them apart."""
    return text.upper() == text.lower() and any(map(str.isalpha, text))


def has_small_marks(text: str) -> bool:
    """Vowel and tone marks, as in Thai or Arabic. They are finer than their letters, and differ by a hook or a tick."""
    return len(text) > 1 and not text.isascii() and "Mn" in map(unicodedata.category, text)


def as_shown(text: str) -> str:
    """A line may be broken at any soft hyphen."""
    return text.replace(SOFT_HYPHEN, "-")
