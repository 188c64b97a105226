"""A line across, and empty space."""

from glyphmill.page_layout.block import Block
from glyphmill.page_layout.box import Box, Room
from glyphmill.page_layout.keys import number, word
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.marks import STROKES, THICKNESS, line


@kind("rule", {"stroke": "solid"}, stroke=word(*STROKES), thickness=number(float, 0.01, 2))
def rule(block: Block, room: Room) -> Box:
    thickness = block.get("thickness", THICKNESS)
    height = 3 * thickness + 0.3
    mark = line(block, (0, height / 2), (room.width, height / 2), thickness, block["stroke"])
    return Box("rule", room.width, height, marks=[mark])


@kind("space", {"height": 1})
def space(_block: Block, room: Room) -> Box:
    return Box("", room.width, 0)
