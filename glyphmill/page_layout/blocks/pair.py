"""A key and its value."""

from glyphmill.page_layout import keys
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.blocks.stacks import levelled
from glyphmill.page_layout.box import Box, Room
from glyphmill.page_layout.keys import length, word
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.laying import lay, lay_whole
from glyphmill.page_layout.marks import line

_KEY_SHARE = 0.65  # the most of the room that a key takes from a long value
_CLEAR = 0.5  # between a leader and the texts


@kind(
    "pair", {"key": {}, "value": {}, "gap": [1, 1.6]},
    key=keys.text_or_block, value=keys.text_or_block, key_width=length(), gap=length(), spread=keys.switch,
    leader=word("none", "dotted", "dashed", "solid"),
)  # fmt: skip
def pair(block: Block, room: Room) -> Box | None:
    """Without its value it is left out."""
    key_block, value_block = block.child("key"), block.child("value")
    if value_block is None:
        return None
    gap, key_width = block.length("gap", room.width), block.length("key_width", room.width, None)
    is_spread = block["spread"] and not room.is_snug
    value = None
    if is_spread or value_block.node.kind == "line":  # A short value leaves its key more room.
        least = min(key_width or room.width, (1 - _KEY_SHARE) * room.width)
        if (value := lay_whole(value_block, Room(max(room.width - least - gap, 0), room.height, True))) is None:
            return None
    most = room.width - gap - value.width if value else _KEY_SHARE * room.width
    key_room = Room(max(min(key_width or most, most), 0), room.height, not key_width)
    key = lay(key_block, key_room) if key_block else None
    start = key.width + gap if key else 0
    value = value or lay_whole(value_block, Room(max(room.width - start, 0), room.height, room.is_snug))
    if value is None:
        return None
    value.x = room.width - value.width if is_spread else start
    for box, name in ((key, "key"), (value, "value")):
        if box and box.kind == "line":
            box.kind = name
    whole = levelled(list(filter(None, [key, value])))
    whole.kind, leader = "pair", block.get("leader", "none")
    first = max((own.x + own.width for own in key.texts), default=key.width) + _CLEAR if key else 0
    if leader != "none" and whole.baseline and value.x - _CLEAR - first > 1:
        whole.marks.append(line(block, (first, whole.baseline), (value.x - _CLEAR, whole.baseline), stroke=leader))
    return whole
