"""The sheet: its shape, its margins, its record and its resolution."""

import math
from typing import Any

from glyphmill.errors import GlyphmillError, some, suggestion, warn
from glyphmill.page import LEAST_SIDE, MAX_PIXELS, MAX_SIDE
from glyphmill.page_layout import keys
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.blocks.regions import on_the_image, printed_words, regions
from glyphmill.page_layout.blocks.stacks import STACK_KEYS, stack
from glyphmill.page_layout.box import Box, Room
from glyphmill.page_layout.keys import LONGEST, number
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.laying import lay
from glyphmill.page_layout.margins import MARGIN_KEYS, margins_of
from glyphmill.page_layout.records import Scope
from glyphmill.page_layout.supply import made_record, maker_names
from glyphmill.page_layout.template import Reader
from glyphmill.pixels.photos import BUNDLED

_LEAST_EM, _USUAL_EM, _LEAST_IMAGE = 5, 24, 128  # pixels
_LEAST_CROP = 0.35  # of the sides of a bundled photo
_CAPTIONS = "captions"
_CLEAR = 0.6  # between a header or a footer and the rest


def _maker(given: Any, reader: Reader, place: str) -> str:
    if given not in (names := maker_names()):
        hint = suggestion(str(given), names) or f" There is {', '.join(names) or 'none'}. A file goes in --records."
        raise GlyphmillError(f"{reader.where(place)}: there is no maker of records {given}.{hint}")
    return str(given)


def _images(given: Any, reader: Reader, place: str) -> list[str]:
    named = reader.recipe.values.get("image_dir")
    if given is not True and not (named := reader.beside(keys.name(given, reader, place))).exists():
        raise GlyphmillError(f"{reader.where(place)}: there is no file or folder {named}.")
    try:
        names = reader.photos.whole(named and str(named))
    except GlyphmillError as error:
        raise GlyphmillError(f"{'--image_dir' if given is True else reader.where(place)}: {error}") from None
    kept = [own for own in names if min(reader.photos.by_name[own].size) >= _LEAST_IMAGE]
    if not kept:
        raise GlyphmillError(f"{reader.where(place)}: an image needs at least {_LEAST_IMAGE} pixels each way.")
    if small := sorted({*names} - {*kept}):
        warn(f"Photos with a side of under {_LEAST_IMAGE} pixels are left out: {some(small)}.")
    return kept


PAGE_KEYS: dict[str, keys.Key] = {
    **STACK_KEYS,
    **dict.fromkeys(["width", "height"], number(float, 1, LONGEST)),
    **MARGIN_KEYS,
    **dict.fromkeys(["header", "footer"], keys.block),
    "aspect": number(float, 0.02, 50),
    "em_size": number(float, _LEAST_EM, 1_000),
    "mirror": keys.switch,
    "records": _maker,
    "image": _images,
    "regions": regions,
    "printed": printed_words,
}


@kind("page", {"width": 40, "margin": 2, "gap": 0.5, "mirror": True}, **PAGE_KEYS)
def sheet(block: Block, _room: Room) -> Box:
    page = block.page
    page.is_mirrored = page.is_right_to_left and block["mirror"] and "image" not in block
    if "image" in block:
        _take_an_image(block)
    elif "regions" in block or "printed" in block:
        raise page.mistake(block.node.place, 'regions and printed words need the form, as image = "FILE"')
    if "records" in block:
        made = made_record(block["records"], page.supply)
        own = Scope({_CAPTIONS: made.get(_CAPTIONS)} if page.record is not None else made, False)
        block.scope = own if page.record is None else block.scope._replace(outer=own)
    width, height = page.shape = _shape(block)
    if height != math.inf:
        pixels_of(width, height, block)
    top, bottom, start, end = margins_of(block, width, height)
    header, footer = (_edge(block, name, Room(width - start - end, height / 3)) for name in ("header", "footer"))
    if header:
        header.y = max(top / 2 - header.height / 2, min(top, _CLEAR))
        top = max(top, header.foot + _CLEAR)
    if footer:
        below = max(bottom / 2 - footer.height / 2, min(bottom, _CLEAR))
        bottom = max(bottom, below + footer.height + _CLEAR)
    body = stack(block, Room(width - start - end, height - top - bottom), is_full=True) or Box("", 0, 1)
    body.y, height = top, top + body.height + bottom if height == math.inf else height
    if footer:
        footer.y = height - below - footer.height
    for box in (children := list(filter(None, [header, body, footer]))):
        box.x += start
    whole = Box(block.get("label", "page"), width, height, children=children)
    return on_the_image(whole, block) if page.image else whole


def _take_an_image(block: Block) -> None:
    page = block.page
    if page.is_vertical and any(own.kind != "scatter" for own in block.node.inner):
        raise page.mistake(block.node.place, "on an image, only a scatter can have --direction vertical")
    page.image, page.is_vertical = page.photos.by_name[page.dice.one_of(block["image"])], False
    if page.image.file.path.is_relative_to(BUNDLED) and "printed" not in block and "regions" not in block:
        share = page.dice.between(_LEAST_CROP, 1.0)  # They are too few to be shown whole each time.
        left, top = (page.dice.between(0.0, 1 - share) for _ in "xy")
        page.crop = left, top, left + share, top + share


def pixels_of(width: float, height: float, block: Block) -> tuple[int, int]:
    """The sheet's size, from its lengths along and across the lines. It sets the page's pixels in an em."""
    page = block.page
    across, down = (height, width) if page.is_vertical else (width, height)
    wide, high = _asked_for(block)
    page.em = page.row.get("em_size") or (
        wide / across if wide else high / down if high else block.get("em_size", _USUAL_EM)
    )
    size = round(across * page.em), round(down * page.em)
    if max(size) > MAX_SIDE or math.prod(size) > MAX_PIXELS:
        limit = f"the limit is {MAX_SIDE:,} a side and {MAX_PIXELS:,} in all"
        raise page.mistake(block.node.place, f"the sheet would be {size[0]:,} x {size[1]:,} pixels, and {limit}")
    if page.em < _LEAST_EM or min(size) < LEAST_SIDE:
        cause = f"{size[0]} x {size[1]} pixels, with {page.em:.1f} to an em, which is too few to read"
        raise page.mistake(block.node.place, f"the sheet would be {cause}. Give a larger --size, --width or --em_size")
    return size


def _asked_for(block: Block) -> tuple[int | None, int | None]:
    """By --width and --size, or else by the sheet's image."""
    page = block.page
    wide, high = page.row.get("width"), page.row["image_height_resolution"] if "size" in page.workshop.options else None
    return (page.image.working_size[0], None) if page.image and not (wide or high) else (wide, high)


def _shape(block: Block) -> tuple[float, float]:
    """Along the lines and across them."""
    (wide, high), page, width = _asked_for(block), block.page, block.get("width", 40)
    if wide and high:
        width = wide / page.row["em_size"] if page.row.get("em_size") else width
        height = width * high / wide
    elif page.image:
        height = width * page.image.working_size[1] / page.image.working_size[0]
    else:
        height = block["height"] or width * block.get("aspect", math.inf)
    return (height, width) if page.is_vertical and height != math.inf else (width, height)


def _edge(block: Block, name: str, room: Room) -> Box | None:
    box = lay(own, room) if (own := block.child(name)) else None
    return box and Box(name, room.width, box.foot, children=[box])
