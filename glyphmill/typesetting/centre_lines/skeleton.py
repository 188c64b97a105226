"""Ink to a graph of paths one pixel wide."""

from functools import cache

import cv2
import numpy as np

from glyphmill.stages import Pixels

# Each neighbour's bit, clockwise from the one above.
_BITS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]], np.float32)
_STEPS = (-1j, 1 - 1j, 1, 1 + 1j, 1j, -1 + 1j, -1, -1 - 1j)
Path = list[complex]  # of pixels, as column + row j


def thinned(ink: Pixels) -> Pixels:
    """By the method of Guo and Hall (1989), which keeps every piece and every hole. The ink is 1 on 0."""
    # A whole number with a bit for each pixel, since Python shifts one several times as quickly as OpenCV filters.
    padded: Pixels = cv2.copyMakeBorder(ink, 0, 0, 0, 1, cv2.BORDER_CONSTANT)
    packed, row = np.packbits(padded, bitorder="little"), padded.shape[1]
    bits, second_half, idle = int.from_bytes(packed.tobytes(), "little"), False, 0
    while idle < 2:
        spare = _spare(bits, row, second_half)
        bits, second_half, idle = bits ^ spare, not second_half, 0 if spare else idle + 1
    left = np.frombuffer(bits.to_bytes(len(packed), "little"), np.uint8)
    return np.unpackbits(left, count=padded.size, bitorder="little").reshape(padded.shape)[:, :-1].copy()


def _spare(ink: int, row: int, second_half: bool) -> int:
    """The pixels that half a round removes. Each point of the compass has those with ink on that side."""
    n, e, s, w = ink << row, ink >> 1, ink >> row, ink << 1
    ne, se, sw, nw = n >> 1, s >> 1, s << 1, n << 1
    n_ne, e_se, s_sw, w_nw, ne_e, se_s, sw_w, nw_n = n | ne, e | se, s | sw, w | nw, ne | e, se | s, sw | w, nw | n
    a, b, c, d = (ne_e | n) ^ n, (se_s | e) ^ e, (sw_w | s) ^ s, (nw_n | w) ^ w  # Ink begins after this side.
    crossed_once = _without(a ^ b ^ c ^ d, a & b | c & d)
    is_no_end = _two_of(n_ne, e_se, s_sw, w_nw) & _two_of(ne_e, se_s, sw_w, nw_n)
    is_inside = n_ne & e_se & s_sw & w_nw & ne_e & se_s & sw_w & nw_n
    held = n_ne & e | _without(e, se) if second_half else s_sw & w | _without(w, nw)
    return _without(ink & crossed_once & is_no_end, is_inside | held)


def _two_of(a: int, b: int, c: int, d: int) -> int:
    return a & b | c & d | (a | b) & (c | d)


def _without(bits: int, others: int) -> int:
    return bits ^ bits & others


def branches(skeleton: Pixels) -> list[Path]:
    """Each runs from an end or a fork to another. A ring starts and stops at its highest row; a dot is one pixel."""
    rows, columns = np.divmod(np.flatnonzero(skeleton > 0), skeleton.shape[1])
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
