"""The places on the image of a blank form: those that are filled in or ticked, and its own printed words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.page import Mark
from glyphmill.page_layout import keys
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.blocks.blanks import comb, filling_of
from glyphmill.page_layout.blocks.stacks import LEVELS
from glyphmill.page_layout.box import Box, Room, Set, if_it_fits
from glyphmill.page_layout.content import Content, content_of
from glyphmill.page_layout.keys import TEXT_KEYS, number, spelled, word
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.laying import lay
from glyphmill.page_layout.marks import ink_of
from glyphmill.page_layout.setting import passages_of, text_box
from glyphmill.page_layout.template import Node, Reader
from glyphmill.pixels.colours import GREY_WEIGHTS
from glyphmill.pixels.photos import paper_of, within
from glyphmill.stages import BLACK, GREY_FLOOR, WHITE
from glyphmill.values import Colour

Edges = tuple[float, float, float, float]  # left, top, right, bottom
_A_LINE, _INSET = 1.4, 0.25  # ems of the text: the height that one needs, and the room at its ends
_NARROWEST, _WIDEST = 0.8, 1.3  # Printed words are as long as the form's own, within these factors.
_PLACED = "is on the image"
_TICKS: dict[str, list[tuple[float, ...]]] = {  # strokes, in shares of the box
    "tick": [(0.15, 0.5, 0.42, 0.85, 1, 0)],
    "cross": [(0.12, 0.12, 0.88, 0.88), (0.88, 0.12, 0.12, 0.88)],
}


def _edges(given: Any, reader: Reader, place: str) -> Edges:
    is_four = isinstance(given, list) and len(given) == 4 and all(type(own) in (int, float) for own in given)
    if not (is_four and 0 <= given[0] < given[2] and 0 <= given[1] < given[3]):
        raise GlyphmillError(
            f"{reader.where(place)}: it takes [left, top, right, bottom] in pixels of the image, from its top left "
            "corner. The last two are not a width and a height."
        )
    return tuple(given)


def _tick(given: Any, reader: Reader, place: str) -> bool | str:
    return given if isinstance(given, bool) else keys.name(spelled(given), reader, place)


def regions(given: Any, reader: Reader, place: str) -> list[Node]:
    """A table by the names of fields. Each is the keys of a region, or just its edges."""
    if not isinstance(given, dict):
        raise GlyphmillError(f"{reader.where(place)}: it takes a table, with a line NAME = {{ at = ... }} for each.")
    tables = {name: own if isinstance(own, dict) else {"at": own} for name, own in given.items()}
    return [_placed({"kind": "region", "field": name} | own, reader, f"{place}.{name}") for name, own in tables.items()]


def printed_words(given: Any, reader: Reader, place: str) -> list[Node]:
    if not (isinstance(given, list) and all(isinstance(own, dict) and "text" in own for own in given)):
        raise GlyphmillError(f'{reader.where(place)}: it takes a list of {{ text = "...", at = ... }}.')
    return [_placed({"kind": "printed"} | own, reader, f"{place}[{at + 1}]") for at, own in enumerate(given)]


def _placed(table: dict[str, Any], reader: Reader, place: str) -> Node:
    if "at" not in (node := reader.block(table, place)).keys:
        raise GlyphmillError(f"{reader.where(place)}: it needs at = [left, top, right, bottom].")
    found: Node = node
    return found


def on_the_image(sheet: Box, block: Block) -> Box:
    """The sheet with its image, and with what stands at places on that."""
    image = block.page.image
    assert image
    wiped, boxes = [], []
    for own in (*block.children("printed"), *block.children("regions")):
        own.memo[_PLACED] = True
        left, top, right, bottom = shares = _shares(own, image.size)
        if box := lay(own, Room((right - left) * sheet.width, (bottom - top) * sheet.height)):
            box.x, box.y = box.x + left * sheet.width, box.y + top * sheet.height
            boxes.append(box)
        wiped += [shares] * (own.node.kind == "printed")
    sheet.children += _in_reading_order(boxes, block.page.is_right_to_left)
    sheet.marks.append(
        Mark(
            "picture",
            (0, 0, sheet.width, sheet.height),
            photo=image.file.name,
            crop=block.page.crop,
            wiped=tuple(wiped),
        )
    )
    return sheet


def _shares(block: Block, size: tuple[int, int]) -> Edges:
    (left, top, right, bottom), (wide, high) = block["at"], size
    if right > wide or bottom > high:
        raise GlyphmillError(
            f"{block.page.workshop.template.name}, {block.node.place}: it lies outside the image, which has {wide} x "
            f"{high} pixels."
        )
    if "each" in block:
        rows, at = block.get("rows", 1), block.position or 0
        if at >= rows:
            raise block.page.mistake(block.node.place, f"{block['each']} has more entries than the {rows} rows")
        top, bottom = (top + (bottom - top) * own / rows for own in (at, at + 1))
    return left / wide, top / high, right / wide, bottom / high


def _in_reading_order(boxes: Sequence[Box], is_right_to_left: bool) -> list[Box]:
    """A box is in the line of a higher one if it begins above that one's middle."""
    lines: list[list[Box]] = []
    for box in sorted(boxes, key=lambda own: own.y):
        if not lines or box.y > min(own.y + own.height / 2 for own in lines[-1]):
            lines.append([])
        lines[-1].append(box)
    return [box for line in lines for box in sorted(line, key=lambda own: own.x, reverse=is_right_to_left)]


