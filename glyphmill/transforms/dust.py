from functools import partial
from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.outline import Complex, as_complex
from glyphmill.randomness import Floats, Noise
from glyphmill.stages import Pixels, Sheet
from glyphmill.transforms._sheet_light import BITS, for_drawing, seen

EXAMPLES = ["--dust 8"]
_CLEAR, _LARGEST = 0.7, 0.22  # em
_MOST = 1000


def transform(sheet: Sheet, *, dust: Annotated[float, Flag(least=0, most=20)] = 0, noise: Noise) -> Sheet:
    """Scatter specks and hairs on a page. None is so near a text that it could be taken for a dot or a full stop.

    dust: Scatter this many specks and hairs on each square of a page that is ten em wide. None falls where it could be
        taken for a dot or a full stop.
    """
    count = min(round(dust * sheet.width * sheet.height / (10 * sheet.em) ** 2), _MOST)
    places = (noise.signed(count, 2) + 1) * (sheet.width / 2, sheet.height / 2)
    lows, highs = sheet.text_boxes[:, :2], sheet.text_boxes[:, 2:]
    clear = (_CLEAR * np.maximum((highs - lows).min(axis=1), sheet.em) + _LARGEST * sheet.em)[:, None]
    is_near = ((places[:, None] > lows - clear) & (places[:, None] < highs + clear)).all(axis=2).any(axis=1)
    sizes = _LARGEST * sheet.em * noise.signed(count, 1) ** 3
    specks = as_complex(places)[:, None] + sizes * as_complex(noise.signed(count, 4, 2)).reshape(count, 4)
    sheet.finishes.append(partial(_strewn, specks[~is_near], 110 + noise.signed(count, bound=80)))
    return sheet


def _strewn(specks: Complex, greys: Floats, pixels: Pixels, sheet: Sheet) -> Pixels:
    for speck, grey in zip(for_drawing(seen(sheet, specks)), greys.tolist(), strict=False):
        cv2.fillPoly(pixels, [speck], (grey,) * 3, cv2.LINE_AA, BITS)
    return pixels
