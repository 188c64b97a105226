"""Fitting outlines into their images: scale, margins, translation and perspective. Ink is never clipped.

It works on a batch: every number here is an array with one value for each outline.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing.outline_batch import OutlineBatch, Whole
from glyphmill.errors import DoesNotFit
from glyphmill.freetype_text_generator import rasterize
from glyphmill.outline import LEAST_BOX_EM, Outline, Points
from glyphmill.stages import Frame, Pixels, Record
from glyphmill.values import Vector

MAX_WIDTH, MAX_PIXELS = 65_000, 64_000_000
LEAST_EM, LEAST_EM_IN_WORDS = 2, 8  # pixels
DENSEST = 2.5  # times as many for the densest words
_A_LETTERS_PERIMETER = 4  # em
BLUR_SIGMAS = 2
_ASCENDERS, _DESCENDERS = 2.0, 0.9  # from the baseline, in heights of the small letters
_CLEAR_PIXELS = 1.06  # one, and what FreeType may round by
_SQUARE = (0, 0, 1, 0, 0, 1, 1, 1)

Each = NDArray[Any]
Matrix = Sequence[Each]  # 3 x 3, by rows, without the last entry, which is 1
Sides = NDArray[Any]  # top, left, bottom, right, in final pixels


class Placed(NamedTuple):
    outline: Outline  # in final pixels, y down
    width: int
    height: int
    scale: float  # final pixels in one canvas pixel


class Placements(NamedTuple):
    batch: OutlineBatch
    points: Points
    widths: Whole
    heights: Whole
    scales: list[float]
    ems: list[float]  # in final pixels
    matrices: NDArray[np.float64]  # each 3 x 3, from the outline as it was given
    unfit: dict[int, str]  # by position, why an outline has no place. The other fields mean nothing for it.

    def one(self, at: int) -> Placed:
        self._refuse_unfit([at])
        outline = self.batch.outline(at, self.points)
        return Placed(outline, int(self.widths[at]), int(self.heights[at]), self.scales[at])

    def rasterize(self, positions: Sequence[int]) -> list[Pixels]:
        self._refuse_unfit(positions)
        chosen = np.array(positions)
        return self.batch.rasterize(self.points, chosen, self.widths[chosen], self.heights[chosen])

    def _refuse_unfit(self, positions: Sequence[int]) -> None:
        if asked := self.unfit.keys() & positions:
            raise DoesNotFit(self.unfit[min(asked)], self.unfit)

    def in_place_of(self, at: int, other: Outline) -> Pixels:
        """The coverage of another outline, at the size of this one and centred in its image."""
        size = int(self.widths[at]), int(self.heights[at])
        points = cv2.transform(np.asarray(other.points, float)[None], self.matrices[at][:2])[0]
        return rasterize(other.moved(points + (size - points.min(axis=0) - points.max(axis=0)) / 2), *size)


class _Frames:
    """The fields of Frame. A width of None is 0, and a translation of None is NaN."""

    def __init__(self, frames: Sequence[Frame]) -> None:
        self.margins, self.padding = _columns([f.margins for f in frames]), _columns([f.padding for f in frames])
        self.height, self.width, self.font_size, self.anchor = _columns(
            [(f.height, f.width or 0, f.font_size, f.anchor) for f in frames]
        )
        self.translation_x = np.array([frame.translation_x for frame in frames], float)
        self.translation_y = np.array([frame.translation_y for frame in frames], float)
        self.tilted = np.flatnonzero([frame.corners is not None for frame in frames])
        self.corners = _columns([frame.corners or _SQUARE for frame in frames])


def place(
    outlines: Sequence[Outline],
    frames: Sequence[Frame],
    reaches: Each,
    records: Sequence[Record],
    least_em: float,
) -> Placements:
    batch, frame = OutlineBatch(outlines), _Frames(frames)
    left, low, right, high = batch.bounds(batch.points, np.arange(len(outlines)))
    line_room = [0 if outline.vertical else own.line_room for outline, own in zip(outlines, frames, strict=True)]
    if any(line_room):
        x_height = np.array([outline.metrics.x_height for outline in outlines])
        low = low - line_room * np.maximum(low + _DESCENDERS * x_height, 0)
        high = high + line_room * np.maximum(_ASCENDERS * x_height - high, 0)
    box_width, box_height = np.maximum(right - left, LEAST_BOX_EM), np.maximum(high - low, LEAST_BOX_EM)
    canvas_em = frame.font_size * [outline.zoom for outline in outlines]
    scale, width, room, margins = _fit(box_width, box_height, canvas_em, frame, reaches)
    height = frame.height
    if unfit := _unfit(outlines, scale, width, height, least_em):
        scale[list(unfit)] = width[list(unfit)] = 1

    box_width, box_height = box_width * scale, box_height * scale
    free_x, free_y = width - box_width, height - box_height
    x = _offset(free_x, margins[1::2], frame.anchor, room[1::2], frame.translation_x)
    y = _offset(free_y, margins[::2], 0.5, room[::2], frame.translation_y)
    if by_mass := [at for at, own in enumerate(frames) if own.by_mass]:
        mass_x, mass_y = mass = np.zeros((2, len(outlines)))
        mass[:, by_mass] = np.transpose([_centre_of_mass(outlines[at]) for at in by_mass])
        x[by_mass] = (free_x / 2 + ((left + right) / 2 - mass_x) * scale).clip(room[1], free_x - room[3])[by_mass]
        y[by_mass] = (free_y / 2 - ((low + high) / 2 - mass_y) * scale).clip(room[0], free_y - room[2])[by_mass]
    to_canvas = canvas_em / scale
    _record(records, np.rint([x * to_canvas, y * to_canvas, width * to_canvas, height * to_canvas, width]))

    x += (box_width - (left + right) * scale) / 2
    y += (box_height + (low + high) * scale) / 2
    warp = _square_to_quad(frame.corners, width, height)
    matrices = _after_placing(warp, scale, x, y)
    points = np.concatenate(list(map(cv2.perspectiveTransform, batch.split(batch.points[:, None]), matrices)))[:, 0]
    if len(tilted := frame.tilted):
        warp = _back_inside(batch, points, tilted, warp, width, height, room)
        matrices = _after_placing(warp, scale, x, y)
        for at, own in zip(tilted.tolist(), _pillow_coefficients(warp, to_canvas)[tilted].tolist(), strict=True):
            records[at]["perspective_params"] = Vector(own)
    sizes = width.astype(int), height.astype(int), (1 / to_canvas).tolist(), scale.tolist()
    return Placements(batch, points, *sizes, matrices, unfit)


def _columns(rows: Sequence[Sequence[float]]) -> NDArray[np.float64]:
    """Shaped (fields, rows). Most often all rows are alike, and one is read."""
    distinct = rows[:1] if rows.count(rows[0]) == len(rows) else rows
    table = np.fromiter(chain.from_iterable(distinct), float).reshape(len(distinct), -1)
    return table.T.repeat(len(rows) // len(distinct), axis=1)


def _unfit(outlines: Sequence[Outline], scale: Each, width: Each, height: Each, least_em: float) -> dict[int, str]:
    large = {
        at: f"the image would be {width[at]:,.0f} x {height[at]:,.0f} pixels; the limits are "
        f"{MAX_WIDTH:,} wide and {MAX_PIXELS:,} in all. Lower --size or shorten the text."
        for at in np.flatnonzero((width > MAX_WIDTH) | (width * height > MAX_PIXELS)).tolist()
    }
    return large | {
        at: f"the text would be too small to read, at {max(scale[at], 0):.1f} pixels an em. Raise --size, which "
        "is the height of the whole image, or --width; or lower the margins and the rotation."
        for at in np.flatnonzero(scale < max(LEAST_EM, DENSEST * least_em)).tolist()
        if scale[at] < _least_em(outlines[at], least_em)
    }


def _least_em(outline: Outline, in_words: float) -> float:
    """Glyphs of many strokes, such as 警, need more pixels than Latin letters."""
    if (glyphs := len(outline.glyph_starts)) == 1:
        return LEAST_EM
    return in_words * min(max((float(outline.edges.sum()) / glyphs / _A_LETTERS_PERIMETER) ** 0.75, 1), DENSEST)


def _offset(free: Each, margins: Sides, anchor: Each | float, room: Sides, translation: Each) -> Each:
    """Along one axis. Moved text may use all of its room, and other text keeps to the margins."""
    unmoved = margins[0] + (free - margins[0] - margins[1]) * anchor
    return np.where(np.isnan(translation), unmoved, room[0] + (free - room[0] - room[1]) * translation)


def _record(records: Sequence[Record], measures: Each) -> None:
    for record, x, y, canvas_width, canvas_height, width in zip(records, *measures.astype(int).tolist(), strict=True):
        record["offset_horizontal"], record["offset_vertical"] = x, y
        record["original_image_width_resolution"] = canvas_width
        record["original_image_height_resolution"] = canvas_height
        record["image_width_resolution"] = width


def _centre_of_mass(outline: Outline) -> list[float]:
    """A pen's points are evenly spaced along its strokes. A font's are not, so there the polygons' area counts."""
    points = outline.ink_points
    if not outline.traced:
        following = np.arange(1, len(points) + 1)
        following[outline.contour_ends] = [0, *(outline.contour_ends[:-1] + 1)]
        after = points[following]
        if (areas := points[:, 0] * after[:, 1] - points[:, 1] * after[:, 0]).sum():
            return list((areas.dot(points + after) / (3 * areas.sum())).tolist())
    return list(points.mean(axis=0).tolist())


