"""Words on the calm places of a photo, each in its own style and in a colour that stands out where it is."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from glyphmill.drawing.pages.measuring import Extent
from glyphmill.errors import GlyphmillError
from glyphmill.page_layout import keys
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.box import Box, NoRoom, Room, Set
from glyphmill.page_layout.content import content_of
from glyphmill.page_layout.dice import Dice
from glyphmill.page_layout.keys import TEXT_KEYS, number
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.setting import needed_by, passages_of
from glyphmill.page_layout.template import Reader
from glyphmill.pixels.colours import from_hsv, grey
from glyphmill.pixels.masks import Masks
from glyphmill.stages import GREY_FLOOR
from glyphmill.values import Colour

_LONGEST = 1024  # pixels of a side, in which places are judged
_CLEAR = 0.3  # ems of a word: the room round its ink, for its ring and its shadow
_LEAST_EM = 16  # pixels
_ENOUGH = 0.4  # the share of the words that must find a place
_SHRINKING = (1, 0.75, 0.55, 0.4)
_JUDGED, _COLOURS = 8, 30  # So many places and colours are tried for a word.
_CALMER = 0.6  # the share of the free places, by their edges, that those are from
_SPECK = 0.06  # ems of a word. So small a spot hides none of it.
_NEUTRAL = 0.55  # the share of the colours that are white, grey or black


def _masks(given: Any, reader: Reader, place: str) -> Masks | None:
    """Those of --mask_dir."""
    options = reader.recipe.values
    if not (given is True and "mask_dir" in options):
        return None
    if "image_dir" not in options:
        raise GlyphmillError("--mask_dir needs --image_dir, with the photos that the masks are for.")
    if not (template := reader.template).masks:
        photos = [reader.photos.by_name[name] for name in reader.photos.whole(options["image_dir"])]
        template.masks = Masks(Path(options["mask_dir"]), Path(options["image_dir"]), photos)
    return template.masks


class _Ground:
    """The photo in grey, and what of it is still free. Places are in its pixels."""

    def __init__(self, block: Block, room: Room) -> None:
        page = block.page
        assert page.image
        self.scale = min(page.em, _LONGEST / max(room.width, room.height))
        size = max(round(room.width * self.scale), 1), max(round(room.height * self.scale), 1)
        self._grey = cv2.cvtColor(page.photos.part(page.image.file.name, page.crop, *size), cv2.COLOR_RGB2GRAY)
        self._edges = cv2.integral(cv2.morphologyEx(self._grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
        self._free = block["masks"].allowed(page.image, size) if block["masks"] else np.ones_like(self._grey)
        self._dice = page.dice

    def places(self, wide: int, high: int) -> list[tuple[int, int]]:
        """A few that are wholly free, from the calmer ones."""
        free, (down, across) = cv2.integral(self._free), np.subtract(self._free.shape, (high, wide)) + 1
        if min(down, across) < 1:
            return []
        step = max(min(wide, high) // 6, 1)
        y, x = np.mgrid[self._dice.between(0, min(step, int(down)) - 1) : down : step, :across:step].reshape(2, -1)

        def sums(table: Any) -> Any:
            return table[y + high, x + wide] - table[y, x + wide] - table[y + high, x] + table[y, x]

        if not len(found := np.flatnonzero(sums(free) == wide * high)):
            return []
        calmer = found[sums(self._edges)[found].argsort(kind="stable")[: math.ceil(_CALMER * len(found))]]
        return [(int(x[at]), int(y[at])) for at in (self._dice.one_of(calmer) for _ in range(_JUDGED))]

    def greys(self, x: int, y: int, wide: int, high: int, speck: int) -> tuple[float, float]:
        """The darkest and the lightest, less what is smaller than a speck."""
        darkest, lightest, *_ = cv2.minMaxLoc(cv2.blur(self._grey[y : y + high, x : x + wide], (speck, speck)))
        return darkest, lightest

    def take(self, x: int, y: int, wide: int, high: int) -> None:
        self._free[y : y + high, x : x + wide] = 0


@kind(
    "scatter", {"count": [1, 8], "roughness": 95, "word_style": {}, "masks": True},
    **TEXT_KEYS, count=number(int, 0, 200), roughness=number(float, 0, 255), word_style=keys.style, masks=_masks,
)  # fmt: skip
def scatter(block: Block, room: Room) -> Box:
    page = block.page
    if not (page.image and room[:2] == page.shape):
        raise page.mistake(block.node.place, "a scatter takes the whole of a page that has an image and no margin")
    ground, whole = _Ground(block, room), Box("", room.width, room.height)
    # The same at each try at the page, or else the tries would favour a count of 0.
    count = Dice(f"{page.row['noise_seed']} {block.node.place}").value(block.keys["count"].value) or 0
    words = [replace(block, turn=page.turn()).styled(block["word_style"]) for _ in range(count)]
    for word in sorted(words, key=lambda own: -own.look.size):
        whole.children += filter(None, [_placed(word, ground)])
    if len(whole.children) < _ENOUGH * count and page.insists:  # Another photo may be calmer.
        raise NoRoom(block.node.place)
    whole.children.sort(key=lambda own: own.y)
    return whole


def _placed(word: Block, ground: _Ground) -> Box | None:
    """Smaller, where it finds no place as it is."""
    page = word.page
    if not ((content := content_of(word)) and len(passages := passages_of(word, content)) == 1):
        return None
    (ink,) = page.workshop.measurer.extents(page.row, [(content.text, cells := passages[0].cells)])
    least = _LEAST_EM / page.em
    for size in dict.fromkeys(max(word.look.size * own, least) for own in _SHRINKING):
        sides = ink.right - ink.left, ink.bottom - ink.top
        wide, high = (math.ceil((own + 2 * _CLEAR) * size * ground.scale) for own in sides)
        for x, y in ground.places(wide, high):
            darkest, lightest = ground.greys(x, y, wide, high, math.ceil(_SPECK * size * ground.scale))
            if lightest - darkest <= word.get("roughness", 255) and (paint := _paint(word, darkest, lightest)):
                ground.take(x, y, wide, high)
                return _sign(content.text, cells | ink.eased | paint, ink, size, complex(x, y) / ground.scale)
    if needed := needed_by(word, content) if "field" in word else "":
        raise NoRoom(needed)
    return None


def _sign(text: str, cells: dict[str, Any], ink: Extent, size: float, corner: complex) -> Box:
    own = Set(text, -ink.left * size, -ink.top * size, size, ink.length * size, 0, cells)
    x, y = corner.real + _CLEAR * size, corner.imag + _CLEAR * size
    return Box("sign", (ink.right - ink.left) * size, (ink.bottom - ink.top) * size, x, y, texts=[own])


def _paint(word: Block, darkest: float, lightest: float) -> dict[str, Any] | None:
    """The colours of a word and of its ring. One that the recipe or the style gives is kept, if it stands out."""
    row, dice = word.page.row | word.look.cells, word.page.dice
    floor = row.get("min_contrast", GREY_FLOOR)
    colours = [row["stroke_fill"]] if row.get("stroke_fill") else _colours(dice)
    if not (text := next((own for own in colours if not darkest - floor < grey(own) < lightest + floor), None)):
        return None
    paint = {"foreground": "others", "stroke_fill": text}
    if row.get("outline") == "random_color":
        plain = Colour(*[0 if grey(text) > 127 else 255] * 3)
        paint["outline_color"] = next((own for own in _colours(dice) if abs(grey(own) - grey(text)) >= floor), plain)
    return paint


def _colours(dice: Dice) -> list[Colour]:
    """As on signs: mostly near white or black, and else strong."""
    kind, hue, saturation, value = np.array([dice.fraction() for _ in range(4 * _COLOURS)]).reshape(4, -1, 1)
    is_neutral, extreme = kind < _NEUTRAL, value**3 * (10 - 15 * value + 6 * value**2)
    levels = from_hsv(
        hue,
        np.where(is_neutral, 0.1 * saturation, 0.5 + saturation / 2),
        np.where(is_neutral, extreme, 0.35 + 0.65 * value),
    )
    return [Colour(*own) for own in np.rint(255 * levels).astype(int).tolist()]
