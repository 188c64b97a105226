"""Glyphs as small pictures, and pictures as vectors that lie close together when the shapes are alike."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from glyphmill.freetype_text_generator import Box, bounds, rasterize
from glyphmill.outline import Outline

Floats = NDArray[np.float32]

SIDE, _MARGIN = 40, 3
_DIRECTIONS = np.exp(2j * np.pi * np.arange(8) / 8)


def shown_size(extent: Floats) -> Floats:
    """A frame fills the picture, keeping a third of its proportions so that condensed looks like wide."""
    size: Floats = (SIDE - 2 * _MARGIN) * (extent / extent.max()) ** (1 / 3)
    return size


def picture(glyph: Outline, frame: Box | None = None) -> Floats:
    left, low, right, high = frame or bounds(glyph)
    extent = np.maximum((right - left, high - low), 0.01)
    shown = shown_size(extent)
    points = (glyph.points - (left, low)) * (shown / extent) + (SIDE - shown) / 2
    ink = rasterize(glyph.moved(points.clip(-1000, 1000)), SIDE, SIDE).astype(np.float32)
    edge = int((SIDE - shown[1]) / 2)
    ink[:edge] = ink[SIDE - edge :] = 0
    return ink / max(ink.max(), 1)


def pictures(glyphs: Iterable[Outline]) -> Floats:
    return np.array([picture(glyph) for glyph in glyphs], np.float32).reshape(-1, SIDE, SIDE)


def edges(inks: Floats, blur: float = 1.0, cells: int = 5) -> Floats:
    """For each picture a unit vector: how much edge faces in each of 8 directions, in each cell of a grid."""
    side = inks.shape[-1]
    smooth = _gaussians(side, blur, side)
    down, across = np.gradient(smooth @ inks @ smooth.T, axis=(1, 2))
    pool, floor = _gaussians(cells, side / cells / 2, side), 0.7 * np.hypot(across, down)
    facing = (across * float(d.real) + down * float(d.imag) - floor for d in _DIRECTIONS)
    pooled = np.stack([pool @ np.maximum(strength, 0) @ pool.T for strength in facing], axis=1)
    return unit(np.sqrt(pooled.reshape(len(inks), 8 * cells * cells)))


def density(inks: Floats, cells: int = 8) -> Floats:
    pool = _gaussians(cells, SIDE / cells / 2)
    return unit((pool @ inks @ pool.T).reshape(len(inks), cells * cells))


def likeness(first: Floats, second: Floats) -> Floats:
    """For each pair of pictures: 1 for the same shape, about 0.3 for unrelated letters."""
    return (signatures(first) * signatures(second)).sum(1)


def signatures(inks: Floats) -> Floats:
    """Vectors whose products are likenesses."""
    found = edges(inks)
    return unit(found - found.mean(1, keepdims=True))


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)


@cache
def _gaussians(count: int, sigma: float, side: int = SIDE) -> Floats:
    centres = (np.arange(count) + 0.5) * side / count - 0.5
    weights = np.exp(-0.5 * ((np.arange(side) - centres[:, None]) / sigma) ** 2)
    return (weights / weights.sum(1, keepdims=True)).astype(np.float32)