def _after_placing(warp: Matrix, scale: Each, x: Each, y: Each) -> NDArray[np.float64]:
    a, b, c, d, e, f, g, h = warp
    return np.stack([
        a * scale, -b * scale, a * x + b * y + c,
        d * scale, -e * scale, d * x + e * y + f,
        g * scale, -h * scale, g * x + h * y + 1,
    ], axis=1).reshape(-1, 3, 3)  # fmt: skip


def _fit(
    box_width: Each, box_height: Each, canvas_em: Each, frame: _Frames, reaches: Each
) -> tuple[Each, Each, Sides, Sides]:
    """Pixels in an em, the image's width, what moved text must keep clear of, and what unmoved text must."""
    top, left, bottom, right = frame.margins
    pad_top, pad_left, pad_bottom, pad_right = frame.padding
    canvas_reach, final_reach, canvas_blur, final_blur = reaches
    height, has_width = frame.height, frame.width > 0
    above, below = (top + pad_top) * height, (bottom + pad_bottom) * height
    # A margin keeps the outermost pixels empty. A canvas effect can also reach the rest of a pixel that it touches.
    fixed = final_reach + _CLEAR_PIXELS * (frame.margins + frame.padding > 0)
    spread = (canvas_reach + 1) / canvas_em * (canvas_reach != 0)
    scale = _largest_scale(height, box_height, spread, above, below, fixed[0], fixed[2])
    width = np.where(has_width, frame.width, (box_width * scale + (pad_left + pad_right) * height) / (1 - left - right))
    before, after = left * width + pad_left * height, right * width + pad_right * height
    across = _largest_scale(width, box_width, spread, before, after, fixed[1], fixed[3])
    scale = np.where(has_width, np.minimum(scale, across), scale)
    room = fixed + spread * scale
    margins = np.maximum([above, before, below, after], room)
    # Blur never changes the text's size, but moved text leaves room for it as far as the margins allow.
    halo = BLUR_SIGMAS * np.hypot(final_blur, canvas_blur * scale / canvas_em) + (final_reach + spread * scale)
    room = np.maximum(room, np.minimum(margins, halo))
    return scale, np.where(has_width, width, np.ceil(box_width * scale + margins[1] + margins[3] - 1e-6)), room, margins


