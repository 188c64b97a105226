"""What crops look like up close, at the height at which recognizers read them. Nothing here knows of any effect.

Small patches tell how strokes are printed, rows tell where the text stands, and letter-sized windows tell shapes.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glyphmill.fitting.measures import Plane, grey_of
from glyphmill.stages import Pixels

_HEIGHT, _WIDEST = 32, 512
_DIRECTIONS, _BANDS = 8, 8
_PATCH = 5
_CELL, _CELLS_DOWN, _CELLS_ACROSS = 4, 7, 4  # of a window
_BODY = 6  # pixels: the standard deviation of the ink's height in a window
_AXES = 48
_WAVES = np.cos(np.outer(np.arange(_PATCH), np.arange(_PATCH) + 0.5) * np.pi / _PATCH)
_COSINES = np.kron(_WAVES, _WAVES).T.astype(np.float32)


def as_read(pixels: Pixels, light_ink: bool) -> Plane:
    """With the paper near 0 and the ink near 1."""
    height = len(pixels)
    grey = grey_of(pixels[:, : height * _WIDEST // _HEIGHT]).astype(np.float32)
    size = max(round(grey.shape[1] * _HEIGHT / height), _PATCH), _HEIGHT
    manner = cv2.INTER_AREA if height > _HEIGHT else cv2.INTER_LINEAR
    plane = cv2.resize(grey if light_ink else -grey, size, interpolation=manner)
    paper, ink = np.quantile(plane[::2, ::2], [0.4, 0.985]).tolist()
    return (plane - paper) / max(ink - paper, 8)


def texture(plane: Plane) -> Plane:
    """The edges and the ink at each height, and how much of each fine wave the patches on strokes hold."""
    bands = _edges(plane).mean(axis=1).reshape(_BANDS, -1, 2, _DIRECTIONS // 2).sum(axis=(1, 2))
    total = bands.sum() + 1e-3
    patches = sliding_window_view(plane, (_PATCH, _PATCH))[::2, ::3].reshape(-1, _PATCH**2)
    busy = patches.std(axis=1)
    waves = abs(patches[busy >= min(0.08, busy.max())] @ _COSINES).mean(axis=0)
    ink = plane.reshape(2 * _BANDS, -1).mean(axis=1)
    return np.concatenate([np.sqrt(bands.ravel() / total), [np.log(total)], ink, np.log(waves + 1e-3)])


def windows(plane: Plane) -> Plane:
    """The edges in each, with the text at one size and height whatever its margins. Gaps are left out."""
    ink, rows = (plane - 0.25).clip(0).sum(axis=1) + 1e-3, np.arange(_HEIGHT)
    middle = np.average(rows, weights=ink)
    zoom = _BODY / max(np.sqrt(np.average((rows - middle) ** 2, weights=ink)), 2)
    across, high = max(round(plane.shape[1] * zoom / _CELL), _CELLS_ACROSS), _CELL * _CELLS_DOWN
    move = np.array([[zoom, 0, 0], [0, zoom, (high - 1) / 2 - zoom * middle]])
    level = cv2.GaussianBlur(cv2.warpAffine(plane.clip(0, 1), move, (across * _CELL, high)), (3, 3), 0.7)
    soft = cv2.GaussianBlur(_edges(level), (5, 5), 1.3)
    cells = np.sqrt(soft.reshape(_CELLS_DOWN, _CELL, across, _CELL, _DIRECTIONS).mean(axis=1).mean(axis=2))
    every = sliding_window_view(cells, _CELLS_ACROSS, axis=1).swapaxes(0, 1).reshape(across - _CELLS_ACROSS + 1, -1)
    norms = np.linalg.norm(every, axis=1)
    return _of_length_one(every[norms >= 0.6 * np.quantile(norms, 0.8)])


class Shapes:
    """The ways in which the windows of the real crops differ most."""

    def __init__(self, real: Sequence[Plane]) -> None:
        every = np.concatenate(real)
        self._mean = every.mean(axis=0)
        spreads, axes = np.linalg.eigh((every - self._mean).T @ (every - self._mean) / len(every))
        # Halfway to equal spreads, so that details count beside the broad shape.
        self._axes = axes[:, -_AXES:] / (spreads[-_AXES:] + spreads[-1] / 100 + 1e-6) ** 0.25

    def placed(self, own: Plane) -> Plane:
        """The product of two says how alike they are."""
        return _of_length_one((own - self._mean) @ self._axes)


def _edges(plane: Plane) -> Plane:
    """How much edge faces each way, at each pixel."""
    strength, angle = cv2.cartToPolar(cv2.Sobel(plane, -1, 1, 0, ksize=1), cv2.Sobel(plane, -1, 0, 1, ksize=1))
    apart = abs(angle[..., None] * (_DIRECTIONS / 2 / np.pi) - np.arange(_DIRECTIONS, dtype=np.float32))
    return strength[..., None] * (1 - np.minimum(apart, _DIRECTIONS - apart)).clip(0)


def _of_length_one(rows: Plane) -> Plane:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)
