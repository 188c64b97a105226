"""A part of a photo."""

from typing import Any

from glyphmill.errors import GlyphmillError
from glyphmill.page import Mark
from glyphmill.page_layout import keys
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.box import Box, NoRoom, Room
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.template import Reader

_LEAST_HEIGHT = 3.0


def _photos(given: Any, reader: Reader, place: str) -> list[str]:
    """Of a folder, or the bundled ones."""
    folder = None if given is True else str(reader.beside(keys.name(given, reader, place)))
    try:
        return reader.photos.names_in(folder)
    except GlyphmillError as error:
        raise GlyphmillError(f"{reader.where(place)}: {error}") from None


@kind("picture", {"aspect": [0.5, 0.9], "photos": True}, aspect=keys.number(float, 0.05, 20), photos=_photos)
def picture(block: Block, room: Room) -> Box:
    page, width = block.page, room.width
    is_sized = room.is_sized
    height = room.height if is_sized else min(width * block.anew("aspect", 0.7), room.height)
    if width <= 0 or height <= 0 or (height == room.height < _LEAST_HEIGHT and not is_sized):
        raise NoRoom
    name = page.dice.one_of(block["photos"])
    across, down = page.photos.by_name[name].size
    shape = (width / height if page.is_vertical else height / width) * across / down
    share = page.dice.between(0.6, 1.0)
    wide, high = max(share * min(1, 1 / shape), 0.001), max(share * min(1, shape), 0.001)
    left, top = page.dice.between(0.0, 1 - wide), page.dice.between(0.0, 1 - high)
    mark = Mark("picture", (0, 0, width, height), photo=name, crop=(left, top, left + wide, top + high))
    return Box("picture", width, height, marks=[mark])
