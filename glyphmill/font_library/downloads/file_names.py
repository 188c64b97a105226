"""Names from servers and archives, made safe for every file system."""

import re
from itertools import pairwise

from anyascii import anyascii

from glyphmill.text.unicode import script_of

LONGEST_STEM = 100
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def repaired(name: str, read_as: str) -> str:
    """Undoes a wrong decoding. Zip tools and servers store UTF-8 without saying so."""
    try:
        return name.encode(read_as, "surrogateescape").decode()
    except UnicodeError:
        return name


def printable(text: str) -> str:
    """Fit for a table cell or a terminal."""
    return "".join(character if character.isprintable() else "\ufffd" for character in text)


def clean_stem(stem: str) -> str:
    """Lower-case ASCII letters, digits, - and _. Other scripts are romanized, Chinese as syllables of pinyin."""
    spaced = (a + " " * (script_of(a) == script_of(b) == "Hani") for a, b in pairwise(f"{stem} "))
    romanized = anyascii("".join(spaced))
    cleaned = re.sub("[^a-z0-9-]+", "_", romanized.lower())[:LONGEST_STEM].strip("_-") or "font"
    return cleaned + "_" if _RESERVED_ON_WINDOWS.fullmatch(cleaned) else cleaned
