"""Blocks that are one short text."""

from dataclasses import replace

from glyphmill.page_layout.block import Block
from glyphmill.page_layout.box import Box, Room
from glyphmill.page_layout.content import Content, content_of, names_its_text
from glyphmill.page_layout.keys import TEXT_KEYS
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.setting import text_box

_HAN_DIGITS = str.maketrans("0123456789", "〇一二三四五六七八九")


@kind("line", **TEXT_KEYS)
def line(block: Block, room: Room) -> Box | None:
    return text_box(block, room, content_of(block), "line")


@kind("heading", {"bold": True, "size": [1.2, 1.6]}, **TEXT_KEYS)
def heading(block: Block, room: Room) -> Box | None:
    return text_box(block, room, content_of(block, (2, 6)), "heading", max_lines=3)


@kind("page_number", **TEXT_KEYS)
def page_number(block: Block, room: Room) -> Box | None:
    page = block.page
    number = page.supply.digits(str(int(500 ** page.dice.held("page number"))))
    if page.is_vertical and page.workshop.stock.script == "Hani":  # Alone and on its side, a 1 would be a dash.
        number = upright if page.supply.draws(upright := number.translate(_HAN_DIGITS)) else number
    return text_box(block, room, content_of(block) if names_its_text(block) else Content(number), "page_number")


@kind(
    "stamp",
    {
        "x": ["5%", "70%"], "y": ["5%", "90%"], "angle": [-25, 25], "width": "fit", "size": [1.4, 2.4], "bold": True,
        "border": [0.08, 0.2], "padding": [0.3, 0.6], "align": "center", "case": "upper",
        "style": {"stroke_fill": "choice((175,35,45):3,(35,55,160):2,(100,45,140))"},
    },
    **TEXT_KEYS,
)  # fmt: skip
def stamp(block: Block, room: Room) -> Box | None:
    box = text_box(block, room, content_of(block, (1, 2)), "stamp", max_lines=2)
    return box and replace(box, is_overlaid=True)
