"""Blocks that hold others: below each other, side by side, or flowing through columns."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from glyphmill.page_layout import keys
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.box import Box, NoRoom, Room
from glyphmill.page_layout.keys import FIT, Key, length, number, word
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.laying import floats, lay, lay_whole, side_of, with_floats
from glyphmill.page_layout.marks import line

LEVELS = {"top": 0.0, "middle": 0.5, "bottom": 1.0}
STACK_KEYS: dict[str, Key] = {"blocks": keys.blocks, "gap": length(), "valign": word(*LEVELS)}
_ROUNDS_WITHOUT_A_FOOT, _IDLE_ROUNDS = 4, 20
_LEAST_SHARE = 3.0  # ems that a block with no width of its own is left


@kind("stack", **STACK_KEYS)
def stack(block: Block, room: Room, is_full: bool | None = None) -> Box | None:
    """If it `is_full`, it is as high as its room."""
    children, gap = block.children(), block.length("gap", room.height)
    laid: dict[int, list[Box]] = {}
    left, is_short = room.height, False
    # What fills comes last, to take what the others leave. After a failure, chosen text yields to given text too.
    yields = room.height != math.inf and block.page.attempt > 0
    order = [(own.node.fills, yields and not own.node.has_given_text, at) for at, own in enumerate(children)]
    for *_, at in sorted(order):
        if not floats(children[at]):
            laid[at], lacks = poured(deque([children[at]]), Room(room.width, left, room.is_snug), gap)
            is_short |= lacks
            left -= sum(box.foot + gap for box in laid[at])
    boxes = [box for at in sorted(laid) for box in laid[at]]
    used = _one_below_another(boxes, gap)
    is_full = room.height != math.inf and (room.is_sized if is_full is None else is_full)
    width = max((box.width for box in boxes), default=0) if room.is_snug and boxes else room.width
    height = room.height if is_full else used
    for at in laid:
        for box in laid[at]:
            box.y += LEVELS[block.get("valign", "top")] * (height - used)
            box.x = side_of(children[at]) * (width - box.width) if room.is_snug else box.x
    whole = with_floats(Box("", width, height, children=list(boxes)), children, room.height)
    whole.baseline = boxes[0].y + boxes[0].baseline if boxes and boxes[0].baseline is not None else None
    if is_short and not whole.children:
        raise NoRoom
    return whole if whole.children or is_full else None


def poured(waiting: deque[Block], room: Room, gap: float) -> tuple[list[Box], bool]:
    """The boxes of those that fit, and whether any did not. Where the room may be split, that one stays waiting."""
    boxes: list[Box] = []
    left, rounds, idle, is_short = room.height, 0, 0, False
    while waiting:
        block = waiting.popleft()
        if block.more:
            rounds, idle = rounds + 1, idle + 1
            if idle <= _IDLE_ROUNDS and (left != math.inf or rounds <= _ROUNDS_WITHOUT_A_FOOT):
                waiting.extendleft([block, *(replace(own, is_spare=True) for own in reversed(block.more()))])
            continue
        try:
            box = None if floats(block) else lay_whole(block, room._replace(height=left))
        except NoRoom as lack:
            if boxes and room.may_split:
                waiting.appendleft(block)
                break
            if lack.needed_by and not block.is_spare:
                raise
            box, idle, is_short = None, idle + _IDLE_ROUNDS // 3, True
        if box:
            boxes.append(box)
            left, idle = left - box.foot - gap, idle * (box.foot + gap <= 0)
            if box.rest:
                waiting.appendleft(box.rest)
                break
    return boxes, is_short


@kind("row", {"gap": 1}, **STACK_KEYS)
def row(block: Block, room: Room) -> Box | None:
    children = block.children()
    boxes = side_by_side([own for own in children if not floats(own)], room, block.length("gap", room.width))
    present, height = [box for box in boxes if box], room.height if room.is_sized else 0
    whole = levelled(present, LEVELS[block.get("valign", "top")], height) if present else Box("", room.width, height)
    whole.width = whole.width if room.is_snug else room.width
    return whole if with_floats(whole, children, room.height).children else None


def side_by_side(blocks: Sequence[Block], room: Room, gap: float) -> list[Box | None]:
    free = room.width - gap * (len(blocks) - 1)
    snug = [at for at, own in enumerate(blocks) if own["width"] == FIT or (room.is_snug and "width" not in own)]
    widths = [own.length("width", free, None) for own in blocks]
    boxes: dict[int, Box | None] = {}
    for at in snug:
        left = free - sum(_LEAST_SHARE if own is None else own for own in widths) + _LEAST_SHARE
        boxes[at] = box = lay(blocks[at], Room(max(left, free / len(blocks), 0), room.height, is_snug=True))
        widths[at] = box.width if box else -gap
    x = 0.0
    for at, width in enumerate(shared_out(widths, free)):
        if at not in boxes:
            boxes[at] = lay(without_width(blocks[at]), Room(width, room.height))
        if box := boxes[at]:
            box.x += x
        x += width + gap
    return [boxes[at] for at in range(len(blocks))]


def shared_out(widths: Sequence[float | None], free: float) -> list[float]:
    """Those that are None share what is left. If there is too little, all are narrowed."""
    given, open_ones = sum(own or 0 for own in widths), widths.count(None)
    share = max((free - given) / open_ones, _LEAST_SHARE) if open_ones else 0
    factor = min(max(free, 0) / max(given + share * open_ones, 1e-9), 1)
    return [factor * (share if own is None else own) for own in widths]


def without_width(block: Block) -> Block:
    """For a block whose room has been made as wide as it asks."""
    block.keys = {key: value for key, value in block.keys.items() if key != "width"}
    return block


def levelled(boxes: list[Box], level: float = 0, height: float = 0) -> Box:
    """At the top, their first baselines meet."""
    baseline = max((box.y + box.baseline for box in boxes if box.baseline is not None), default=None)
    for box in boxes if not level else ():
        box.y = box.y if box.baseline is None or baseline is None else baseline - box.baseline
    height = max(height, *(box.foot for box in boxes))
    for box in boxes:
        box.y += level * (height - box.foot)
    width = max(box.x + box.width for box in boxes)
    return Box("", width, height, children=boxes, baseline=None if level else baseline)


@kind(
    "columns", {"count": 2, "gutter": [1.2, 2.5]},
    blocks=keys.blocks, gap=length(), count=number(int, 1, 20), gutter=length(), divider=number(float, 0, 1),
)  # fmt: skip
def columns(block: Block, room: Room) -> Box | None:
    count, gutter, gap = block.get("count", 1), block.length("gutter", room.width), block.length("gap", room.height)
    width = max((room.width - gutter * (count - 1)) / count, 0)
    children = block.children()
    waiting, whole = deque(children), Box("", room.width, 0)
    for at in range(count):
        # With no foot to reach, each column takes its share of the blocks.
        is_open = room.height == math.inf
        own = deque(waiting.popleft() for _ in range(math.ceil(len(waiting) / (count - at)))) if is_open else waiting
        if boxes := poured(own, Room(width, room.height, may_split=True), gap)[0]:
            column = Box("column", width, _one_below_another(boxes, gap), at * (width + gutter), children=boxes)
            whole.children.append(column)
            whole.height = max(whole.height, column.height)
    for left_over in waiting:
        if not (left_over.more or left_over.is_spare or floats(left_over)):
            lay(left_over, Room(width, 0))  # It raises if the page needs it.
    if divider := block["divider"]:
        places = (column.x - gutter / 2 for column in whole.children[1:])
        whole.marks += [line(block, (x, 0), (x, whole.height), divider) for x in places]
    return whole if with_floats(whole, children, room.height).children else None


def _one_below_another(boxes: Sequence[Box], gap: float) -> float:
    """It gives the foot of the last."""
    y = 0.0
    for box in boxes:
        box.y += y
        y = box.foot + gap
    return boxes[-1].y + boxes[-1].height if boxes else 0
