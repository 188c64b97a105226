"""Light and shade on a page's sheet. All that its shape causes is gathered small, and put on the picture once."""

import math
from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.outline import Complex, as_complex, as_points
from glyphmill.randomness import Floats
from glyphmill.stages import Pixels, Sheet
from glyphmill.transforms._fields import in_rgb
from glyphmill.transforms._laying import stations

BITS = 4  # of the fractions of a pixel that OpenCV's drawing takes
_CELLS_AN_EM, _LEAST_CELL = 4, 4  # The latter is in pixels.
_PLAIN = 200  # the level of light that changes nothing
_DARKEST = 0.35


def cell_of(sheet: Sheet) -> float:
    """The pixels in one cell of a field that is computed small."""
    return max(sheet.em / _CELLS_AN_EM, _LEAST_CELL)


def in_cells(size: tuple[int, int], cell: float) -> tuple[int, int]:
    return math.ceil(size[0] / cell), math.ceil(size[1] / cell)


def for_drawing(paths: Iterable[Complex], scale: float = 1) -> list[NDArray[np.int32]]:
    """As OpenCV takes them with BITS. Its pixels have their centres at whole numbers."""
    return [np.rint((as_points(path * scale) - 0.5) * 2**BITS).astype(np.int32) for path in paths]


def seen(sheet: Sheet, paths: Iterable[Complex]) -> list[Complex]:
    """From the flat sheet to the image."""
    if not (flat := list(paths)):
        return []
    points = as_complex(sheet.to_image(as_points(np.concatenate(flat))))
    return np.split(points, np.cumsum([len(own) for own in flat[:-1]], dtype=int))


def lit(pixels: Pixels, light: Pixels, plain: int = 255) -> Pixels:
    """In place. The light may be grey or RGB, of any size."""
    light = cv2.resize(light, pixels.shape[1::-1]) if light.shape[:2] != pixels.shape[:2] else light
    return cv2.multiply(pixels, light if light.ndim == 3 else in_rgb(light), pixels, 1 / plain)


def shared(sheet: Sheet, kind: Any) -> Any:
    """The sheet's one finish of this kind, to which several transforms add."""
    if not any(isinstance(own, kind) for own in sheet.finishes):
        sheet.finishes.append(kind(sheet))
    return next(own for own in sheet.finishes if isinstance(own, kind))


class Shade:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.light = np.ones(in_cells((sheet.width, sheet.height), cell_of(sheet))[::-1], np.float32)
        self.creases: list[tuple[Complex, float]] = []  # on the flat sheet, each with the share of the light it takes

    def along(self, way: complex, light: Floats) -> None:
        """Light that changes in one direction only. It is given at the sheet's `stations`."""
        sheet, (rows, columns) = self._sheet, self.light.shape
        steps = stations(sheet, way)
        x, y = (np.arange(columns) + 0.5) * (sheet.width / columns), (np.arange(rows) + 0.5) * (sheet.height / rows)
        step = steps[1] - steps[0]
        places = np.add.outer((y * way.imag - steps[0]) / step + 0.5, x * way.real / step, dtype=np.float32)
        self.light *= light.astype(np.float32).take(places.astype(np.intp), mode="clip")

    def __call__(self, pixels: Pixels, sheet: Sheet) -> Pixels:
        levels = cv2.convertScaleAbs(np.maximum(self.light, _DARKEST), alpha=_PLAIN)
        light = cv2.resize(sheet.in_image(levels, in_cells(sheet.image_size, cell_of(sheet))), sheet.image_size)
        if self.creases:
            lines, thickness = np.zeros_like(light), max(round(sheet.em / 20), 1)
            paths, shares = zip(*self.creases, strict=True)
            for path, share in zip(for_drawing(seen(sheet, paths)), shares, strict=True):
                cv2.polylines(lines, [path], False, _PLAIN * share, thickness, cv2.LINE_AA, BITS)
            light = cv2.subtract(light, cv2.multiply(light, lines, scale=1 / _PLAIN))
        return lit(pixels, light, _PLAIN)
