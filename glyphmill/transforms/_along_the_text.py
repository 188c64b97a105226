"""For warps that follow the direction of the text, be it across or down."""

from collections.abc import Callable

from glyphmill.outline import Outline, Points, paired

# From distances along the text and above it, both from its middle, and the text's length and height.
Warp = Callable[[Points, Points, float, float], tuple[Points, Points]]


def warped(outline: Outline, warp: Warp) -> Outline:
    x, y = outline.points.T
    along, above = (-y, x) if outline.vertical else (x, y)
    count = len(outline.tags)
    start, stop, low, high = along[:count].min(), along[:count].max(), above[:count].min(), above[:count].max()
    along, above = warp(along - (start + stop) / 2, above - (low + high) / 2, stop - start, high - low)
    return outline.moved(paired(above, -along) if outline.vertical else paired(along, above))
