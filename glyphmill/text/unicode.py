"""What Unicode says of a character or a text: properties, scripts, breaks and directions. Positions count code points.

Each library is imported where it is called, so that a run in ASCII starts without them.
"""

import json
import lzma
import re
import unicodedata
from bisect import bisect_right
from functools import cache, partial
from importlib import import_module
from itertools import accumulate, pairwise
from typing import Any

from glyphmill.system.assets import PACKAGE

DATA = PACKAGE / "text" / "unicode_data"  # what no library has, from scripts/build_unicode_data.py
NEUTRAL_SCRIPTS = ("Zyyy", "Zinh", "Zzzz")
# Those that CLDR lists as written without spaces between words.
UNSPACED_SCRIPTS = {
    "Ahom", "Bopo", "Hani", "Hira", "Kana", "Kawi", "Khmr", "Kits", "Lana", "Laoo", "Mymr", "Nshu", "Tale", "Talu",
    "Tang", "Tavt", "Thai", "Yiii",
}  # fmt: skip
SIDEWAYS, FORM_OR_SIDEWAYS, FORM_OR_UPRIGHT, UPRIGHT = range(4)  # UAX 50: R, Tr, Tu, U

_font_tools = partial(import_module, "fontTools.unicodedata")
_SIDES = (
    "Top", "Bottom", "Left", "Right", "Overstruck", "Visual_Order_Left", "Left_And_Right", "Top_And_Bottom",
    "Top_And_Left", "Top_And_Right", "Bottom_And_Left", "Bottom_And_Right", "Top_And_Left_And_Right",
    "Top_And_Bottom_And_Left", "Top_And_Bottom_And_Right",
)  # fmt: skip
# Unicode 17 changed two rules that decided the pictures and boxes of stored datasets. To keep the old ones, the
# breakers are shown stand-ins. These signs now join two letters of Khmer, Burmese or Balinese into one grapheme:
_NEWER_LINKERS = re.compile(
    "[\u1039\u17d2\u1a60\u1b44\u1bab\ua9c0\uaaf6\U00010a3f\U00011133\U000113d0\U0001193e\U00011a47\U00011a99\U00011f42]"
)
# And a line may no longer end after these dashes at the start of a word. After Hebrew letters, nothing changed.
_NEWER_HYPHENS = re.compile(
    "(?<![\u0591-\u05f2])[\u058a\u05be\u1400\u2012\u2013\u2e17\u2e40\u2e5d\U00010d6e\U00010ead]"
)


@cache
def pattern(source: str) -> Any:
    r"""A regular expression that can name properties and combine sets, such as [\p{Script=Mong}&&\p{L}]."""
    import regex

    return regex.compile(source, regex.VERSION1)


@cache
def is_in(character: str, members: str) -> bool:
    """`members` is a set as `pattern` spells it."""
    return bool(pattern(members).match(character))


@cache
def table(name: str) -> dict[str, Any]:
    return dict(json.loads(lzma.decompress((DATA / f"{name}.json.xz").read_bytes())))


def is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def is_ignorable(character: str) -> bool:
    """Whether it steers shaping or direction and has no glyph of its own, like ZWNJ."""
    return unicodedata.category(character) in ("Cf", "Mn", "Cn") and is_in(character, r"\p{DI}")


def age(character: str) -> int:
    """The major version of Unicode that brought it, or 0 if none up to 16 did."""
    return _in_ranges("ages", character)


def vertical_orientation(character: str) -> int:
    return _in_ranges("vertical_orientations", character)


@cache
def side_of(mark: str) -> str:
    """Where a sign of an Indic script stands on its letter, such as Top_And_Left. Empty for other characters."""
    return next((side for side in _SIDES if is_in(mark, rf"\p{{Indic_Positional_Category={side}}}")), "")


def mirrored(character: str) -> str:
    """The character that shows it in text from right to left, such as ) for (."""
    return chr(_font_tools().mirrored(ord(character)) or ord(character))


@cache
def skeleton(text: str) -> str:
    """The same for texts that Unicode lists as confusable, by UTS 39."""
    parts = (part for part in unicodedata.normalize("NFD", text) if not is_in(part, r"\p{DI}"))
    return unicodedata.normalize("NFD", "".join(table("confusables").get(part, part) for part in parts))


@cache
def script_of(character: str) -> str:
    """As its ISO 15924 code, such as Latn. What is newer than our tables has none, whatever fontTools is installed."""
    if character.isascii():
        return "Latn" if character.isalpha() else "Zyyy"
    return str(_font_tools().script(character)) if age(character) else "Zzzz"


def script_name(script: str) -> str:
    return str(_font_tools().script_name(script))


def opentype_tags(script: str) -> list[str]:
    """Those under which a font may keep its rules for the script."""
    return list(_font_tools().ot_tags_from_script(script))


@cache
def scripts_using(character: str) -> frozenset[str]:
    """Empty for what every script shares."""
    return frozenset(_font_tools().script_extension(character)) - {"Zyyy", "Zinh"}


def scripts(text: str) -> list[str]:
    """Spaces, digits and marks take the script of the letter before them, or else of the first letter."""
    own = list(map(script_of, text))
    current = next((script for script in own if script not in NEUTRAL_SCRIPTS), "Latn")
    return [current := current if script in NEUTRAL_SCRIPTS else script for script in own]


@cache
def may_join(character: str) -> bool:
    """Whether it can share a grapheme with a neighbour that cannot."""
    # Whole Hangul syllables join only the loose letters, which are caught themselves.
    return not character.isascii() and not is_in(character, r"[\p{GCB=Other}\p{GCB=LV}\p{GCB=LVT}]")


def grapheme_count(text: str) -> int:
    return len(text) if text.isascii() or not any(map(may_join, text)) else len(grapheme_spans(text))


def grapheme_spans(text: str) -> list[tuple[int, int]]:
    """The start and stop of each character as a reader counts them."""
    if text.isascii():
        return list(pairwise(range(len(text) + 1)))
    return _spans("CharacterBreaker", _NEWER_LINKERS.sub("\u0301", text), None)


def word_spans(text: str, language: str | None) -> list[tuple[int, int]]:
    """What lies between words has spans too."""
    return _spans("WordBreaker", text, language)


def line_breaks(text: str, language: str | None) -> list[int]:
    """Where a line may end, the end of the text included."""
    return [stop for _, stop in _spans("LineBreaker", _NEWER_HYPHENS.sub("\u2027", text), language)]


def _spans(breaker: str, text: str, language: str | None) -> list[tuple[int, int]]:
    import icu4py.breakers

    # A lone surrogate, which ICU cannot be given, becomes a question mark.
    pieces = getattr(icu4py.breakers, breaker)(text.encode(errors="replace").decode(), language or "")
    return list(pairwise(accumulate(map(len, pieces), initial=0)))


def _in_ranges(name: str, character: str) -> int:
    starts, values = _ranges(name)
    return values[bisect_right(starts, ord(character)) - 1]


@cache
def _ranges(name: str) -> tuple[list[int], list[int]]:
    return [int(start, 16) for start in table(name)], list(table(name).values())
