"""The places on a form that are filled in: boxes, combs and checkboxes. Their frames are in the page's ink."""

from dataclasses import replace

from glyphmill.page import Mark
from glyphmill.page_layout import keys
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.box import Box, NoRoom, Room, if_it_fits
from glyphmill.page_layout.content import Content, Origin, content_of
from glyphmill.page_layout.keys import TEXT_KEYS, number, word
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.marks import THICKNESS, ink_of
from glyphmill.page_layout.setting import needed_by, passages_of, text_box

_INSET, _CLEAR = 0.4, 0.15  # along the line, and across it
_WIDEST_PITCH, _SMALLEST = 1.0, 0.6
_DOTS = 0.08, 0.2
_OFF_THE_PITCH = ("word_spacing", "stop_spacing", "scale_x", "hand_width", "hand_stride", "hand_ascenders")
_MOST_SLANTED = 0.25  # Any hand keeps nearly upright in a comb.


@kind("box", {"frame": "box", "filled": True}, **TEXT_KEYS, frame=word("box", "line", "dotted"), filled=keys.switch)
def box(block: Block, room: Room) -> Box | None:
    size = block.look.size
    lines = max(int(room.height / size / block.look.leading), 1) if room.is_sized else 1
    inner = Room(max(room.width - 2 * _INSET, 0), room.height - 2 * _CLEAR, room.is_snug)
    text = if_it_fits(text_box, block, inner, filling_of(block), "", lines)
    width = (text.width if text else 6) + 2 * _INSET if room.is_snug else room.width
    least = (text.height if text else size * block.look.leading) + 2 * _CLEAR
    whole = _around(text, min(width, room.width), room.height if room.is_sized else least, block)
    if block["frame"] == "box":
        whole.marks.append(Mark("box", (0, 0, whole.width, whole.height), THICKNESS))
    else:
        y, dashes = whole.height - _CLEAR, _DOTS if block["frame"] == "dotted" else ()
        whole.marks.append(Mark("line", (0, y, whole.width, y), THICKNESS, dashes=dashes))
    return whole


@kind(
    "comb", {"frame": "box", "filled": True, "cell_width": [1.1, 1.4]},
    **TEXT_KEYS, cells=number(int, 1, 200), cell_width=number(float, 0.6, 5), frame=word("box", "teeth"),
    filled=keys.switch,
)  # fmt: skip
def comb(block: Block, room: Room) -> Box | None:
    """A script or a hand whose letters cannot stand apart gets a plain box."""
    content, pitch = filling_of(block), block.get("cell_width", 1.2)
    count = block["cells"] or max(int(room.width / pitch / block.look.size), 1)
    if content and len(content.text) > count:
        content = content if content.origin else Content(content.text[:count].strip())
        count = max(count, len(content.text))
    spacing = round(max(pitch - _WIDEST_PITCH, 0), 4)
    cells = block.look.cells | {"fixed_pitch": min(pitch, _WIDEST_PITCH), "letter_spacing": spacing}
    cells |= {name: None for name in _OFF_THE_PITCH if name in cells or name in block.page.row}
    if slant := (block.page.row | cells).get("hand_slant"):
        cells["hand_slant"] = min(max(slant, -_MOST_SLANTED), _MOST_SLANTED)
    size = min(block.look.size, room.width / count / pitch)
    spaced = replace(block, look=block.look._replace(size=size, align="start", bold=False, cells=cells), memo={})
    if content and not _takes_cells(spaced, content, pitch):
        block.keys = {**block.keys, "frame": "box"}
        return box(block, room)
    if size < _SMALLEST * block.look.size:
        raise NoRoom(needed_by(block, content))

    width = count * pitch * size
    text = if_it_fits(text_box, spaced, Room(width + 0.01), content, "")
    whole = _around(text, width, max(max(pitch, 1.5) * size, text.height if text else 0), block)
    for own in text.texts if text else ():  # The spacing follows each character, and belongs on both its sides.
        own.x += spacing * size / (-2 if block.page.is_mirrored else 2) - _INSET
    is_closed, foot = block["frame"] == "box", whole.height
    top = 0 if is_closed else 0.65 * foot
    whole.marks.append(Mark("line", (0, top, 0, foot), THICKNESS, copies=count + 1, step=(pitch * size, 0)))
    whole.marks.append(Mark("line", (0, foot, width, foot), THICKNESS, copies=1 + is_closed, step=(0, -foot)))
    return whole


def _takes_cells(block: Block, content: Content, pitch: float) -> bool:
    passages = passages_of(block, content)
    return len(passages) == 1 and passages[0].is_in_cells and abs(passages[0].width / len(content.text) - pitch) < 0.01


@kind("checkbox", {"checked": 0.4}, **TEXT_KEYS, checked=keys.switch)
def checkbox(block: Block, room: Room) -> Box | None:
    """Its field says whether it is checked. In a block with no text of its own, a field of words is that text."""
    found = block.scope.find(block["field"]) if "field" in block else None
    is_a_switch = found is not None and (isinstance(found.data, bool) or "text" in block)
    if is_a_switch or ("field" in block and block.page.record is not None):
        is_checked = found is not None and keys.says_yes(found.data)
    else:
        is_checked = block.anew("checked")
    if is_a_switch or not found:
        block = replace(block, keys={key: own for key, own in block.keys.items() if key != "field"})
    side, start = 0.8 * block.look.size, 1.5 * block.look.size
    block.look = block.look._replace(align="start")
    if not (text := text_box(block, room._replace(width=max(room.width - start, 0)), content_of(block), "", 2)):
        return None
    text.x, foot = start, (text.baseline or 0) + 0.05
    whole = Box(
        "checked_box" if is_checked else "checkbox",
        start + text.width,
        text.height,
        children=[text],
        baseline=text.baseline,
    )
    whole.marks.append(Mark("box", (0, foot - side, side, foot), THICKNESS, ink_of(block)))
    if is_checked:
        corners = [(0.15, 0.5), (0.42, 0.18), (0.95, 0.95)]
        corners = [(1 - x, y) for x, y in corners] if block.page.is_mirrored else corners  # It is never mirrored.
        tick = tuple(own for x, y in corners for own in (x * side, foot - y * side))
        whole.marks.append(Mark("line", tick, 0.11 * block.look.size, ink_of(block)))
    return whole


def filling_of(block: Block) -> Content | None:
    if "is filled" not in block.memo:
        block.memo["is filled"] = block.anew("filled")
    content = content_of(block)
    return content if content and (content.origin == Origin.USERS or block.memo["is filled"]) else None


def _around(text: Box | None, width: float, height: float, block: Block) -> Box:
    whole = Box("field", width, height, baseline=height / 2 + 0.3 * block.look.size)
    if text:
        text.x, text.y = _INSET, (height - text.height) / 2 if len(text.texts) == 1 else _CLEAR
        whole.children, whole.baseline = [text], text.y + (text.baseline or 0)
    return whole
