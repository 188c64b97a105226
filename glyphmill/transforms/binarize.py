from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.large import dilated
from glyphmill.stages import Lettering, Picture, Pixels
from glyphmill.transforms._fields import in_rgb

EXAMPLES = ["--binarize 0.5", "--binarize 0.35 --blur 1 --sensor_noise 20"]
_BLOCK = np.ones((3, 3), np.uint8)
_FAINTEST = 32  # in the mask; what is fainter is the rim of a stroke
_SURELY_INK = 0.8  # of the text's strongest contrast


def transform(
    picture: Picture, *, binarize: Annotated[float, Flag(least=0.25, most=0.75)] = 0.5, lettering: Lettering
) -> Picture:
    """Make the image black and white, as a fax or an office scanner does. Every dot and stroke is kept, and faint marks
    are dropped.

    binarize: Make the image black and white, as a fax does, keeping every dot and stroke. The threshold lies this
        fraction of the way from the paper to the ink, so a lower value gives bolder text.
    """
    grey: Pixels = cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2GRAY)
    mask = picture.mask()
    strokes = _above(mask, _FAINTEST)
    bare = ~strokes
    dark_text = cv2.mean(grey, strokes)[0] <= cv2.mean(grey, bare)[0]
    grey = grey if dark_text else ~grey
    height = int(lettering.line_height)
    window = (height | 1,) * 2
    paper = cv2.divide(cv2.blur(cv2.min(grey, bare), window), cv2.blur(bare, window), scale=255)
    depth = cv2.subtract(paper, grey)
    strongest = cv2.minMaxLoc(depth, strokes)[1]
    nearby = dilated(depth, side := 3 + 2 * (height // 48), side)
    # Partly by the whole line, so that hairlines come out thin and stems thick, as they do in a scan.
    threshold = cv2.convertScaleAbs(nearby, alpha=binarize * 0.7, beta=binarize * 0.3 * strongest)
    # Slivers of other lines stay, but among the letters there is no ink other than their own.
    others = _above(depth, _SURELY_INK * strongest)
    left, top, wide, high = cv2.boundingRect(strokes)
    others[top : top + high, left : left + wide] = 0
    ink: Pixels = _exceeds(depth, threshold) & (strokes | others)
    ridges: Pixels = strokes & _exceeds(mask, cv2.convertScaleAbs(cv2.dilate(mask, _BLOCK), alpha=0.7))
    # What the threshold lost altogether comes back from the mask.
    ink |= _exceeds(ridges, cv2.dilate(ink, _BLOCK))
    return picture.recoloured(in_rgb(~ink if dark_text else ink))


def _exceeds(levels: Pixels, limits: Pixels) -> Pixels:
    return cv2.compare(levels, limits, cv2.CMP_GT)


def _above(levels: Pixels, limit: float) -> Pixels:
    return cv2.threshold(levels, limit, 255, cv2.THRESH_BINARY)[1]
