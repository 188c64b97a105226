"""Fitting outlines into their images: scale, margins, translation and perspective. Ink is never clipped.

It works on a batch, so most numbers here are columns, with a value for each outline.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import repeat
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing import homography
from glyphmill.drawing.attempts import Unfit
from glyphmill.drawing.columns import Column, applied, columns, either, larger, rows, smaller, table
from glyphmill.drawing.outline_batch import OutlineBatch
from glyphmill.drawing.unfit import out_of_bounds, without_room
from glyphmill.freetype_text_generator import rasterize
from glyphmill.outline import LEAST_BOX_EM, Outline, corners
from glyphmill.stages import Frame, Pixels, Reach, Record
from glyphmill.values import Vector

_BLUR_SIGMAS = 2
_ASCENDERS, _DESCENDERS = 2.0, 0.9  # from the baseline, in heights of the small letters
_CLEAR_PIXELS = 1.06  # one, and what FreeType may round by
_SQUARE = (0, 0, 1, 0, 0, 1, 1, 1)
_TINY = 1e-6

Sides = Sequence[Column]  # top, left, bottom, right, in final pixels
Texts = Sequence[tuple[Outline, Frame]]


@dataclass(slots=True)
class Place:
    """Where one outline lies in its image."""

    width: int
    height: int
    em: float  # in final pixels
    scale: float  # final pixels in one canvas pixel
    matrix: NDArray[np.float64]  # 3 x 3, from the outline as it was given to final pixels, y down
    batch: OutlineBatch  # that holds the outline in final pixels
    at: int  # its position there

    def with_other(self, other: Outline) -> Pixels:
        """The coverage of another outline, at the size of this one and centred in its image."""
        size = self.width, self.height
        points = cv2.transform(np.asarray(other.points, float)[None], self.matrix[:2])[0]
        low, high = corners(points)
        return rasterize(other.moved(points + (size - low - high) / 2), *size)


class _Fit(NamedTuple):
    """In final pixels."""

    em: Column
    width: Column
    height: Column
    margins: Sides  # what unmoved text keeps clear of
    room: Sides  # what moved text does
    share: Column  # of the size that its frame asks for; under 1, the text does not fit


def place(
    outlines: Sequence[Outline],
    frames: Sequence[Frame],
    reaches: Sequence[Reach],
    records: Sequence[Record],
    least_ems: Sequence[float],
) -> list[Place | Unfit]:
    """`least_ems` are the least sizes of a word in pixels, or 0 for any. What is measured goes into the records."""
    count, batch, texts = len(outlines), OutlineBatch(outlines), list(zip(outlines, frames, strict=True))
    left, low, right, high = box = _with_line_room(batch.bounds(range(count)), texts)
    box_width, box_height = larger(right - left, LEAST_BOX_EM), larger(high - low, LEAST_BOX_EM)
    canvas_em, asked_em = columns([(f.font_size * own.zoom, (f.em_size or 0) * own.zoom) for own, f in texts])
    em, width, height, *_ = fit = _fit(box_width, box_height, canvas_em, asked_em, frames, reaches)
    box_width, box_height, to_canvas = box_width * em, box_height * em, canvas_em / em
    x, y, share = _position(box, box_width, box_height, fit, texts)
    _record(records, rows(count, x * to_canvas, y * to_canvas, width * to_canvas, height * to_canvas, width))

    origin = x + (box_width - (left + right) * em) / 2, y + (box_height + (low + high) * em) / 2
    warp = homography.to_corners(columns([frame.corners or _SQUARE for frame in frames]), width, height)
    batch.project(matrices := table(count, *homography.after_placing(warp, em, *origin)).reshape(-1, 3, 3))
    shrink = 1.0
    if tilted := [at for at, frame in enumerate(frames) if frame.corners is not None]:
        shrink, _, _ = move = _back_inside(batch.bounds(tilted), fit, frames)
        batch.scale_and_shift(*move)
        warp = homography.then_moved(warp, *move)
        matrices = table(count, *homography.after_placing(warp, em, *origin)).reshape(-1, 3, 3)
        for_pillow = rows(count, *homography.inverse(warp, to_canvas))  # as Image.transform takes it
        for at in tilted:
            records[at]["perspective_params"] = Vector(for_pillow[at])
    places: list[Place | Unfit] = []
    for at, (wide, high, size, scale, *shares) in enumerate(
        rows(count, width, height, em, 1 / to_canvas, share, shrink)
    ):
        own = Place(int(wide), int(high), size, scale, matrices[at], batch, at)
        unfit = without_room(*texts[at], size, *shares)
        places.append(unfit or out_of_bounds(outlines[at], size, own.width, own.height, least_ems[at]) or own)
    return places


def _with_line_room(box: Sequence[Column], texts: Texts) -> Sequence[Column]:
    if not any(frame.line_room for _, frame in texts):
        return box
    left, low, right, high = box
    share, x_height = columns([(0 if own.vertical else frame.line_room, own.metrics.x_height) for own, frame in texts])
    below, above = larger(low + _DESCENDERS * x_height, 0), larger(_ASCENDERS * x_height - high, 0)
    return left, low - share * below, right, high + share * above


def _fit(
    box_width: Column,
    box_height: Column,
    canvas_em: Column,
    asked_em: Column,
    frames: Sequence[Frame],
    reaches: Sequence[Reach],
) -> _Fit:
    """The text takes all the room there is or, where `asked_em` is not 0, up to that size."""
    height, fixed_width = columns([(frame.height, frame.width or 0) for frame in frames])
    top, left, bottom, right = columns([frame.margins for frame in frames])
    pad_top, pad_left, pad_bottom, pad_right = columns([frame.padding for frame in frames])
    canvas_reach, final_reach, canvas_blur, final_blur, em_reach = columns(reaches)
    above, below, has_width = (top + pad_top) * height, (bottom + pad_bottom) * height, fixed_width > 0
    # A margin keeps the outermost pixels empty. A canvas effect can also reach the rest of a pixel that it touches.
    asked = top + pad_top, left + pad_left, bottom + pad_bottom, right + pad_right
    least = [final_reach + _CLEAR_PIXELS * (side > 0) for side in asked]
    spread = (canvas_reach + 1) / canvas_em * (canvas_reach != 0) + em_reach
    em = _largest_em(height, box_height, spread, (above, below), least[::2])
    em = either(asked_em > 0, smaller(em, asked_em), em)
    width = either(has_width, fixed_width, (box_width * em + (pad_left + pad_right) * height) / (1 - left - right))
    before, after = left * width + pad_left * height, right * width + pad_right * height
    em = either(has_width, smaller(em, _largest_em(width, box_width, spread, (before, after), least[1::2])), em)
    room = [side + spread * em for side in least]
    margins = list(map(larger, (above, before, below, after), room))
    # Blur never changes the text's size, but moved text leaves room for it as far as the margins allow.
    blur = applied(np.hypot, final_blur, canvas_blur * em / canvas_em)
    room = list(map(_between, room, repeat(_BLUR_SIGMAS * blur + (final_reach + spread * em)), margins))
    width = either(has_width, width, applied(np.ceil, box_width * em + margins[1] + margins[3] - _TINY))
    # Text for which there is no room goes along with its batch, and is found unfit in the end.
    share = either(asked_em > 0, em / larger(asked_em, _TINY), 1.0)
    return _Fit(larger(em, _TINY), larger(width, 1.0), height, margins, room, share)


def _largest_em(length: Column, box: Column, spread: Column, margins: Sides, least: Sides) -> Column:
    """Along one axis. Each side takes its margin or, if that is more, its least pixels and `spread` em."""
    (before, after), (least_before, least_after) = margins, least
    return reduce(smaller, [
        (length - before - after) / box,
        (length - before - least_after) / (box + spread),
        (length - least_before - after) / (box + spread),
        (length - least_before - least_after) / (box + 2 * spread),
    ])  # fmt: skip


def _position(
    box: Sequence[Column], box_width: Column, box_height: Column, fit: _Fit, texts: Texts
) -> tuple[Column, Column, Column]:
    """Of the box's top left corner in the image, and the share of the size asked for that fits there."""
    (left, low, right, high), (em, width, height, margins, room, share) = box, fit
    free_x, free_y, frames = width - box_width, height - box_height, [frame for _, frame in texts]
    x = _offset(free_x, margins[1::2], room[1::2], [(frame.anchor, frame.translation_x) for frame in frames])
    y = _offset(free_y, margins[::2], room[::2], [(0.5, frame.translation_y) for frame in frames])
    off_x = off_y = 0.0  # from the text's centre to the middle of its box
    if any(frame.by_mass for frame in frames):
        masses = [(1, *_centre_of_mass(outline)) if frame.by_mass else (0, 0, 0) for outline, frame in texts]
        by_mass, mass_x, mass_y = columns(masses)
        off_x, off_y = by_mass * ((left + right) / 2 - mass_x) * em, by_mass * (mass_y - (low + high) / 2) * em
        x = either(by_mass, _between(room[1], free_x / 2 + off_x, free_x - room[3]), x)
        y = either(by_mass, _between(room[0], free_y / 2 + off_y, free_y - room[2]), y)
    if all(frame.position_x is frame.position_y is None for frame in frames):
        return x, y, share
    x, across = _pinned(x, width, box_width, off_x, room[1::2], [frame.position_x for frame in frames])
    y, down = _pinned(y, height, box_height, off_y, room[::2], [frame.position_y for frame in frames])
    return x, y, share * smaller(smaller(across, down), 1.0)


