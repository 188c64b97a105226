"""Barcodes and QR codes that a scanner reads."""

import math
import re
from dataclasses import replace

from glyphmill.page import Mark
from glyphmill.page_layout import keys
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.box import Box, NoRoom, Room
from glyphmill.page_layout.content import Content, Origin, content_of, names_its_text
from glyphmill.page_layout.keys import TEXT_KEYS, word
from glyphmill.page_layout.kinds import field_check, kind
from glyphmill.page_layout.marks import ink_of
from glyphmill.page_layout.setting import needed_by, text_box
from glyphmill.page_layout.template import Node

QR = "qr"
# What each can hold, and how that is said.
_HOLDS = {
    "code128": ("[ -~]{1,80}", "up to 80 ASCII characters"),
    "ean13": ("[0-9]{12,13}", "12 digits, or 13 that end in their check digit"),
    "code39": (r"[0-9A-Z \-.$/+%]{1,60}", "up to 60 capitals, digits and - . $ / + %"),
    QR: ("(?s).{1,500}", "up to 500 characters"),
}
_QUIET, _QUIET_ROUND_A_QR = 10, 4  # modules
_FINEST, _FINEST_PIXELS = 0.07, 1.7  # of a module: in ems, and in pixels where those are known by now


@kind("barcode", {"symbology": "code128", "caption": True}, **TEXT_KEYS, symbology=word(*_HOLDS), caption=keys.switch)
def barcode(block: Block, room: Room) -> Box | None:
    symbology, dice = block.get("symbology", "code128"), block.page.dice
    if not (content := content_of(block) if names_its_text(block) else Content("")):
        return None
    if why := _why_not(content.text, symbology):
        if content.origin == Origin.USERS:
            raise block.page.mistake(block.node.place, why)
        content = content._replace(text="".join(str(dice.between(0, 9)) for _ in range(12)))
    text, rows = _encoded(content.text, symbology)
    quiet = _QUIET_ROUND_A_QR if symbology == QR else _QUIET
    modules = len(rows[0]) + 2 * quiet
    usual = block.look.size * (0.09 + 0.05 * dice.held("module")) * (1.8 if symbology == QR else 1)
    usual = max(usual, 2 / (block.page.em or math.inf))
    module = min(math.inf if "width" in block and not room.is_snug else usual, room.width / modules)
    module = min(module, room.height / modules) if symbology == QR else module
    if module < max(_FINEST, _FINEST_PIXELS / (block.page.em or math.inf)):
        raise NoRoom(needed_by(block, content))
    width, caption = module * modules, None
    if block["caption"] and symbology != QR:
        centred = replace(block, look=block.look._replace(align="center"), memo={})
        caption = text_box(centred, Room(width), content._replace(text=text), "")
    below = caption.height if caption else 0
    height = width if symbology == QR else room.height - below if room.is_sized else 2 + 1.5 * dice.held("bars")
    if height <= 0:
        raise NoRoom(needed_by(block, content))
    top = quiet * module if symbology == QR else 0
    bars = quiet * module, top, width - quiet * module, height - top
    whole = Box("barcode", width, height + below, marks=[Mark("bars", bars, 0, ink_of(block), pattern=" ".join(rows))])
    whole.needed_by = needed_by(block, content)
    if caption:
        caption.y = height
        whole.children.append(caption)
    return whole


@field_check("barcode")
def _check(node: Node, text: str) -> str:
    wanted = node.keys["symbology"].value
    return next(filter(None, (_why_not(text, own) for own in getattr(wanted, "levels", [wanted]) if own)), "")


def _why_not(text: str, symbology: str) -> str:
    form, said = _HOLDS[symbology]
    is_held = re.fullmatch(form, text) and (symbology != "ean13" or _encoded(text, symbology)[0].startswith(text))
    return "" if is_held else f"{symbology} takes {said}, and not {text[:40]!r}"


def _encoded(text: str, symbology: str) -> tuple[str, list[str]]:
    """What a scanner will read, and the rows of modules."""
    if symbology == QR:
        import segno

        # To try all eight masks would take longer than the rest of a receipt's layout, and any of them is read.
        code = segno.make_qr(text, error="m", mask=len(text) % 8, encoding=None if text.isascii() else "utf-8")
        return text, ["".join(map(str, row)) for row in code.matrix]
    import barcode as library

    code = library.get(symbology, text, options={"add_checksum": False} if symbology == "code39" else None)
    return code.get_fullcode(), [code.build()[0].replace("G", "1")]
