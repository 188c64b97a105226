"""What the effects that show parts of other words share."""

import math

import cv2

from glyphmill.stages import Lettering

_THICKEST_BAR = 0.25  # em


def would_mislead(lettering: Lettering) -> bool:
    """A stroke near one character or along a bar is read with it, and makes 三 of 二. On a page it has no box."""
    if lettering.sheet or len(lettering.text) == 1:
        return True
    ink = cv2.moments(lettering.coverage)
    thinnest = (ink["mu20"] + ink["mu02"] - math.hypot(ink["mu20"] - ink["mu02"], 2 * ink["mu11"])) / 2
    # The variance across a band is a twelfth of its thickness squared.
    return 12 * thinnest < (_THICKEST_BAR * lettering.em) ** 2 * ink["m00"]