def _pinned(
    offset: Column, length: Column, box: Column, off: Column, room: Sides, wanted: Sequence[float | None]
) -> tuple[Column, Column]:
    """Along one axis: the offset that puts each text's centre at its place, and the share of it that fits there."""
    is_pinned, place = columns([(0, 0) if own is None else (1, own) for own in wanted])
    centre, before, after = place * length, larger(box / 2 - off, _TINY), larger(box / 2 + off, _TINY)
    share = smaller((centre - room[0]) / before, (length - room[1] - centre) / after)
    return either(is_pinned, centre - before, offset), either(is_pinned, share, 1.0)


def _offset(free: Column, margins: Sides, room: Sides, wanted: Sequence[tuple[float, float | None]]) -> Column:
    """Along one axis, by each anchor and translation. Moved text may use all its room; other text keeps the margins."""
    is_moved, share = columns([(0, anchor) if moved is None else (1, moved) for anchor, moved in wanted])
    before, after = either(is_moved, room[0], margins[0]), either(is_moved, room[1], margins[1])
    return before + (free - before - after) * share


def _back_inside(box: Sequence[Column], fit: _Fit, frames: Sequence[Frame]) -> tuple[Column, Column, Column]:
    """The scaling and the shift that bring back text which perspective has pushed past its room."""
    (left, top, right, bottom), (_, width, height, _, room, _) = box, fit
    least_x, least_y, most_x, most_y = room[1], room[0], width - room[3], height - room[2]
    across, down = (most_x - least_x) / larger(right - left, _TINY), (most_y - least_y) / larger(bottom - top, _TINY)
    shrink = _between(_TINY, smaller(across, down), 1.0)
    x = _between(least_x - left * shrink, (left + right) / 2 * (1 - shrink), most_x - right * shrink)
    y = _between(least_y - top * shrink, (top + bottom) / 2 * (1 - shrink), most_y - bottom * shrink)
    (is_tilted,) = columns([(frame.corners is not None,) for frame in frames])
    return either(is_tilted, shrink, 1.0), either(is_tilted, x, 0.0), either(is_tilted, y, 0.0)


def _between(least: Column, value: Column, most: Column) -> Column:
    return smaller(larger(value, least), most)


def _record(records: Sequence[Record], measures: Sequence[Sequence[float]]) -> None:
    for record, (x, y, wide, high, width) in zip(records, measures, strict=True):
        record["offset_horizontal"], record["offset_vertical"] = round(x), round(y)
        record["original_image_width_resolution"] = round(wide)
        record["original_image_height_resolution"] = round(high)
        record["image_width_resolution"] = round(width)


def _centre_of_mass(outline: Outline) -> list[float]:
    """Traced points are evenly spaced along the strokes. A font's are not, so there the polygons' area counts."""
    points = outline.ink_points
    if not outline.traced:
        following = np.arange(1, len(points) + 1)
        following[outline.contour_ends] = [0, *(outline.contour_ends[:-1] + 1)]
        after = points[following]
        if (areas := points[:, 0] * after[:, 1] - points[:, 1] * after[:, 0]).sum():
            return list((areas.dot(points + after) / (3 * areas.sum())).tolist())
    return list(points.mean(axis=0).tolist())
