"""Text that runs in two directions: the levels of its characters, and their order from left to right, by UAX 9."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby

from glyphmill.text.unicode import pattern


def _classes(names: str) -> str:
    return "[" + "".join(rf"\p{{Bidi_Class={name}}}" for name in names.split()) + "]"


_UNSEEN = _classes("BN LRE RLE LRO RLO PDF")
_BLANK = _classes("WS LRI RLI FSI PDI")
_SEPARATOR = _classes("B S")
_PARAGRAPH = rf"(?s).*?{_classes('B')}|.+"
_LEFT_TO_RIGHT, _RIGHT_TO_LEFT = _classes("L EN AN LRE LRO LRI FSI"), _classes("R AL RLE RLO RLI")
_ARABIC_NUMBER, _NEUTRAL = _classes("AN"), f"[{_classes('ON CS ES ET')}{_SEPARATOR}{_BLANK}{_UNSEEN}]"
_AT_AN_END = rf"[{_BLANK}{_UNSEEN}]*(?:{_SEPARATOR}|\Z)"


def bidi_levels(text: str, direction: str) -> tuple[list[int], int]:
    """Each character's embedding level, and the first paragraph's. Odd levels run right to left."""
    whole = text.encode(errors="replace").decode()
    found = [_paragraph_levels(paragraph, direction) for paragraph in pattern(_PARAGRAPH).findall(whole)]
    return [level for levels, _ in found for level in levels], found[0][1] if found else 0


def visual_order(levels: Sequence[int]) -> Sequence[int]:
    """The runs of one line from left to right: rule L2."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        groups = groupby(order, [own >= level for own in levels].__getitem__)
        order = [run for reverse, runs in groups for run in list(runs)[:: -1 if reverse else 1]]
    return order


def _paragraph_levels(text: str, direction: str) -> tuple[list[int], int]:
    """Where all of it runs one way, higher levels would change no order, and only cut it into runs shaped apart."""
    import bidi

    base = bidi.get_base_level(text) if direction == "auto" else int(direction == "rtl")
    # Spaces and signs between Arabic numbers run from right to left.
    numbers_turn = pattern(_ARABIC_NUMBER).search(text) and pattern(_NEUTRAL).search(text)
    if numbers_turn or pattern(_LEFT_TO_RIGHT if base else _RIGHT_TO_LEFT).search(text):
        levels = _resolved(text, base)
        if numbers_turn or any(level % 2 != base for level in levels):
            return levels, base
    return [base] * len(text), base


def _resolved(text: str, base: int) -> list[int]:
    import bidi

    # python-bidi gives levels only in this listing: one for each byte, and without rule L1.
    listing = str(bidi.get_display(text, base_dir="LR"[base], debug=True))
    by_byte = re.findall(r"Level\(\n *(\d+)", listing)
    levels = [int(by_byte[stop - 1]) for stop in accumulate(len(character.encode()) for character in text)]
    for blanks in pattern(_AT_AN_END).finditer(text):
        levels[blanks.start() : blanks.end()] = [base] * len(blanks[0])
    # Unicode gives these no level. They are shaped in the run of the character after them.
    for unseen in pattern(f"(?r){_UNSEEN}(?=.)").finditer(text):
        levels[unseen.start()] = levels[unseen.end()]
    return levels
