"""A page's outlines from their own ems to the flat sheet, and on to their rectangles of the image. None is clipped."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing.framing import Place
from glyphmill.drawing.outline_batch import OutlineBatch
from glyphmill.errors import GlyphmillError
from glyphmill.outline import Outline, Points, as_complex, as_points, corners, moved_by
from glyphmill.page import PageText
from glyphmill.sheet import Sheet
from glyphmill.typesetting.layout import Typeset
from glyphmill.values import Row

Matrix = NDArray[np.float64]  # 3 x 3, and affine
Window = tuple[slice, slice]
_NARROWEST = 0.6  # of its width. A text that has less room still is also made lower.
_EDGE = 1  # pixels


class ShapedText(NamedTuple):
    row: Row
    typeset: Typeset
    outline: Outline  # after the outline stage


class FlatText(NamedTuple):
    matrix: Matrix  # from its outline to the flat sheet
    points: Points  # of its ink, there
    box: Points  # their least and greatest x and y, shaped (2, 2)


def moved_by_matrix(points: Points, matrix: Matrix) -> Points:
    return cv2.transform(np.asarray(points, float)[None], matrix[:2])[0]


def in_ems(text: ShapedText) -> tuple[Matrix, float]:
    """From its outline to ems, y down, with the left or top end of its line at 0, 0; and the line's length."""
    was, now = text.typeset.outline, text.outline
    start, length, zoom = 0.0, text.typeset.length, now.zoom
    if now is not was or not length:
        first, last = _ends(was)
        length = length or last + max(first, 0)  # A character alone has as much room after it as before.
        # The line keeps the room that it had before and after its ink.
        new_first, new_last = _ends(now)
        start = new_first - first
        length += new_last - last - start
    across, down = (-text.typeset.lines[0].baseline, -start) if now.vertical else (-start, 0)
    return np.array([[zoom, 0, zoom * across], [0, -zoom, zoom * down], [0, 0, 1]]), max(zoom * length, 1e-3)


def _ends(outline: Outline) -> tuple[float, float]:
    (left, low), (right, high) = (own.tolist() for own in corners(outline.ink_points))
    return (-high, -low) if outline.vertical else (left, right)


def on_the_sheet(text: ShapedText, where: PageText, width: int, height: int) -> FlatText:
    """Narrowed to its room. If it would then leave the sheet, it is moved in, and made smaller if it must be."""
    matrix, length = in_ems(text)
    narrowing = min(max(where.room, 1) / (length * where.em), 1) if where.room else 1
    along, across = where.em * narrowing, where.em * min(narrowing / _NARROWEST, 1)
    back = -where.anchor * length * along
    wide, high, x, y = (across, along, 0, back) if text.outline.vertical else (along, across, back, 0)
    cos, sin = math.cos(math.radians(where.angle)), math.sin(math.radians(where.angle))
    placing = [
        [cos * wide, sin * high, where.x + cos * x + sin * y],
        [-sin * wide, cos * high, where.y - sin * x + cos * y],
        [0, 0, 1],
    ]
    matrix = np.array(placing) @ matrix
    points = moved_by_matrix(text.outline.ink_points, matrix)
    box = np.array(corners(points))
    if (inward := _inward(box, (width, height), _EDGE)) is None:
        return FlatText(matrix, points, box)
    return FlatText(inward @ matrix, moved_by_matrix(points, inward), moved_by_matrix(box, inward))


def _inward(box: Points, size: tuple[int, int], margin: float) -> Matrix | None:
    """The least shrinking and shift that bring a box inside. None if it is there."""
    (left, top), (right, bottom) = box.tolist()
    if min(left, top, size[0] - right, size[1] - bottom) >= margin:
        return None
    if not np.isfinite(box).all():
        raise GlyphmillError("a text has been moved to no place at all.")
    margin = min(margin, min(size) / 4)
    scale = min(1.0, *((np.subtract(size, 2 * margin)) / np.maximum(box[1] - box[0], 1e-9)))
    x, y = np.clip(box.mean(axis=0) * (1 - scale), margin - scale * box[0], np.subtract(size, margin) - scale * box[1])
    return np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]])


def in_the_image(flat: Sequence[FlatText], sheet: Sheet, margin: float) -> list[Points]:
    """The points of each. The sheet gets one more map if a text would be nearer than `margin` to the image's edge."""
    if not flat:
        return []
    points = sheet.to_image(np.concatenate([own.points for own in flat]))
    if (inward := _inward(np.array(corners(points)), sheet.image_size, margin)) is not None:
        sheet.maps.append(partial(moved_by_matrix, matrix=inward))
        points = sheet.maps[-1](points)
    return np.split(points, np.cumsum([len(own.points) for own in flat[:-1]], dtype=int))


def nearly(flat: Sequence[FlatText], sheet: Sheet) -> list[Matrix]:
    """For each text, the affine map from its outline to the image that is exact in its middle."""
    if not (sheet.maps and flat):
        return [own.matrix for own in flat]
    middles = as_complex([own.box.mean(axis=0) for own in flat])
    here, across, down = (as_complex(sheet.to_image(as_points(middles + nudge))) for nudge in (0, 1, 1j))
    across, down = across - here, down - here
    columns = np.stack([across, down, here - across * middles.real - down * middles.imag], axis=1)
    local = np.stack([columns.real, columns.imag, np.broadcast_to([0, 0, 1], columns.shape)], axis=1)
    return [matrix @ own.matrix for matrix, own in zip(local, flat, strict=True)]


def em_of(matrix: Matrix) -> float:
    (a, b, _), (d, e, _), _ = matrix.tolist()
    return math.sqrt(abs(a * e - b * d))


def window_round(points: Points, margin: float, size: tuple[int, int]) -> Window:
    """The rows and columns of an image of this size that hold the points. There may be none."""
    (left, top), (right, bottom) = (own.tolist() for own in corners(points))
    rows, columns = (
        slice(min(max(math.floor(first - margin), 0), side), min(max(math.ceil(last + margin), 0), side))
        for first, last, side in ((top, bottom, size[1]), (left, right, size[0]))
    )
    return rows, columns


def size_of(window: Window) -> tuple[int, int]:
    return window[1].stop - window[1].start, window[0].stop - window[0].start


def corner_of(window: Window) -> tuple[int, int]:
    return window[1].start, window[0].start


def check_windows(windows: Iterable[Window], noun: str, most: int) -> None:
    if (pixels := sum(math.prod(size_of(own)) for own in windows)) > most:
        raise GlyphmillError(f"the rectangles of its {noun} have {pixels:,} pixels, and the limit is {most:,}.")


def places_in(
    windows: Sequence[Window], outlines: Sequence[Outline], matrices: Sequence[Matrix], font_size: int
) -> list[Place]:
    """Each text in its rectangle, as a word is in its image. The outlines and matrices lead to the whole image."""
    if not windows:
        return []
    starts = list(map(corner_of, windows))
    batch = OutlineBatch(
        [own.moved(moved_by(own.points, -left, -top)) for own, (left, top) in zip(outlines, starts, strict=True)]
    )
    places = []
    for at, (window, matrix, (left, top)) in enumerate(zip(windows, matrices, starts, strict=True)):
        em, within = em_of(matrix), matrix - [[0, 0, left], [0, 0, top], [0, 0, 0]]
        places.append(Place(*size_of(window), em, em / (font_size * outlines[at].zoom), within, batch, at))
    return places
