"""Texts that are one picture under several labels, such as Latin A, Greek Α and Cyrillic А."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from glyphmill.system.assets import PACKAGE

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


def summary(groups: Mapping[str, str], splits: Mapping[str, str | None]) -> str:
    """`splits` has the part of each class that has one."""
    members = defaultdict(list)
    for text, name in groups.items():
        members[name].append(text)
    example = " ".join(text[:20] for text in members[min(members, key=lambda name: (name.isdigit(), name))])
    straddling = sum(len({splits.get(text) for text in own} - {None}) > 1 for own in members.values())
    return (
        f"{len(groups):,} classes fall into {len(members):,} group{'s' * (len(members) != 1)} of look-alikes, such as "
        f"{example}. The column {COLUMN} names them"
        + (f", and {straddling:,} of the groups have classes in more than one split." if straddling else ".")
    )


@cache
def _first_of_its_group() -> dict[int, str]:
    return {ord(other): line[0] for line in TABLE.read_text("utf-8").splitlines() for other in line[2::2]}
