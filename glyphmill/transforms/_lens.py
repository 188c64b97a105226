"""What the blurs of a camera share."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.stages import Picture, Pixels, TextLost

Kernel = NDArray[np.float32]
_HARMLESS_PIXELS = 4
_MOST_STROKES = 3


def check_smear(picture: Picture, pixels: float) -> None:
    """A smear much wider than the strokes runs them together, even where some contrast is left."""
    if pixels > _HARMLESS_PIXELS and pixels > _MOST_STROKES * _stroke_width(picture.mask()):
        raise TextLost


def convolution(kernel: Kernel) -> Callable[[Pixels], Pixels]:
    return lambda pixels: cv2.filter2D(pixels, -1, kernel, borderType=cv2.BORDER_REPLICATE)


def _stroke_width(mask: Pixels) -> float:
    """Twice the area over the perimeter."""
    edges = cv2.norm(mask[1:], mask[:-1], cv2.NORM_L1) + cv2.norm(mask[:, 1:], mask[:, :-1], cv2.NORM_L1)
    return 2 * cv2.norm(mask, cv2.NORM_L1) / max(edges, 1)
