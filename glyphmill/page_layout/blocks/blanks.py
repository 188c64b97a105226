"""The places on a form that are filled in: boxes, combs and checkboxes. Their frames are in the page's ink."""

from dataclasses import replace

from glyphmill.page import Mark
from glyphmill.page_layout import keys
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.box import Box, NoRoom, Room
from glyphmill.page_layout.content import Content, Origin, content_of
from glyphmill.page_layout.keys import TEXT_KEYS, number, word
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.marks import THICKNESS, ink_of
from glyphmill.page_layout.setting import needed_by, passages_of, text_box

_INSET, _CLEAR = 0.4, 0.15  # along the line, and across it
_WIDEST_PITCH = 1.0


@kind("box", {"frame": "box", "filled": True}, **TEXT_KEYS, frame=word("box", "line", "dotted"), filled=keys.switch)
def box(block: Block, room: Room) -> Box | None:
    size, is_sized = block.look.size, "height" in block
    lines = max(int(room.height / size / block.look.leading), 1) if is_sized and room.height < keys.LONGEST else 1
    inner = Room(max(room.width - 2 * _INSET, 0), room.height - 2 * _CLEAR, room.is_snug)
    text = _entry(block, inner, _content(block), lines)
    width = (text.width if text else 6) + 2 * _INSET if room.is_snug else room.width
    least = (text.height if text else size * block.look.leading) + 2 * _CLEAR
    whole = _around(
        text, min(width, room.width), room.height if is_sized and room.height < keys.LONGEST else least, block
    )
    if block["frame"] == "box":
        whole.marks.append(Mark("box", (0, 0, whole.width, whole.height), THICKNESS))
    else:
        y = whole.height - _CLEAR
        whole.marks.append(
            Mark("line", (0, y, whole.width, y), THICKNESS, dashes=(0.08, 0.2) * (block["frame"] == "dotted"))
        )
    return whole


@kind(
    "comb", {"frame": "box", "filled": True, "cell_width": [1.1, 1.4]},
    **TEXT_KEYS, cells=number(int, 1, 200), cell_width=number(float, 0.6, 5), frame=word("box", "teeth"),
    filled=keys.switch,
)  # fmt: skip
def comb(block: Block, room: Room) -> Box | None:
    """A script or a hand whose letters cannot stand apart gets a plain box."""
    content, size = _content(block), block.look.size
    pitch = block["cell_width"]
    length = len(content.text) if content else 0
    count = block["cells"] or max(int(room.width / pitch / size), 1)
    if content and length > count:
        content = content if content.origin else Content(content.text[:count].strip())
        count = max(count, len(content.text))
    size = min(size, room.width / count / pitch)
    cells = {"fixed_pitch": min(pitch, _WIDEST_PITCH), "letter_spacing": round(max(pitch - _WIDEST_PITCH, 0), 4)}
    cells |= {
        name: None for name in ("word_spacing", "stop_spacing", "scale_x") if name in block.page.row | block.look.cells
    }
    look = block.look._replace(size=size, align="start", bold=False, cells=block.look.cells | cells)
    spaced = replace(block, look=look, memo={})
    passages = passages_of(spaced, content) if content else []
    if content and not (
        len(passages) == 1 and passages[0].is_in_cells and abs(passages[0].width / len(content.text) - pitch) < 0.01
    ):
        block.keys = {**block.keys, "frame": "box"}
        return box(block, room)
    if size < 0.6 * block.look.size:
        raise NoRoom(needed_by(block, content) if content else "")
    step, height = pitch * size, max(pitch, 1.5) * size
    text = _entry(spaced, Room(count * step + 0.01), content, 1)
    whole = _around(text, count * step, max(height, text.height if text else 0), block)
    for own in text.texts if text else ():  # The spacing follows each character, and belongs on both its sides.
        shift = cells["letter_spacing"] * size / 2
        own.x += (-shift if block.page.is_mirrored else shift) - _INSET
    top = 0 if block["frame"] == "box" else 0.65 * whole.height
    whole.marks.append(Mark("line", (0, top, 0, whole.height), THICKNESS, copies=count + 1, step=(step, 0)))
    whole.marks += [
        Mark("line", (0, y, whole.width, y), THICKNESS) for y in sorted({whole.height, whole.height * bool(top)})
    ]
    return whole


@kind("checkbox", {"checked": 0.4}, **TEXT_KEYS, checked=keys.switch)
def checkbox(block: Block, room: Room) -> Box | None:
    """A field that is true or false says whether it is checked."""
    found = block.scope.find(block["field"]) if "field" in block else None
    is_checked = block.anew("checked")
    if found and isinstance(found.data, bool):
        is_checked, block = found.data, replace(block, keys={k: own for k, own in block.keys.items() if k != "field"})
    side, start = 0.8 * block.look.size, 1.5 * block.look.size
    block.look = block.look._replace(align="start")
    if not (text := text_box(block, room._replace(width=max(room.width - start, 0)), content_of(block), "", 2)):
        return None
    text.x, foot = start, (text.baseline or 0) + 0.05
    whole = Box("checkbox", start + text.width, text.height, children=[text], baseline=text.baseline)
    whole.marks.append(Mark("box", (0, foot - side, side, foot), THICKNESS, ink_of(block)))
    if is_checked:
        tick = (0.15 * side, foot - 0.5 * side, 0.42 * side, foot - 0.18 * side, 0.95 * side, foot - 0.95 * side)
        if block.page.is_mirrored:  # A tick is the same in every script.
            tick = tuple(own if at % 2 else side - own for at, own in enumerate(tick))  # type: ignore[assignment]
        whole.marks.append(Mark("line", tick, 0.11 * block.look.size, ink_of(block)))
    return whole


def _content(block: Block) -> Content | None:
    if "is filled" not in block.memo:
        block.memo["is filled"] = block.anew("filled")
    content = content_of(block)
    return content if content and (content.origin == Origin.USERS or block.memo["is filled"]) else None


def _entry(block: Block, room: Room, content: Content | None, lines: int) -> Box | None:
    try:
        return text_box(block, room, content, "", lines)
    except NoRoom as lack:
        if lack.needed_by:
            raise
        return None


def _around(text: Box | None, width: float, height: float, block: Block) -> Box:
    whole = Box("field", width, height, baseline=height / 2 + 0.3 * block.look.size)
    if text:
        text.x, text.y = _INSET, (height - text.height) / 2 if len(text.texts) == 1 else _CLEAR
        whole.children, whole.baseline = [text], text.y + (text.baseline or 0)
    return whole
