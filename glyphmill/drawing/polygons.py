"""Tight polygons round ink. Each is a band between two rails, which follow the text through every warp."""

import numpy as np

from glyphmill.outline import Points

_STRAIGHT = 0.75  # pixels by which a rail may stray from its chord and still count as straight


def straightened(*rails: Points) -> list[Points]:
    """Only their ends, if all are straight."""
    bends = [abs(_cross(_unit(rail[-1] - rail[0]), rail - rail[0])).max() for rail in rails]
    return [rail[[0, -1]] if max(bends) <= _STRAIGHT else rail for rail in rails]


def band_round(pixels: Points, top: Points, bottom: Points) -> Points:
    """The band's four sides, each moved in or out until it just holds these pixels, given by their centres.

    The points go along the top and back along the bottom.
    """
    middles = (top[1:] + top[:-1] + bottom[1:] + bottom[:-1]) / 4
    nearest = np.zeros(len(pixels), int)
    if len(middles) > 1:
        nearest = (np.square(middles).sum(axis=1) - 2 * pixels @ middles.T).argmin(axis=1)
    outward = _unit(top - bottom)
    top, bottom = _rail_moved(top, outward, pixels, nearest), _rail_moved(bottom, -outward, pixels, nearest)
    for end, inner, segment in ((0, 1, 0), (-1, -2, len(middles) - 1)):
        own = pixels[nearest == segment]
        along = _unit(np.array([top[end] - top[inner], bottom[end] - bottom[inner]]))
        normal = _normals(outward[end], along.mean(axis=0))
        if len(own):
            beyond = ((own - top[end]) @ normal).max() + _half_pixel(normal)
            top[end], bottom[end] = np.array([top[end], bottom[end]]) + along * _steps(beyond, along, normal)
    return np.concatenate([top, bottom[::-1]])


def inside(polygon: Points, width: int, height: int) -> Points:
    """The part of it that lies in the image, by Sutherland and Hodgman's clipping."""
    for axis, limit, sign in ((0, 0, 1), (1, 0, 1), (0, width, -1), (1, height, -1)):
        depth = sign * (polygon[:, axis] - limit)
        if depth.min() > -0.5:  # A corner that is barely out is only pushed in, which keeps four corners four.
            continue
        kept = []
        for at, (point, following) in enumerate(zip(polygon, np.roll(polygon, -1, axis=0), strict=True)):
            here, there = depth[at], depth[(at + 1) % len(depth)]
            kept += [point] * int(here >= 0)
            if here * there < 0:
                kept.append(point + (following - point) * here / (here - there))
        polygon = np.array(kept)
    return polygon.clip(0, (width, height))


def _rail_moved(rail: Points, outward: Points, pixels: Points, nearest: np.ndarray) -> Points:
    normals = _normals(_unit(np.diff(rail, axis=0)), outward[:-1])
    beyond = (((pixels - rail[nearest]) * normals[nearest]).sum(axis=1) + _half_pixel(normals)[nearest]).max()
    return rail + outward * _steps(beyond, outward, np.concatenate([normals, normals[-1:]]))


def _steps(distance: float, directions: Points, normals: Points) -> Points:
    """How far to go in each direction to move this far along the normal."""
    return distance / np.maximum((directions * normals).sum(axis=-1, keepdims=True), 0.05)


def _normals(directions: Points, toward: Points) -> Points:
    normals = directions[..., ::-1] * (1, -1)
    return normals * np.where((normals * toward).sum(axis=-1, keepdims=True) < 0, -1, 1)


def _half_pixel(normals: Points) -> Points:
    return abs(normals).max(axis=-1) / 2


def _unit(vectors: Points) -> Points:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def _cross(first: Points, second: Points) -> Points:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
