"""The margins of a page, or of the paper that a hand writes on."""

from glyphmill.page_layout.block import Block
from glyphmill.page_layout.keys import Key, length

_SIDES = ("margin_top", "margin_bottom", "margin_start", "margin_end")
MARGIN_KEYS: dict[str, Key] = dict.fromkeys(["margin", *_SIDES], length())


def margins_of(block: Block, width: float, height: float, least: float = 0) -> tuple[float, float, float, float]:
    """At the top, the bottom, the start and the end. They must leave more than `least` each way."""
    margin = block.length("margin", width)
    top, bottom, start, end = (block.length(side, width, margin) for side in _SIDES)
    if min(width - start - end, height - top - bottom) <= least:
        raise block.page.mistake(block.node.place, "the margins leave no room")
    return top, bottom, start, end