def _largest_scale(
    length: Each, box: Each, spread: Each, before: Each, after: Each, least_before: Each, least_after: Each
) -> Each:
    """Each side takes its margin or, if that is more, its least pixels and `spread` em."""
    return np.minimum.reduce([
        (length - before - after) / box,
        (length - before - least_after) / (box + spread),
        (length - least_before - after) / (box + spread),
        (length - least_before - least_after) / (box + 2 * spread),
    ])  # fmt: skip


def _square_to_quad(corners: Each, width: Each, height: Each) -> Matrix:
    """The homography, in pixels, that takes the image's corners to these points of the unit square."""
    x0, y0, x1, y1, x2, y2, x3, y3 = corners
    bend_x, bend_y = x0 - x1 - x2 + x3, y0 - y1 - y2 + y3
    area = (x1 - x3) * (y2 - y3) - (x2 - x3) * (y1 - y3)
    g = (bend_x * (y2 - y3) - (x2 - x3) * bend_y) / area
    h = ((x1 - x3) * bend_y - bend_x * (y1 - y3)) / area
    aspect = width / height
    return (
        x1 - x0 + g * x1, (x2 - x0 + h * x2) * aspect, x0 * width,
        (y1 - y0 + g * y1) / aspect, y2 - y0 + h * y2, y0 * height,
        g / width, h / height,
    )  # fmt: skip


def _back_inside(
    batch: OutlineBatch, points: Points, tilted: Whole, warp: Matrix, width: Each, height: Each, room: Sides
) -> Matrix:
    """Shift, and if need be shrink, text that perspective has pushed past its room. Changes `points`."""
    least, most = room[1::-1, tilted], np.array([width - room[3], height - room[2]])[:, tilted]
    low, high = batch.bounds(points, tilted).reshape(2, 2, -1)
    shrink, shift = np.ones(len(width)), np.zeros((2, len(width)))
    with np.errstate(divide="ignore"):
        shrink[tilted] = own = ((most - least) / (high - low)).min(axis=0, initial=1)
    shift[:, tilted] = np.minimum(np.maximum((low + high) / 2 * (1 - own), least - low * own), most - high * own)
    points *= batch.for_each_point(np.stack([shrink, shrink], axis=1))
    points += batch.for_each_point(shift.T)
    (a, b, c, d, e, f, g, h), (x, y) = warp, shift
    return (
        a * shrink + x * g, b * shrink + x * h, c * shrink + x,
        d * shrink + y * g, e * shrink + y * h, f * shrink + y,
        g, h,
    )  # fmt: skip


def _pillow_coefficients(warp: Matrix, to_canvas: Each) -> Each:
    """The inverse map in canvas pixels, as Image.transform takes it: a row for each outline."""
    a, b, c, d, e, f, g, h = warp
    k = 1 / (a * e - b * d)
    return np.stack([
        (e - f * h) * k, (c * h - b) * k, (b * f - c * e) * k * to_canvas,
        (f * g - d) * k, (a - c * g) * k, (c * d - a * f) * k * to_canvas,
        (d * h - e * g) * k / to_canvas, (b * g - a * h) * k / to_canvas,
    ], axis=1)  # fmt: skip
