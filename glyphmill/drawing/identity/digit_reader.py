"""A small network that says how surely a handwritten digit reads as itself and as no other.

It knows the forms of many hands, where a font has only its own. scripts/train_digit_reader.py makes
its weights.
"""

from collections.abc import Container, Sequence
from pathlib import Path

import cv2
import numpy as np

from glyphmill.font_library.audit.pictures import Floats, edges
from glyphmill.font_library.audit.small_network import scores, softmax
from glyphmill.stages import Pixels

WEIGHTS = Path(__file__).with_suffix(".npz")
ZEROS = "0٠۰०০੦૦୦௦౦೦൦๐໐༠၀០"
DIGITS = "".join(chr(ord(zero) + value) for zero in ZEROS for value in range(10))
_SIDE, _MARGIN = 24, 2
_PROPORTIONS = 0.6  # how much of them is kept


def certainties(inks: Sequence[Pixels], digits: Sequence[str], classes: Container[str]) -> Floats:
    """The chance that each picture shows its digit, among those of the `classes` that are of the same script."""
    own, every = np.array(list(map(DIGITS.index, digits))), np.arange(len(DIGITS))
    rivals = (every // 10 == own[:, None] // 10) & [digit in classes for digit in DIGITS]
    return softmax(np.where(rivals, scores(features(inks), WEIGHTS), -np.inf))[np.arange(len(own)), own]


def features(inks: Sequence[Pixels]) -> Floats:
    found = edges(np.array(list(map(_fitted, inks)), np.float32), blur=0.7, cells=6)
    return np.hstack([10 * (found - found.mean(1, keepdims=True)), np.ones_like(found[:, :1])])


def _fitted(ink: Pixels) -> Pixels:
    """Cropped to what shows plainly, and scaled to the middle of a square."""
    left, top, wide, high = cv2.boundingRect((ink >= cv2.minMaxLoc(ink)[1] // 4).view(np.uint8))
    x, y = (round((_SIDE / 2 - _MARGIN) * (own / max(wide, high)) ** _PROPORTIONS) or 1 for own in (wide, high))
    square, middle = np.zeros((_SIDE, _SIDE), np.uint8), _SIDE // 2
    cropped = ink[top : top + high, left : left + wide]
    square[middle - y : middle + y, middle - x : middle + x] = cv2.resize(
        cropped, (2 * x, 2 * y), interpolation=cv2.INTER_AREA if max(wide, high) > 2 * _SIDE else cv2.INTER_LINEAR
    )
    return square
