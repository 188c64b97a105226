"""A list: entries with a bullet or a number."""

import re
from dataclasses import replace
from string import ascii_lowercase

from glyphmill.page_layout import keys
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.box import Box, NoRoom, Room
from glyphmill.page_layout.content import content_of, names_its_text
from glyphmill.page_layout.keys import TEXT_KEYS, length, number
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.records import ENTRY, Scope
from glyphmill.page_layout.setting import text_box

_ENTRY_LINES = 4
ROW_KEYS: dict[str, keys.Key] = {"each": keys.name, "rows": number(int, 0, 1_000)}


def entries_of(block: Block, usual: tuple[int, int]) -> list[Scope]:
    """Those of the record's list or, where there is none and the block does not rely on one, so many of nothing."""
    if "each" in block and (block.scope.find(block["each"]) or "rows" not in block):
        return [own for own in block.entries(block["each"]) if own.data is not None]
    count = block.anew("rows", block.page.dice.between(*usual))
    return [Scope(None, False, block.path_of("each"), at, block.scope) for at in range(count)]


@kind("list", {"marker": ["•", "•", "-", "1.", "1)"]}, **TEXT_KEYS, **ROW_KEYS, marker=keys.strings, gap=length())
def listing(block: Block, room: Room) -> Box | None:
    markers, gap = block["marker"], block.length("gap", room.height)
    marker = markers[int(block.page.dice.held(f"{block.node.place}.marker{block.turn}") * len(markers))]
    whole = Box("list", room.width, 0)
    for scope in entries_of(block, (2, 6)):
        item = replace(block, scope=scope, memo={})
        if scope.data is not None and not names_its_text(block):
            item.keys = {**block.keys, "field": ENTRY}
        if not (content := content_of(item, (2, 12))):
            continue
        lead = _counted(marker, len(whole.children), block)
        y = whole.height + gap * bool(whole.children)
        value = "" if scope.data is None else content.value or content.text.replace("\n", " ")
        content = content._replace(text=lead + content.text, value=value)
        try:
            box = text_box(item, Room(room.width, room.height - y), content, "item", _ENTRY_LINES, len(lead))
        except NoRoom as lack:
            if lack.needed_by or not whole.children:
                raise
            continue
        if box:
            box.y, box.row, whole.height = y, scope.position, y + box.height
            if scope.data is not None:
                box.field_name = item.path_of("field") or scope.path
            whole.children.append(box)
    return whole if whole.children else None


def _counted(marker: str, at: int, block: Block) -> str:
    """The marker of an entry, with its space. A 1 or an a in it counts up."""
    letter = ascii_lowercase[at % 26]
    marker = re.sub(r"\b[1aA]\b", lambda found: {"1": str(at + 1), "a": letter, "A": letter.upper()}[found[0]], marker)
    marker = block.page.supply.digits(" ".join(marker.split()))
    return f"{marker} " if marker and block.page.workshop.library.draws(marker) else ""
