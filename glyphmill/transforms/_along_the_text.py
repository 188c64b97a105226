"""For warps that follow the direction of the text, be it across or down."""

from collections.abc import Callable

import numpy as np

from glyphmill.outline import Outline, Points

# From distances along the text and above it, both from its middle, and the text's length and height.
Warp = Callable[[Points, Points, float, float], tuple[Points, Points]]


def warped(outline: Outline, warp: Warp) -> Outline:
    x, y = outline.points.T
    along, above = (-y, x) if outline.vertical else (x, y)
    (start, stop), (low, high) = (
        (ink.min(), ink.max()) for ink in (part[: len(outline.tags)] for part in (along, above))
    )
    along, above = warp(along - (start + stop) / 2, above - (low + high) / 2, stop - start, high - low)
    return outline.moved(np.stack([above, -along] if outline.vertical else [along, above], axis=1))
