import cmath
import math
from functools import partial
from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.outline import Complex
from glyphmill.randomness import Floats, Noise
from glyphmill.stages import Guard, Pixels, Sheet
from glyphmill.transforms._laying import bend, hide, keep_readable, sheet_corners, stations
from glyphmill.transforms._sheet_light import BITS, Shade, for_drawing, seen, shared

EXAMPLES = ["--folds 2 --fold_depth 0.7 --desk 2", "--folds 3 --fold_depth 1 --fold_wear 0.8"]
_STEEPEST, _ASKEW = 0.42, 0.035  # radians
_RELAXING, _GROOVE, _STRETCH, _WORN = 4, 0.45, 1.5, 7  # em
_STRIP = 1.9  # A sheet that is so many times as long as it is wide is folded only across.


def transform(
    sheet: Sheet,
    *,
    folds: Annotated[int, Flag(least=0, most=8)] = 0,
    fold_depth: Annotated[float, Flag(least=0, most=1, needs=("folds", None))] = 0.5,
    fold_wear: Annotated[float, Flag(least=0, most=2, needs=("folds", None))] = 0,
    noise: Noise,
    guard: Guard,
) -> Sheet:
    """Fold a page and open it again. Its panels slope, and each takes the light differently.

    folds: Fold the page this many times and open it again. The folds run across its longer side, but one may run along
        it.
    fold_depth: Set how steep the panels of --folds are, and how dark the creases. A scanner's lid leaves about 0.2.
    fold_wear: Wear the print off along a stretch of each fold, this many em wide. The boxes of words there are marked
        `ignore`.
    """
    (crossing,) = noise.fractions(1)
    long_way = 1j if sheet.height >= sheet.width else 1 + 0j
    is_strip = max(sheet.width, sheet.height) > _STRIP * min(sheet.width, sheet.height)
    along = int(folds > 0 and not is_strip and crossing < (0.5 if folds > 1 else 0.1))
    for way, count in ((long_way * 1j, along), (long_way, folds - along)):
        if count:
            creases = _fold(sheet, way * cmath.rect(1, _ASKEW * noise.signed(1)[0]), count, fold_depth, noise)
            if fold_wear:
                worn = [_worn_stretch(crease, fold_wear, sheet.em, noise) for crease in creases]
                hide(sheet, worn)
                sheet.finishes.insert(0, partial(_rub_off, worn))
    return keep_readable(sheet, guard)


def _fold(sheet: Sheet, way: complex, count: int, depth: float, noise: Noise) -> list[Complex]:
    steps, shade = stations(sheet, way), shared(sheet, Shade)
    places = np.interp((np.arange(count) + 1 + noise.signed(count, bound=0.2)) / (count + 1), (0, 1), steps[[0, -1]])
    ems = (steps - places[:, None]) / sheet.em
    kinks: Floats = depth * (0.75 + noise.signed(count, 1, bound=0.25)) * (-1) ** np.arange(count)[:, None]
    kinks *= math.copysign(1, noise.signed(1)[0])
    # Each panel is steepest by its fold, and flattens further away.
    slopes = (kinks * np.sign(ems) * (0.4 + 0.6 * np.exp(-abs(ems) / _RELAXING))).sum(axis=0)
    slopes = (slopes - slopes.mean()).clip(-1, 1)
    light = 1 + 0.13 * slopes - 0.1 * (abs(kinks) * np.exp(-abs(ems) / _GROOVE)).sum(axis=0)
    shade.along(way, light / np.quantile(light, 0.85))
    bend(sheet, way, _STEEPEST * slopes, noise)

    across = (sheet_corners(sheet) / way).imag
    across = np.linspace(across.min(), across.max(), 2 + int(min(np.ptp(across) / (_STRETCH * sheet.em), 60)))
    creases = [way * (at + noise.signed(len(across), bound=0.02 * sheet.em) + 1j * across) for at in places]
    for crease in creases:
        shares = (0.05 + 0.2 * depth) * (1 + np.convolve(noise.signed(len(crease) + 1), [0.45] * 3, "valid"))
        shade.creases += [(crease[at : at + 2], share) for at, share in enumerate(shares.clip(0).tolist())]
    return creases


def _worn_stretch(crease: Complex, width: float, em: float, noise: Noise) -> Complex:
    place, length = noise.fractions(2)
    whole = crease[-1] - crease[0]
    way, shares = whole / abs(whole), np.linspace(-1, 1, 17)
    middles = crease[0] + whole * (0.15 + 0.7 * place) + way * shares * (0.5 + length) * _WORN * em / 2
    halves = 1j * way * width * em / 2 * np.sqrt(1 - shares**2) * (0.8 + noise.signed(2, len(shares), bound=0.2))
    return np.concatenate([middles + halves[0], (middles - halves[1])[::-1]])


def _rub_off(stretches: list[Complex], pixels: Pixels, sheet: Sheet) -> Pixels:
    for polygon in for_drawing(seen(sheet, stretches)):
        left, top, wide, high = cv2.boundingRect(polygon >> BITS)
        spare = math.ceil(sheet.em)
        around = pixels[max(top - spare, 0) : top + high + spare : 2, max(left - spare, 0) : left + wide + spare : 2]
        if around.size:
            cv2.fillPoly(pixels, [polygon], np.median(around, axis=(0, 1)).tolist(), cv2.LINE_AA, BITS)
    return pixels
