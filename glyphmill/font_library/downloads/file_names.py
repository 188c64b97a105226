"""Names from servers and archives, made safe for every file system."""

import functools
import re

import icu

LONGEST_STEM = 100
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def repaired(name: str, read_as: str) -> str:
    """Undoes a wrong decoding. Zip tools store UTF-8, or GB 2312 on Chinese Windows, without saying so."""
    for encoding in ("utf-8", "gb2312"):
        try:
            return name.encode(read_as, "surrogateescape").decode(encoding)
        except UnicodeError:
            continue
    return name


def printable(text: str) -> str:
    """Fit for a table cell or a terminal."""
    return "".join(character if character.isprintable() else "\ufffd" for character in text)


def clean_stem(stem: str) -> str:
    """Lower-case ASCII letters, digits, - and _. Other scripts are romanized, Chinese as pinyin."""
    romanized = stem if stem.isascii() else _romanizer().transliterate(printable(stem))
    cleaned = re.sub("[^a-z0-9-]+", "_", romanized.lower())[:LONGEST_STEM].strip("_-") or "font"
    return cleaned + "_" if _RESERVED_ON_WINDOWS.fullmatch(cleaned) else cleaned


@functools.cache
def _romanizer() -> icu.Transliterator:
    return icu.Transliterator.createInstance("Any-Latin; Latin-ASCII")
