"""For formats that cannot mark a text to be ignored: it is painted out, so that the image and its labels agree."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from glyphmill.exporting.shapes import Polygon

_REACH = 3  # pixels round a polygon, for its blur


def covered(image: Image.Image, hidden: Sequence[Polygon], kept: Sequence[Polygon]) -> Image.Image:
    """Each hidden polygon takes the colour that lies round it, except where it overlaps one that is kept."""
    pixels, is_kept = np.array(image), np.zeros(image.size[::-1], np.uint8)
    for polygon in kept:
        cv2.fillPoly(is_kept, [_whole(polygon)], 1)
    for points in map(_whole, hidden):
        left, top = corner = (points.min(axis=0) - 2 * _REACH).clip(0)
        right, bottom = points.max(axis=0) + 2 * _REACH + 1
        window = np.s_[top:bottom, left:right]
        inside = cv2.fillPoly(np.zeros_like(is_kept[window]), [points - corner], 1)
        near, further = (cv2.dilate(inside, np.ones((2 * own + 1,) * 2, np.uint8)) for own in (_REACH, 2 * _REACH))
        rim = further > near if (further > near).any() else near > 0
        pixels[window][near > is_kept[window]] = np.median(pixels[window][rim], axis=0)
    return Image.fromarray(pixels)


def _whole(polygon: Polygon) -> np.typing.NDArray[np.int32]:
    return np.rint(np.subtract(polygon, 0.5)).astype(np.int32)
