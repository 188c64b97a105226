import cmath
import math
from functools import partial
from typing import Annotated, Any, Literal

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.colours import from_hsv
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws, Noise
from glyphmill.stages import Pixels, Record, Sheet
from glyphmill.transforms._beneath import Beneath
from glyphmill.transforms._fields import MIDDLE, in_rgb, smooth, white
from glyphmill.transforms._laying import widen
from glyphmill.transforms._sheet_light import shared
from glyphmill.value_types import Folder

_MADE = {  # the bounds of hue, saturation and value, and how strong the pattern is
    "white": ((0, 1), (0, 0.015), (0.9, 1), 0.02),
    "black": ((0, 1), (0, 0.15), (0.02, 0.16), 0.3),
    "plain": ((0, 1), (0, 0.4), (0.2, 0.85), 0.12),
    "wood": ((0.05, 0.11), (0.3, 0.7), (0.3, 0.85), 0.5),
    "cloth": ((0, 1), (0.05, 0.65), (0.15, 0.8), 0.5),
}
EXAMPLES = [f"--desk 3 --desk_surface {surface}" for surface in (*_MADE, "photo")]
_SHADOW_FALLS = 0.45  # em, at most

Margin = Annotated[float, Flag(least=0, most=40)]
Surface = Annotated[Literal["white", "black", "plain", "wood", "cloth", "photo"], Flag(needs=("desk", None))]
Shadow = Annotated[float, Flag(least=0, most=1, needs=("desk", None))]


def sample(
    draws: Draws,
    photos: Photos,
    *,
    desk: Annotated[float | None, Flag(least=0, most=40)] = None,
    desk_surface: Surface = "wood",
    desk_shadow: Shadow = 0.4,
    desk_dir: Annotated[str | None, Folder(), Flag(needs=("desk_surface", "photo"))] = None,
) -> dict[str, Any]:
    """
    desk: Show what the page lies on, for about this many em on each side. With 0, the desk shows only where the page is
        askew, bent or holed.
    desk_surface: Choose what the page lies on. white and black are a scanner's lid, and plain is a table of one colour.
    desk_shadow: Let the page's shadow take this share of the light from the desk.
    desk_dir: Take the photos for --desk_surface photo from this folder. They should show no text, since it would have
        no label.
    """
    if desk is None:
        return {}
    columns = {name: draws.value(name, own) for name, own in (("desk", desk), ("desk_shadow", desk_shadow))}
    if desk_surface == "photo":
        columns["desk_image_name"] = draws.among("desk_image_name", photos.names_in(desk_dir or "glyphmill:surfaces"))
    return columns | {"desk_surface": desk_surface}


def transform(
    sheet: Sheet,
    *,
    desk: Margin,
    desk_surface: Surface = "wood",
    desk_shadow: Shadow = 0.4,
    desk_image_name: Annotated[str, Flag(implies=lambda _: {"desk_surface": "photo"})] = "",
    photos: Photos,
    noise: Noise,
) -> Sheet:
    """Show the table or the scanner's lid round a page, with the page's shadow on it."""
    widen(sheet, *np.rint(desk * sheet.em * (1 + noise.signed(4, bound=0.85))).astype(int).tolist())
    beneath, (far, turn) = shared(sheet, Beneath), noise.fractions(2)
    beneath.shadow, beneath.shadow_offset = desk_shadow, cmath.rect(_SHADOW_FALLS * far, 2 * math.pi * turn)
    if desk_surface == "photo":
        beneath.ground = partial(_photo, photos, desk_image_name, noise)
    else:
        beneath.ground = partial(_made, desk_surface, noise)
    return sheet


def _photo(photos: Photos, name: str, noise: Noise, width: int, height: int, _: float) -> Pixels:
    return photos.crop("desk", name, (height, width), noise, Record()).copy()


def _made(surface: str, noise: Noise, width: int, height: int, em: float) -> Pixels:
    *bounds, strength = _MADE[surface]
    colour = from_hsv(*(np.interp([at], (0, 1), own) for at, own in zip(noise.fractions(3), bounds, strict=True)))
    shape, (turned, size) = (height, width), noise.fractions(2)
    if surface == "wood":
        pattern = _grain(noise, shape[::-1], em, size).T if turned < 0.5 else _grain(noise, shape, em, size)
    elif surface == "cloth":
        thread = em * (0.15 + 4 * size**4)  # a weave, or now and then a check
        warp, weft = (cv2.resize(smooth(noise, own, thread), shape[::-1]) for own in ((1, width), (height, 1)))
        pattern = cv2.addWeighted(cv2.addWeighted(warp, 0.5, weft, 0.5, 0), 0.6, white(noise, *shape), 0.4, 0)
    else:
        pattern = cv2.addWeighted(smooth(noise, shape, 9 * em), 0.5, smooth(noise, shape, 0.4 * em * size), 0.5, 0)
    tones = 255 * colour.reshape(1, 1, 3) * (1 + strength * (np.arange(256)[:, None, None] / MIDDLE - 1))
    return cv2.LUT(in_rgb(np.ascontiguousarray(pattern)), tones.clip(0, 255).astype(np.uint8))


def _grain(noise: Noise, shape: tuple[int, int], em: float, size: float) -> Pixels:
    """Rings are the level lines of a field that changes slowly along the board. Fine streaks run with them."""
    height, width = shape

    def streaks(across: float, along: float) -> Pixels:
        cells = white(noise, 2 + int(height / max(across * em, 1)), 2 + int(width / (along * em)))
        return cv2.resize(cells, (width, height), interpolation=cv2.INTER_CUBIC)

    rings = MIDDLE + 45 * np.sin(np.arange(256) * (0.12 + 0.2 * size)) + 0.5 * (np.arange(256) - MIDDLE)
    return cv2.addWeighted(cv2.LUT(streaks(5, 45), rings.clip(0, 255).astype(np.uint8)), 0.5, streaks(0.2, 5), 0.5, 0)
