"""What is done for every block, whatever its kind: its size, its frame and its place."""

import math
from collections.abc import Sequence

from glyphmill.page_layout.block import Block
from glyphmill.page_layout.box import SLACK, Box, NoRoom, Room, if_it_fits
from glyphmill.page_layout.keys import FIT, SIDES
from glyphmill.page_layout.kinds import all_kinds
from glyphmill.page_layout.marks import frame, tint

_PADDING = 0.4  # inside a border or a shade


def lay(block: Block, room: Room) -> Box | None:
    """None if it has nothing to show, or has no room and can be done without."""
    return if_it_fits(lay_whole, block, room)


def lay_whole(block: Block, room: Room) -> Box | None:
    """Raises NoRoom."""
    if block.more:  # Only a stack repeats.
        return next(filter(None, (lay_whole(own, room) for own in block.more())), None)
    try:
        return _laid(block, room)
    except NoRoom as lack:
        # It may have given up before it came to a text that the page needs.
        may_be_needed = block.node.has_given_text and not (lack.needed_by or block.is_spare)
        if may_be_needed and room.height != math.inf and (whole := _laid(block, room._replace(height=math.inf))):
            raise whole.no_room() from None
        raise


def _laid(block: Block, room: Room) -> Box | None:
    border, shade, before = block["border"], block["shade"], block.length("before", room.height)
    padding = block.length("padding", room.width, _PADDING if border or shade else 0)
    width = block.length("width", room.width, None)
    height = block.length("height", room.height, None)
    is_snug = block["width"] == FIT or (room.is_snug and width is None)
    outer = min(width or math.inf, room.width), room.height - before if height is None else height
    is_sized = height is not None
    inner = Room(
        max(outer[0] - 2 * padding, 0), outer[1] - 2 * padding, is_snug, room.may_split and not is_sized, is_sized
    )
    if (box := all_kinds()[block.node.kind].lay_out(block, inner)) is None:
        return None
    box.check_height(inner.height)
    box.height = max(box.height, (height or 0) - 2 * padding)
    if padding or border or shade:
        box = _framed(box, padding)
        box.marks += [tint(box.width, box.height, shade)] if shade else []
        box.marks += [frame(block, 0, 0, box.width, box.height, border)] if border else []
    box.kind, box.field_name = block.get("label", box.kind), _field_name(block) or box.field_name
    box.row, box.angle = block.position if box.row is None else box.row, box.angle + block.get("angle", 0)
    box.y, box.after = before, block.length("after", room.height)
    if not room.is_snug:
        box.x = side_of(block) * (room.width - box.width)
    box.check_height(room.height)
    return box


def side_of(block: Block) -> float:
    """From 0 at the start of its room to 1 at the end."""
    return SIDES.get(block.get("place", block.look.align), 0)


def floats(block: Block) -> bool:
    return "x" in block or "y" in block


def with_floats(whole: Box, blocks: Sequence[Block], most: float) -> Box:
    """Those of the blocks that have places of their own are put over it. It grows to hold them, up to `most`."""
    natural = whole.height
    for block in filter(floats, blocks):
        stays_inside = natural and ("y" not in block or block.keys["y"].is_percent)
        if box := if_it_fits(_floated, block, whole.width, natural if stays_inside else most):
            whole.children.append(box)
            whole.height = max(whole.height, box.y + box.height)
    return whole


def _floated(block: Block, width: float, height: float) -> Box | None:
    """Over a box of this size. Turned, it is moved as far as it must be to stay inside."""
    x, y = block.length("x", width), block.length("y", height)
    is_free = block["width"] == FIT  # so that it can give way toward the start
    room = Room(width, height) if is_free or "width" in block else Room(width - x, height)
    if (box := lay(block, room if is_free or "height" in block else room._replace(height=height - y))) is None:
        return None
    cosine, sine = abs(math.cos(math.radians(box.angle))), abs(math.sin(math.radians(box.angle)))
    across, down = (box.width * cosine + box.height * sine) / 2, (box.width * sine + box.height * cosine) / 2
    if 2 * across > width + SLACK or 2 * down > height + SLACK:
        raise box.no_room()
    box.check_height(height)
    x = x if "x" in block else box.x
    box.x = min(max(x + box.width / 2, across), width - across) - box.width / 2
    box.y = min(max(y + box.height / 2, down), height - down) - box.height / 2
    return box


def _framed(box: Box, padding: float) -> Box:
    """The frame takes over the box's part in the ground truth."""
    outer = Box(box.kind, box.width + 2 * padding, box.height + 2 * padding, children=[box], field_name=box.field_name)
    outer.baseline, outer.rest = None if box.baseline is None else box.baseline + padding, box.rest
    outer.is_overlaid = box.is_overlaid
    box.kind, box.field_name, box.x, box.y = "", "", padding, padding
    return outer


def _field_name(block: Block) -> str:
    """A table or a list has that of its list, and so has an entry that has none of its own."""
    if block.position is None:
        return block.path_of("each") or block.path_of("field")
    return block.path_of("field") or block.scope.path
