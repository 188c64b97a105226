"""Lengths as a reader counts them, and the characters that putting texts together can give."""

import unicodedata
from collections.abc import Collection
from functools import cache


def grapheme_count(text: str) -> int:
    if text.isascii() or not any(map(may_join, text)):
        return len(text)
    from glyphmill.text.unicode import grapheme_starts

    return len(grapheme_starts(text))


@cache
def may_join(character: str) -> bool:
    """Whether it can share a grapheme with a neighbour that cannot."""
    if character.isascii():
        return False
    import icu

    # Whole Hangul syllables join only the loose letters, which are caught themselves.
    kind = icu.Char.getIntPropertyValue(ord(character), icu.UProperty.GRAPHEME_CLUSTER_BREAK)
    return bool(kind) and not "가" <= character <= "힣"


def is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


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
