"""Fitting an outline into its image: scale, margins, translation and perspective. Ink is never clipped."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.freetype_text_generator import bounds
from glyphmill.outline import Outline
from glyphmill.stages import Frame, Reach, Record
from glyphmill.values import Vector

MAX_WIDTH, MAX_PIXELS = 65_000, 64_000_000
# Without a least box, an l would be a black image and a full stop a large disc.
LEAST_BOX_EM = 0.25
LEAST_EM_PIXELS = 2
BLUR_SIGMAS = 2

Matrix = tuple[float, ...]  # 3 x 3, by rows


class Placed(NamedTuple):
    outline: Outline  # in final pixels, y down
    width: int
    height: int
    scale: float  # final pixels in one canvas pixel


def place(outline: Outline, frame: Frame, reach: Reach, record: Record) -> Placed:
    left, low, right, high = bounds(outline)
    least = LEAST_BOX_EM * outline.em
    box_width, box_height = max(right - left, least), max(high - low, least)
    scale, width, room, margins = _fit(box_width, box_height, frame, reach)
    height = frame.height
    if scale * outline.em < LEAST_EM_PIXELS:
        raise GlyphmillError(
            f"the text would be too small to see in {width} x {height} pixels. "
            "Raise --size, or lower --margins and what spreads the ink (blur, outline, dilation)."
        )
    if width > MAX_WIDTH or width * height > MAX_PIXELS:
        raise GlyphmillError(
            f"the image would be {width:,} x {height:,} pixels; the limits are {MAX_WIDTH:,} wide "
            f"and {MAX_PIXELS:,} in all. Lower --size or shorten the text."
        )
    box_width, box_height = box_width * scale, box_height * scale
    x = _position(
        width - box_width, frame.translation_x, *(margins if frame.translation_x is None else room)[1::2]
    )
    y = _position(
        height - box_height, frame.translation_y, *(margins if frame.translation_y is None else room)[::2]
    )
    to_canvas = frame.font_size / scale
    record["offset_horizontal"], record["offset_vertical"] = round(x * to_canvas), round(y * to_canvas)
    record["original_image_width_resolution"] = round(width * to_canvas)
    record["original_image_height_resolution"] = round(height * to_canvas)
    record["image_width_resolution"] = width

    x += (box_width - (left + right) * scale) / 2
    y += (box_height + (low + high) * scale) / 2
    if frame.corners is None:
        return Placed(outline.moved(outline.points * (scale, -scale) + (x, y)), width, height, 1 / to_canvas)
    warp = a, b, c, d, e, f, g, h, _ = _square_to_quad(frame.corners, width, height)
    both = [
        [a * scale, -b * scale, a * x + b * y + c],
        [d * scale, -e * scale, d * x + e * y + f],
        [g * scale, -h * scale, g * x + h * y + 1],
    ]
    outline = outline.moved(cv2.perspectiveTransform(outline.points[None], np.array(both))[0])  # type: ignore[arg-type]
    outline, warp = _back_inside(outline, warp, width, height, room)
    record["perspective_params"] = _pillow_coefficients(warp, to_canvas)
    return Placed(outline, width, height, 1 / to_canvas)


Sides = list[float]  # top, left, bottom, right, in final pixels


def _fit(box_width: float, box_height: float, frame: Frame, reach: Reach) -> tuple[float, int, Sides, Sides]:
    """Pixels in an em, the image's width, what the ink must keep clear of, and that or the margin if larger."""
    top, left, bottom, right = frame.margins
    height = frame.height
    scale = height * (1 - top - bottom) / box_height
    if frame.square:
        scale = min(scale, height * (1 - left - right) / box_width)
    # The reach of canvas-pixel effects shrinks with the text, so approach the scale from above.
    for last in (False, False, False, False, True):
        width = height if frame.square else box_width * scale / (1 - left - right)
        to_final = scale / frame.font_size
        hard = reach.final + reach.canvas * to_final
        soft = BLUR_SIGMAS * math.hypot(reach.final_blur, reach.canvas_blur * to_final)
        asked = [top * height, left * width, bottom * height, right * width]
        # Any margin keeps the outermost pixels empty, wherever the text is moved.
        room = [hard + soft] * 4 if soft >= 1 else [hard + max(min(margin, 1), soft) for margin in asked]
        margins = list(map(max, asked, room))
        if margins == asked:
            break
        needs = [(box_height, margins[0] + margins[2]), (box_width, margins[1] + margins[3])][
            : 1 + frame.square
        ]
        if last or not (reach.canvas or reach.canvas_blur):
            scale = min(scale, *((height - sides) / box for box, sides in needs))
            break
        scale *= min(1, *(height / (box * scale + sides) for box, sides in needs))
    if not frame.square:
        width = math.ceil(box_width * scale + margins[1] + margins[3] - 1e-6)
    return scale, int(width), room, margins


def _position(free: float, fraction: float | None, before: float, after: float) -> float:
    return before + (free - before - after) * (0.5 if fraction is None else fraction)


def _square_to_quad(corners: tuple[float, ...], width: int, height: int) -> Matrix:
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
        g / width, h / height, 1,
    )  # fmt: skip


def _back_inside(
    outline: Outline, warp: Matrix, width: int, height: int, room: Sides
) -> tuple[Outline, Matrix]:
    """Shift, and if need be shrink, text that perspective has pushed past its room."""
    left, top, right, bottom = bounds(outline)
    least_x, least_y, most_x, most_y = room[1], room[0], width - room[3], height - room[2]
    if left >= least_x and top >= least_y and right <= most_x and bottom <= most_y:
        return outline, warp
    shrink = min(1, (most_x - least_x) / (right - left), (most_y - least_y) / (bottom - top))
    x = min(max((left + right) / 2 * (1 - shrink), least_x - left * shrink), most_x - right * shrink)
    y = min(max((top + bottom) / 2 * (1 - shrink), least_y - top * shrink), most_y - bottom * shrink)
    a, b, c, d, e, f, g, h, _ = warp
    warp = (
        a * shrink + x * g, b * shrink + x * h, c * shrink + x,
        d * shrink + y * g, e * shrink + y * h, f * shrink + y,
        g, h, 1,
    )  # fmt: skip
    return outline.moved(outline.points * shrink + (x, y)), warp


def _pillow_coefficients(warp: Matrix, to_canvas: float) -> Vector:
    """The inverse map in canvas pixels, as Image.transform takes it."""
    a, b, c, d, e, f, g, h, _ = warp
    k = 1 / (a * e - b * d)
    return Vector((
        (e - f * h) * k, (c * h - b) * k, (b * f - c * e) * k * to_canvas,
        (f * g - d) * k, (a - c * g) * k, (c * d - a * f) * k * to_canvas,
        (d * h - e * g) * k / to_canvas, (b * g - a * h) * k / to_canvas,
    ))  # fmt: skip
