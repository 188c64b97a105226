"""Font families: the name that all weights, widths and italics share, and the --font_split part that it falls in."""

import hashlib
import re
from collections.abc import Sequence

from glyphmill.font_library.font import Font
from glyphmill.values import SPLITS

DEFAULT_SHARES = (80, 10, 10)
_STYLE_AT_THE_END = re.compile(
    r"""(?:[\s_-]+ | (?<=[a-z])(?=[A-Z]))
    (?i: (?:(?:semi|demi|extra|ultra|ext|x)[\s_-]?)?
         (?:hairline|thin|light|book|regular|normal|medium|bold|black|heavy|condensed|cond|compressed|narrow
           |expanded|extended|wide|italic|oblique|slanted)
       | demi | ex | monospace | variable | vf | \d+pt | w\d )$""",
    re.VERBOSE,
)


def true_family(name: str, *, is_regular: bool = False) -> str:
    """Many fonts leave part of their style in the family's name, as in 'Barlow Semi Condensed Thin'.

    Where the font `is_regular`, a last word 'Light' is no weight.
    """
    if not any(map(str.isalnum, name)):
        return ""
    if is_regular and name.endswith(" Light"):
        return name
    while (style := _STYLE_AT_THE_END.search(name)) and style.start():
        name = name[: style.start()]
    return name


def family_key(font: Font) -> str:
    return folded_family(font.family) or font.file.name


def folded_family(family: str) -> str:
    """The same however a font spells it: Open Sans, OpenSans, open-sans."""
    return "".join(filter(str.isalnum, family.casefold()))


def part_of(family: str, shares: Sequence[float]) -> str:
    """By a hash of the name, so that neither the seed nor the other fonts can move a family to another part."""
    position = int.from_bytes(hashlib.sha256(family.encode()).digest()[:6]) / 2**48 * sum(shares)
    return SPLITS[(position >= shares[0]) + (position >= shares[0] + shares[1])]