@kind(
    "region", {"filled": True, "valign": "middle", "stray": 0.3, "mark": ["tick", "cross"], "checked": 0.4},
    **TEXT_KEYS, at=_edges, filled=keys.switch, valign=word(*LEVELS), stray=number(float, 0, 1),
    rows=number(int, 1, 1_000), cells=number(int, 1, 200), tick=_tick, mark=word(*_TICKS), checked=keys.switch,
)  # fmt: skip
def region(block: Block, room: Room) -> Box:
    _check_its_place(block)
    if block["tick"]:
        return _tick_box(block, room)
    block.look = block.look._replace(size=min(block.look.size, room.height / _A_LINE))
    whole, found = Box("field", room.width, room.height), block.scope.find(block["field"])
    content = None if found and found.data in ("", []) else filling_of(block)
    if content and (text := if_it_fits(_combed if block["cells"] else _written, block, room, content)):
        whole.children.append(text)
    return whole


def _check_its_place(block: Block) -> None:
    if _PLACED not in block.memo:
        raise block.page.mistake(block.node.place, "it can stand only in the regions or the printed words of a page")


def _written(block: Block, room: Room, content: Content) -> Box | None:
    inset, dice = min(_INSET * block.look.size, room.width / 10), block.page.dice
    lines = max(int(room.height / block.look.size / block.look.leading), 1)
    if not (text := text_box(block, Room(room.width - 2 * inset, room.height), content, "", lines)):
        return None
    level = LEVELS[block.get("valign", "middle")]
    text.x, text.y = inset, (room.height - text.height) * (level + block.get("stray", 0) * (dice.fraction() - level))
    # An entry strays from its edge by an em or two, as far as the longest of its lines leaves room.
    shift = (
        block.get("stray", 0)
        * dice.fraction()
        * min(text.width - max(own.width for own in text.texts), 4 * block.look.size)
    )
    for own in text.texts:
        own.x, own.room = own.x + shift * (1 - 2 * own.anchor), text.width - shift * abs(1 - 2 * own.anchor)
    return text


def _combed(block: Block, room: Room, content: Content) -> Box | None:
    if content.origin and len(content.text) > block["cells"]:
        counts = f"{len(content.text)} characters, and the comb has {block['cells']} cells"
        raise block.page.mistake(block.node.place, f"{content.text[:40]!r} has {counts}")
    step = room.width / block["cells"]
    look = block.look._replace(size=min(block.look.size, step / 0.6))
    cells = replace(block, look=look, keys={**block.keys, "cell_width": step / look.size, "frame": "box"})
    if box := comb(cells, Room(room.width + 1e-6, room.height)):
        box.kind, box.marks, box.y = "", [], (room.height - box.height) / 2
        box.height = min(box.height, room.height - box.y)
    return box


def _tick_box(block: Block, room: Room) -> Box:
    dice, wanted, stray = block.page.dice, block["tick"], 0.12 * block.get("stray", 0) + 0.03
    if found := block.scope.find(block["field"]):
        values = [spelled(own).strip().casefold() for own in (found.data if type(found.data) is list else [found.data])]
        is_ticked = wanted.casefold() in values if wanted is not True else any(map(keys.says_yes, values))
    else:
        is_ticked = block.page.record is None and bool(block.anew("checked"))
    box = Box("checked_box" if is_ticked else "checkbox", room.width, room.height, is_overlaid=is_ticked)
    box.field_name = "" if wanted is True else f"{found.path if found else block['field']}.{wanted}"
    for stroke in _TICKS[block.get("mark", "tick")] if is_ticked else ():
        points = ((own + stray * dice.between(-1.0, 1.0)) * room[at % 2] for at, own in enumerate(stroke))
        box.marks.append(Mark("line", tuple(points), 0.1 * min(room.width, room.height, 1.5), ink_of(block)))
    return box


@kind("printed", {"font": "sans-serif", "case": "keep"}, at=_edges, text=keys.texts)
def printed(block: Block, room: Room) -> Box | None:
    """The form's own words are wiped off its image and printed again in their colour, so that their boxes are exact."""
    _check_its_place(block)
    page = block.page
    plan = page.workshop.plans[tuple(row := page.row | block.look.cells)]
    shaping = (name for step in (*plan.layout, *plan.outline) for name in step.columns if name != "direction")
    plain = {name: None for name in shaping if row.get(name) is not None}
    block.look = block.look._replace(cells=plain | {"foreground": "others", "stroke_fill": _colour_of(block)})
    if not (content := content_of(block)):
        return None
    if len(passages := passages_of(block, content)) != 1:
        raise page.mistake(block.node.place, "it takes one line of text. Give each line its own box")
    (ink,) = page.workshop.measurer.extents(page.row, [(content.text, passages[0].cells)])
    size = min(room.height / (ink.bottom - ink.top), room.width / ink.length / _NARROWEST)
    stretch = round(min(room.width / ink.length / size, _WIDEST), 3)
    y = (room.height - (ink.bottom + ink.top) * size) / 2
    cells = passages[0].cells | {"scale_x": stretch}
    text = Set(content.text, 0, y, size, room.width, room.width, cells, 0.5, needed_by=block.node.place)
    return Box("printed", room.width, room.height, texts=[text])


def _colour_of(block: Block) -> Colour:
    """That of the pixels in its place that are least like the paper there."""
    image = block.page.image
    assert image
    pixels, box = block.page.photos.pixels(image.file.name), _shares(block, image.size)
    paper, inside = paper_of(pixels, box) @ GREY_WEIGHTS, within(pixels, box).reshape(-1, 3)
    if (distances := abs(inside @ GREY_WEIGHTS - paper)).max() < GREY_FLOOR:  # They are faint, or wiped off already.
        return BLACK if paper > 127 else WHITE
    return Colour(*np.rint(inside[distances >= 0.9 * distances.max()].mean(axis=0)).astype(int).tolist())
