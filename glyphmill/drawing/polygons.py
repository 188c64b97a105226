"""Tight polygons round ink, many at once. Each is a band between two rails, which follow the text through every warp.

Points are complex numbers. The rails of all bands are ragged arrays, with `counts` stations for each band.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing.ragged import Whole, firsts, ranges
from glyphmill.outline import Complex, as_points

Path = list[list[float]]
Reals = NDArray[np.floating]
_STRAIGHT = 0.75  # pixels by which a rail may stray from its chord and still count as straight
_BARELY_OUT = 0.5  # Such a corner is only pushed into the image, which keeps four corners four.


def straightened(rails: Complex, counts: Whole) -> tuple[Complex, Whole]:
    """Where all of a band's rails are straight, only their ends. `rails` has a row for each kind of rail."""
    first = firsts(counts)
    last = first + counts - 1
    across = (1j * _unit(rails[:, last] - rails[:, first])).repeat(counts, axis=1)
    bends = abs(_dot(rails - rails[:, first].repeat(counts, axis=1), across)).max(axis=0)
    is_bent = np.maximum.reduceat(bends, first) > _STRAIGHT
    kept = is_bent.repeat(counts)
    kept[first] = kept[last] = True
    return rails[:, kept], np.where(is_bent, counts, 2)


def bands_round(pixels: Complex, sizes: Whole, top: Complex, bottom: Complex, counts: Whole) -> tuple[Complex, Complex]:
    """The rails, with each band's four sides moved in or out until it just holds its `sizes` pixels' centres."""
    first, starts = firsts(counts), firsts(sizes)
    last = first + counts - 1
    nearest, outward = _nearest_segments(pixels, sizes, (top + bottom) / 2, counts), _unit(top - bottom)

    def moved(rail: Complex, outward: Complex) -> Complex:
        normals = _normals(_unit(np.diff(rail, append=0)), outward)
        normals[last] = normals[last - 1]
        beyond = _dot(pixels, normals[nearest]) + (_half_pixel(normals) - _dot(rail, normals))[nearest]
        return rail + _steps(np.maximum.reduceat(beyond, starts).repeat(counts), outward, normals)

    rails = np.array([moved(top, outward), moved(bottom, -outward)])
    for end, inner in ((first, first + 1), (last, last - 1)):
        along = _unit(rails[:, end] - rails[:, inner])
        normals = _normals(outward[end], along[0] + along[1])
        is_there = nearest == np.minimum(end, inner).repeat(sizes)
        reach = np.maximum.reduceat(np.where(is_there, _dot(pixels, normals.repeat(sizes)), -np.inf), starts)
        beyond = np.where(reach > -np.inf, reach - _dot(rails[0, end], normals) + _half_pixel(normals), 0)
        rails[:, end] += _steps(beyond, along, normals)
    return rails[0], rails[1]


def outlines(top: Complex, bottom: Complex, counts: Whole, vertical: NDArray[Any], sizes: Reals) -> list[Path]:
    """Along the top and back along the bottom, cut to images of these widths and heights. Vertical text tops right."""
    lengths = 2 * counts
    length, first = lengths.repeat(lengths), firsts(counts).repeat(lengths)
    at = (ranges(0, lengths) - vertical.repeat(lengths)) % length
    points = as_points(np.concatenate([top, bottom])[first + np.where(2 * at < length, at, len(top) + length - 1 - at)])
    pushed, starts = points.clip(0, sizes.repeat(lengths, axis=0)), firsts(lengths)
    polygons = paths(pushed, lengths)
    for cut in np.flatnonzero(np.maximum.reduceat(abs(points - pushed).ravel(), 2 * starts) >= _BARELY_OUT):
        polygons[cut] = inside(points[starts[cut] :][: lengths[cut]].tolist(), *sizes[cut].tolist())
    return polygons


def paths(points: Reals, counts: Whole) -> list[Path]:
    listed = points.round(2).tolist()
    return [
        listed[start : start + count] for start, count in zip(firsts(counts).tolist(), counts.tolist(), strict=True)
    ]


def inside(polygon: Path, width: float, height: float) -> Path:
    """The part of it that lies in the image, by Sutherland and Hodgman's clipping."""
    for axis, limit, sign in ((0, 0, 1), (1, 0, 1), (0, width, -1), (1, height, -1)):
        depths = [sign * (point[axis] - limit) for point in polygon]
        if min(depths) > -_BARELY_OUT or max(depths) < 0:
            continue
        kept = []
        for at, (point, here) in enumerate(zip(polygon, depths, strict=True)):
            following, there = polygon[(at + 1) % len(depths)], depths[(at + 1) % len(depths)]
            kept += [point] * (here >= 0)
            if here * there < 0:
                kept.append([a + (b - a) * here / (here - there) for a, b in zip(point, following, strict=True)])
        polygon = kept
    return [[round(min(max(0.0, x), width), 2), round(min(max(0.0, y), height), 2)] for x, y in polygon]


def _nearest_segments(pixels: Complex, sizes: Whole, middle: Complex, counts: Whole) -> Whole:
    """For each pixel, the station at which the nearest segment of its band starts."""
    first, starts, points = firsts(counts), firsts(sizes), as_points(pixels)
    nearest, middles = first.repeat(sizes), (middle[1:] + middle[:-1]) / 2
    for band in np.flatnonzero(counts > 2).tolist():
        own, near = slice(starts[band], starts[band] + sizes[band]), middles[first[band] :][: counts[band] - 1]
        closeness = points[own] @ as_points(near).T
        closeness -= _dot(near, near) / 2
        nearest[own] += closeness.argmax(axis=1)
    return nearest


def _steps(distances: Reals, directions: Complex, normals: Complex) -> Complex:
    """What goes in each direction, and this far along the normal."""
    return np.asarray(directions * (distances / np.maximum(_dot(directions, normals), 0.05)))


def _normals(directions: Complex, toward: Complex) -> Complex:
    normals = -1j * directions
    return np.where(_dot(normals, toward) < 0, -normals, normals)


def _half_pixel(normals: Complex) -> Reals:
    return np.asarray(np.maximum(abs(normals.real), abs(normals.imag)) / 2)


def _unit(vectors: Complex) -> Complex:
    return np.asarray(vectors / np.maximum(abs(vectors), 1e-12))


def _dot(first: Complex, second: Complex) -> Reals:
    return (first * second.conj()).real
