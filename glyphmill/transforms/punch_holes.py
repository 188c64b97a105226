from typing import Annotated

import numpy as np

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Sheet
from glyphmill.transforms._beneath import Beneath
from glyphmill.transforms._laying import Side, hide
from glyphmill.transforms._sheet_light import shared

EXAMPLES = ["--punch_holes 2", "--punch_holes 20 --punch_size 1 --desk 2"]
_SIDES = (3, 3, 3, 3, 3, 1, 0)  # mostly the left one
_APART, _NEAREST, _FURTHEST = 13, 0.8, 2  # diameters
_RING = np.exp(2j * np.pi * np.arange(32) / 32) / 2


def transform(
    sheet: Sheet,
    *,
    punch_holes: Annotated[int, Flag(least=0, most=60)] = 0,
    punch_size: Annotated[float, Flag(least=0.2, most=4, needs=("punch_holes", None))] = 1.6,
    noise: Noise,
) -> Sheet:
    """Punch holes along one edge of a page. They show the desk, or else black. The boxes of words that they hit are
    marked `ignore`.

    punch_holes: Punch this many holes along one edge of the page. A binder needs 2 to 4, and a spiral 20 or more.
    punch_size: Set the diameter of --punch_holes, in em. The holes are smaller where so many would not fit.
    """
    if not punch_holes:
        return sheet
    which, place, inset = noise.fractions(3)
    side = Side.of(sheet, _SIDES[int(which * len(_SIDES))])
    pitch = min(_APART * punch_size * sheet.em, 0.94 * side.length / punch_holes)
    size = min(punch_size * sheet.em, 0.6 * pitch)
    middle = side.length / 2 + (place - 0.5) * 0.4 * (side.length - pitch * punch_holes)
    # As far as the margin allows, they keep off the text.
    inward = np.clip((side.room - size / 2) * (0.6 + 0.35 * inset), _NEAREST * size, _FURTHEST * size)
    centres = middle + pitch * (np.arange(punch_holes) - (punch_holes - 1) / 2) + 1j * inward
    holes = [side.points(centre + size * _RING) for centre in centres]
    shared(sheet, Beneath).missing += holes
    hide(sheet, holes)
    return sheet
