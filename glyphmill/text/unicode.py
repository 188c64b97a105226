"""What Unicode says of a text, from ICU. ICU counts in UTF-16 units; positions here count code points."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, groupby
from typing import Any

import icu

NEUTRAL_SCRIPTS = ("Zyyy", "Zinh", "Zzzz")
SIDEWAYS, FORM_OR_SIDEWAYS, FORM_OR_UPRIGHT, UPRIGHT = range(4)  # UAX 50: R, Tr, Tu, U


@cache
def script_of(character: str) -> str:
    return str(icu.Script.getScript(ord(character)).getShortName())


def scripts(text: str) -> list[str]:
    """Spaces, digits and marks take the script of the letter before them, or else of the first letter."""
    own = list(map(script_of, text))
    current = next((script for script in own if script not in NEUTRAL_SCRIPTS), "Latn")
    return [current := current if script in NEUTRAL_SCRIPTS else script for script in own]


def bidi_levels(paragraph: str, direction: str) -> tuple[list[int], int]:
    """Each character's embedding level, and the paragraph's. Odd levels run right to left."""
    bidi = icu.Bidi()
    text = icu.UnicodeString(paragraph)
    bidi.setPara(text, {"ltr": 0, "vertical": 0, "rtl": 1}.get(direction, icu.Bidi.DEFAULT_LTR))
    levels = bidi.getLevels()
    return [levels[unit] for unit in _units(paragraph)[:-1]], int(bidi.getParaLevel())


def visual_order(levels: Sequence[int]) -> Sequence[int]:
    """The runs of one line from left to right: rule L2 of UAX 9. PyICU's reorderVisual leaves them as they are."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        groups = groupby(order, [own >= level for own in levels].__getitem__)
        order = [run for reverse, runs in groups for run in list(runs)[:: -1 if reverse else 1]]
    return order


def grapheme_starts(text: str) -> list[int]:
    return list(range(len(text))) if text.isascii() else _boundaries(_iterator("Character", ""), text)[:-1]


def line_breaks(text: str, language: str | None) -> list[int]:
    """Where a line may end, the end of the text included."""
    return _boundaries(_iterator("Line", language or ""), text)[1:]


def vertical_orientation(character: str) -> int:
    return int(icu.Char.getIntPropertyValue(ord(character), icu.UProperty.VERTICAL_ORIENTATION))


@cache
def property_of(character: str, name: str) -> str:
    """The long name of its value, such as Dual_Joining for JOINING_TYPE."""
    which = getattr(icu.UProperty, name)
    value = icu.Char.getIntPropertyValue(ord(character), which)
    return str(icu.Char.getPropertyValueName(which, value, icu.UPropertyNameChoice.LONG_PROPERTY_NAME))


def _iterator(kind: str, language: str) -> Any:
    return getattr(icu.BreakIterator, f"create{kind}Instance")(icu.Locale(language))


def _boundaries(iterator: Any, text: str) -> list[int]:
    positions = {unit: at for at, unit in enumerate(_units(text))}
    held = icu.UnicodeString(text)
    iterator.setText(held)
    return [0, *map(positions.__getitem__, iterator)]


def _units(text: str) -> list[int]:
    return list(accumulate((1 + (character > "\uffff") for character in text), initial=0))
