"""A block's text as lines in its room. What is too long is wrapped, made smaller and, if it is not the user's, cut."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from glyphmill.errors import describe_character
from glyphmill.page import MAX_LINE
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.box import SLACK, Box, NoRoom, Room, Set
from glyphmill.page_layout.content import Content, Origin
from glyphmill.page_layout.keys import SIDES
from glyphmill.page_layout.measuring import Passage, measured
from glyphmill.page_layout.wrapping import Line, wrapped
from glyphmill.text.bidi import bidi_levels
from glyphmill.text.sources.corpus.hyphenation import HYPHEN
from glyphmill.text.sources.corpus.stretches import UNSPACED
from glyphmill.text.unicode import pattern

_SHRINKING = (1, 0.92, 0.84, 0.76, 0.68, 0.6)
_OF_CHOSEN_TEXT = 3  # So many of those are tried before words are left out.
_ABOVE = 0.8  # of a line that is one em high
_CLEARANCE = 0.04
_WIDEST_SPACE, _WIDEST_GAP = 0.9, 0.2  # what justifying may add to a space, and between characters where there is none
_BREATH = 0.3  # by which a text may come out longer than its box, before it is narrowed


class Row(NamedTuple):
    """One line of a block."""

    passage: Passage
    line: Line
    indent: float = 0
    is_last: bool = True  # of its paragraph


def needed_by(block: Block, content: Content | None) -> str:
    origin = content.origin if content else Origin.CHOSEN
    is_needed = origin == Origin.USERS or (origin == Origin.MADE and block.page.insists)
    return block.node.place if is_needed else ""


def passages_of(block: Block, content: Content) -> list[Passage]:
    """One for each line of the text. None at all if it cannot be drawn."""
    if block.memo.get("measured") is not content:
        found = [measured(block.page, block.look, text, content.spans) for text in content.text.split("\n")]
        if not all(found) and content.origin == Origin.USERS:
            draws = block.page.workshop.library.draws
            lacking = next((own for own in content.text if not draws(own)), None)
            cause = f"no font draws {describe_character(lacking)}" if lacking else "no font sets it rightly"
            raise block.page.mistake(block.node.place, f"cannot draw {content.text[:40]!r}, since {cause}")
        block.memo |= {"measured": content, "passages": found if all(found) else []}
    return list(block.memo["passages"])


def rows_of(
    block: Block, passages: Sequence[Passage], width: float, first: float = 0, others: float = 0, hyphen: float = 0
) -> list[Row]:
    """Lengths are in ems of the text."""
    return [
        Row(passage, line, others if line.start else first, line.stop == len(passage.text))
        for passage in passages
        for line in wrapped(passage, width, block.page.language, first, others, hyphen)
    ]


def text_box(
    block: Block, room: Room, content: Content | None, kind: str, max_lines: float = 1, hanging: int = 0
) -> Box | None:
    """Lines after the first begin under its character `hanging`."""
    if not (content and (passages := passages_of(block, content))):
        return None
    most, needed = max(block.get("max_lines", max_lines), len(passages)), needed_by(block, content)
    others = passages[0].reached[min(hanging, len(passages[0].text))]

    def rows_at(size: float) -> list[Row]:
        return rows_of(block, passages, room.width / size, 0, others)

    def fit(rows: Sequence[Row], size: float) -> bool:
        is_low_enough = height_of(block, rows) * size <= room.height + SLACK
        return len(rows) <= most and is_low_enough and all(fits(row, room.width / size) for row in rows)

    sizes = [block.look.size * own for own in _SHRINKING[: None if content.origin else _OF_CHOSEN_TEXT]]
    may_wait = room.may_split or not needed  # Then a lack of height is no reason to be smaller than its fellows.
    if may_wait and height_of(block, [Row(passages[0], Line(0, 0, 0))]) * sizes[0] > room.height + SLACK:
        raise NoRoom(needed)
    for size in sizes if content.origin else sizes[:1]:
        if fit(rows := rows_at(size), size):
            return box_of(block, room, rows, size, kind, content)
    for size in sizes if content.origin != Origin.USERS else ():
        rows = rows_at(size)
        if count := next((n for n in range(int(min(most, len(rows))), 0, -1) if fit(rows[:n], size)), 0):
            kept = [*rows[: count - 1], rows[count - 1]._replace(is_last=True)]
            return box_of(block, room, kept, size, kind, content)
    raise NoRoom(needed)


def fits(row: Row, width: float) -> bool:
    return row.indent + row.line.width <= width + SLACK and row.line.stop - row.line.start < MAX_LINE


def spacing_of(block: Block, passages: Sequence[Passage]) -> tuple[float, float, float]:
    """In ems of the text: the room above the first baseline, from one to the next, and below the last."""
    leading = block.look.leading
    ascent, descent = max(own.ascent for own in passages), max(own.descent for own in passages)
    above = (leading - 1) / 2 + _ABOVE
    pitch = max(leading, ascent + descent + _CLEARANCE)
    return max(above, ascent + _CLEARANCE / 2), pitch, max(leading - above, descent + _CLEARANCE / 2)


def height_of(block: Block, rows: Sequence[Row]) -> float:
    above, pitch, below = spacing_of(block, [row.passage for row in rows])
    return above + pitch * (len(rows) - 1) + below


def lines_within(block: Block, passages: Sequence[Passage], height: float) -> float:
    above, pitch, below = spacing_of(block, passages)
    return max((height + SLACK - above - below) // pitch + 1, 0) if height != math.inf else height


def box_of(
    block: Block, room: Room, rows: Sequence[Row], size: float, kind: str, content: Content | None = None
) -> Box:
    """The rows are of the `content`, or else of the page's prose."""
    page, align, needed = block.page, block.look.align, needed_by(block, content)
    above, pitch, below = spacing_of(block, [row.passage for row in rows])
    width = size * max(row.indent + row.line.width for row in rows) if room.is_snug else room.width
    box = Box(kind, width, size * (above + pitch * (len(rows) - 1) + below), baseline=size * above)
    box.field_value = _value_in(rows, content.value) if content and content.value else ""
    for at, (passage, line, indent, is_last) in enumerate(rows):
        text = passage.text[line.start : line.stop] + HYPHEN * line.is_broken
        cells, length, most = passage.cells_of(line.start, line.stop), line.width * size, width - indent * size
        if align == "justify" and not is_last and 0 < (most - length) / size <= _most_slack(text):
            cells["justify"], length = round(most / length - 1, 4), most
        # A line goes the way of its paragraph, whatever its own first letter is.
        is_cut = len(text) < len(passage.text) and not (page.is_vertical or passage.text.isascii())
        if is_cut and bool(bidi_levels(text, page.row.get("direction") or "auto")[1]) != passage.is_right_to_left:
            cells["direction"] = "rtl" if passage.is_right_to_left else "ltr"
        anchor = SIDES.get(align, 0)
        anchor = 1 - anchor if page.is_right_to_left and not page.is_mirrored else anchor
        x, y = indent * size + anchor * (most - length), size * (above + pitch * at)
        box.texts.append(Set(text, x, y, size, length, most + _BREATH * size, cells, anchor, needed_by=needed))
    return box


def _value_in(rows: Sequence[Row], value: str) -> str:
    """Nothing, if the text was cut short before the end of it."""
    shown = "".join(row.passage.text[row.line.start : row.line.stop] for row in rows)
    return value[:MAX_LINE] if value.replace(" ", "") in shown.replace(" ", "") else ""


def _most_slack(text: str) -> float:
    """Any more would part the line into several."""
    is_unspaced = not text.isascii() and pattern(UNSPACED).search(text)
    return text.count(" ") * _WIDEST_SPACE + (len(text) - 1) * _WIDEST_GAP * bool(is_unspaced)
