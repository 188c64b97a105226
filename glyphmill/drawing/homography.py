"""Projective maps of the plane, one for each outline of a batch."""

from collections.abc import Sequence

import numpy as np

from glyphmill.drawing.columns import Column, applied

# a to h of the map that takes x, y to (ax + by + c) / w, (dx + ey + f) / w, where w is gx + hy + 1
Homography = Sequence[Column]


def to_corners(corners: Sequence[Column], width: Column, height: Column) -> Homography:
    """The map, in pixels, that takes the image's corners to these points of the unit square."""
    x0, y0, x1, y1, x2, y2, x3, y3 = corners
    bend_x, bend_y = x0 - x1 - x2 + x3, y0 - y1 - y2 + y3
    area = (x1 - x3) * (y2 - y3) - (x2 - x3) * (y1 - y3)
    g = (bend_x * (y2 - y3) - (x2 - x3) * bend_y) / area
    h = ((x1 - x3) * bend_y - bend_x * (y1 - y3)) / area
    aspect = width / height
    return (
        x1 - x0 + g * x1, (x2 - x0 + h * x2) * aspect, x0 * width,
        (y1 - y0 + g * y1) / aspect, y2 - y0 + h * y2, y0 * height,
        g / width, h / height,
    )  # fmt: skip


def then_moved(warp: Homography, scale: Column, x: Column, y: Column) -> Homography:
    """The map, then a scaling and a shift."""
    a, b, c, d, e, f, g, h = warp
    return (
        a * scale + x * g, b * scale + x * h, c * scale + x,
        d * scale + y * g, e * scale + y * h, f * scale + y,
        g, h,
    )  # fmt: skip


def after_placing(warp: Homography, scale: Column, x: Column, y: Column) -> Sequence[Column]:
    """The 3 x 3 matrix, by rows, that first scales, turns y down and puts the origin at x, y."""
    a, b, c, d, e, f, g, h = warp
    return (
        a * scale, -b * scale, a * x + b * y + c,
        d * scale, -e * scale, d * x + e * y + f,
        g * scale, -h * scale, g * x + h * y + 1,
    )  # fmt: skip


def inverse(warp: Homography, zoom: Column) -> Homography:
    """For an image that is `zoom` times as large. It is infinite where the horizon runs through the origin."""
    a, b, c, d, e, f, g, h = warp
    k = applied(np.reciprocal, a * e - b * d)
    return (
        (e - f * h) * k, (c * h - b) * k, (b * f - c * e) * k * zoom,
        (f * g - d) * k, (a - c * g) * k, (c * d - a * f) * k * zoom,
        (d * h - e * g) * k / zoom, (b * g - a * h) * k / zoom,
    )  # fmt: skip
