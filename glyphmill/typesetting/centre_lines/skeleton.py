"""Ink to a graph of paths one pixel wide."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.stages import Pixels

# Each neighbour's bit, clockwise from the one above.
_BITS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]], np.float32)
_STEPS = (-1j, 1 - 1j, 1, 1 + 1j, 1j, -1 + 1j, -1, -1 - 1j)
Path = list[complex]  # of pixels, as column + row j


def thinned(ink: Pixels) -> Pixels:
    """By the method of Guo and Hall (1989), which keeps every piece and every hole. The ink is 1 on 0."""
    count = -1
    while count != (count := cv2.countNonZero(ink)):
        for stays in _thinning_tables():
            ink = cv2.bitwise_and(ink, cv2.LUT(_neighbours(ink), stays))
    return ink


def branches(skeleton: Pixels) -> list[Path]:
    """Each runs from an end or a fork to another. A ring starts and stops at its highest row; a dot is one pixel."""
    rows, columns = np.nonzero(skeleton)
    pixels, table = (columns + 1j * rows).tolist(), _step_table()
    steps = dict(zip(pixels, map(table.__getitem__, _neighbours(skeleton)[rows, columns].tolist()), strict=True))
    found: list[Path] = [[pixel] for pixel in pixels if not steps[pixel]]
    unseen, arrivals = set(pixels), set()

    def walk(start: complex, here: complex) -> None:
        path = [start, here]
        while here != start and len(ways := steps[here]) == 2:
            here += ways[here + ways[0] == path[-2]]
            path.append(here)
        arrivals.add((here, path[-2]))
        unseen.difference_update(path)
        found.append(path)

    for pixel in pixels:
        for step in steps[pixel] if len(steps[pixel]) != 2 else ():
            if (pixel, pixel + step) not in arrivals:
                walk(pixel, pixel + step)
    for pixel in reversed(pixels):
        if pixel in unseen and steps[pixel]:
            walk(pixel, pixel + steps[pixel][0])
    return found


def _neighbours(ink: Pixels) -> Pixels:
    return cv2.filter2D(ink, -1, _BITS, borderType=cv2.BORDER_CONSTANT)


@cache
def _thinning_tables() -> list[NDArray[np.uint8]]:
    """For the two half-rounds: by its neighbours, whether a pixel stays."""
    n, ne, e, se, s, sw, w, nw = (np.arange(256) >> np.arange(8)[:, None]) & 1
    crossings = (1 - n) * (ne | e) + (1 - e) * (se | s) + (1 - s) * (sw | w) + (1 - w) * (nw | n)
    filled = np.minimum((nw | n) + (ne | e) + (se | s) + (sw | w), (n | ne) + (e | se) + (s | sw) + (w | nw))
    spare = (crossings == 1) & (filled >= 2) & (filled <= 3)
    return [(~spare | (held == 1)).astype(np.uint8) for held in ((s | sw | 1 - nw) & w, (n | ne | 1 - se) & e)]


@cache
def _step_table() -> list[tuple[complex, ...]]:
    """A diagonal step counts only where two straight ones do not lead to the same pixel."""
    return [
        tuple(
            step
            for bit, step in enumerate(_STEPS)
            if code >> bit & 1 and not (bit % 2 and (code >> bit - 1 | code >> (bit + 1) % 8) & 1)
        )
        for code in range(256)
    ]
