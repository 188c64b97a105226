"""Texts that are one picture under several labels, such as Latin A, Greek Α and Cyrillic А."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache

from glyphmill.files import PACKAGE

COLUMN = "look_alikes"
TABLE = PACKAGE / "alphabets" / "look-alikes.txt"  # a group a line, from scripts/build_look_alikes.py


def look_of(text: str) -> str:
    """The same for look-alikes, whatever the fonts and the other classes, and so the name of their group."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).translate(_first_of_its_group()))


def groups_among(texts: Iterable[str]) -> dict[str, str]:
    """For each text that has a look-alike among these, the name of its group."""
    looks = {text: look_of(text) for text in texts}
    sizes = Counter(looks.values())
    return {text: look for text, look in looks.items() if sizes[look] > 1}


def summary(groups: Mapping[str, str]) -> str:
    names = list(dict.fromkeys(groups.values()))
    example = " ".join(text[:20] for text, name in groups.items() if name == names[0])
    return (
        f"{len(groups):,} classes fall into {len(names):,} group{'s' * (len(names) != 1)} of look-alikes, such as "
        f"{example}. The column {COLUMN} names each group."
    )


@cache
def _first_of_its_group() -> dict[int, str]:
    return {ord(other): line[0] for line in TABLE.read_text("utf-8").splitlines() for other in line[2::2]}
