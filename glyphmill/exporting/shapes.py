"""Polygons in the forms that trainers take."""

import cv2
import numpy as np

from glyphmill.outline import Complex, as_complex, as_points

Polygon = list[list[float]]
Size = tuple[int, int]  # width, height


def four_corners(polygon: Polygon) -> Polygon:
    """Itself or, if it is curved or cut by the image's edge, the least rectangle round it, clockwise from its start."""
    return polygon if len(polygon) == 4 else least_rectangle(polygon)


def least_rectangle(polygon: Polygon) -> Polygon:
    points = np.array(polygon, np.float32)
    corners = cv2.boxPoints(cv2.minAreaRect(points))
    first = np.linalg.norm(corners - points[0], axis=1).argmin()
    return list(np.roll(corners, -first, axis=0).astype(float).round(2).tolist())


def hull(points: Polygon) -> Polygon:
    """Clockwise, from the corner that is nearest to the first point."""
    found = cv2.convexHull(np.array(points, np.float32), returnPoints=False).ravel().astype(int)
    first = abs(as_complex(points)[found] - complex(*points[0])).argmin()
    return clockwise([points[at] for at in np.roll(found, -first)])


def is_clockwise(polygon: Polygon) -> bool:
    """All are, but those of mirrored texts."""
    return cv2.contourArea(np.array(polygon, np.float32), oriented=True) >= 0


def clockwise(polygon: Polygon) -> Polygon:
    return polygon if is_clockwise(polygon) else [polygon[0], *polygon[:0:-1]]


def in_whole_pixels(polygon: Polygon, size: Size) -> list[list[int]]:
    """Clockwise, and grown by as much as rounding can take away."""
    points = as_complex(clockwise(polygon))
    onward = unit(np.roll(points, -1) - points)
    return on_pixels(as_points(points - 0.5j * (onward + np.roll(onward, 1))).tolist(), size)


def on_pixels(path: Polygon, size: Size) -> list[list[int]]:
    """Readers refuse a point that is not one of the image's pixels."""
    return list(np.floor(np.add(path, 0.5)).clip(0, np.subtract(size, 1)).astype(int).tolist())


def flat(polygon: Polygon | list[list[int]]) -> list[float]:
    return [value for point in polygon for value in point]


def bounds(polygon: Polygon | list[list[int]]) -> list[float]:
    across, down = zip(*polygon, strict=True)
    return [min(across), min(down), max(across), max(down)]


def unit(vectors: Complex) -> Complex:
    """One of no length points right."""
    return np.exp(1j * np.angle(vectors))
