"""A glyph's centre line as an outline: each stroke a contour of no width, out and back, which the pen then widens."""

from functools import lru_cache, partial
from operator import and_

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.freetype_text_generator import bounds, rasterize
from glyphmill.outline import Complex, Outline, as_points
from glyphmill.stages import Pixels
from glyphmill.typesetting.centre_lines.keeping import traced_once
from glyphmill.typesetting.centre_lines.loops import LOOPED, curls
from glyphmill.typesetting.centre_lines.nibs import DOT, joined_nibs, nibs_of
from glyphmill.typesetting.centre_lines.room import widest_line
from glyphmill.typesetting.centre_lines.skeleton import branches, thinned
from glyphmill.typesetting.centre_lines.strokes import Radius, Stroke, strokes
from glyphmill.typesetting.glyphs import FontAt, cached_glyph, regular

_SIDE, _LEAST_EM, _MOST_EM, _LONGEST = 72, 100, 220, 600  # pixels: along a glyph, in an em, and at the very most
_STEP = 6.5  # pixels between the points of a stroke
_INK = 56  # a low bar, so that hairlines stay in one piece
_PINHOLE_EM = 0.022
_BLOT_EM = 0.15  # a radius that no stroke has: such a shape is meant to be solid
# A solid head on a fine stroke, by its radius in em and in the stroke's. In Nastaliq it is what tells و from د.
_HEAD_EM, _HEAD = 0.085, 2
_HEAVY = 0.34  # a stroke's width, in heights of the small letters
_DOT_EM = 0.08  # A pen may make a dot this wide, however fine the font's is.
_KNOT, _DOTS = 1.4, 3.2  # in radii: wider than where two strokes cross, and the length of two dots that touch
_LOOSE_EM, _EDGE_EM = 0.22, 0.025
_REACH, _MOST_MISSED = 1.3, 0.012  # a stroke stands for the ink within so many radii; the share that may lie beyond


@lru_cache(maxsize=16_000)
def traced_glyph(font: FontAt, index: int) -> tuple[Outline | None, float]:
    """As `cached_glyph`. What no pen could draw, such as ● or a heavy poster letter, keeps its outline."""
    glyph, thickened = cached_glyph(font, index)
    may_loop = index == font.face.glyph_index(LOOPED)
    # Other weights are without number, and would fill the disk.
    trace = partial(traced_once, centre_line) if font.weight == regular(font.face).weight else centre_line
    return glyph and (trace(glyph, font.face.advance(index) + thickened, may_loop) or glyph), thickened


def centre_line(glyph: Outline, advance: float, may_loop: bool) -> Outline | None:
    left, low, right, high = bounds(glyph)
    side = max(right - left, high - low, 1e-3)
    scale = min(max(_SIDE / side, _LEAST_EM), _MOST_EM, _LONGEST / side)
    size = int((right - left) * scale) + 5, int((high - low) * scale) + 5
    coverage = rasterize(glyph.moved((glyph.points - (left, low)) * scale + 2), *size)
    ink = (coverage > _INK).view(np.uint8)
    gaps = _fill_pinholes(ink, 2 * (_PINHOLE_EM * scale) ** 2 + 4)
    depth = cv2.distanceTransform(ink, cv2.DIST_L2, 5)
    if not 0 < depth.max() < _BLOT_EM * scale:
        return None

    def radius(pixel: complex) -> float:
        return float(depth.item(int(pixel.imag), int(pixel.real)))

    found = strokes(branches(thinned(ink)), radius)
    radii = sorted(radius(pixel) for stroke in found if not _is_a_dot(stroke, radius) for pixel in stroke.path[::2])
    if not found or _is_heavy(radii, max(glyph.metrics.x_height, 0.7 * side) * scale):
        return None
    if radii and depth.max() > max(_HEAD_EM * scale, _HEAD * radii[len(radii) // 2]):
        return None
    if _misses_ink(found, ink, radius):
        return None
    room = widest_line(found, ink.shape, gaps, radii[len(radii) // 2]) / scale if radii else 0
    points, nibs = [], []
    for stroke in found:
        dot = _is_a_dot(stroke, radius)
        pixels = _dot(stroke) if dot else _curve(stroke, radius)
        curve = (pixels - (1.5 + 1.5j)) / scale + complex(left, low)
        # An end at the edge of the glyph's cell is where the font joins it to the next.
        inside = [_EDGE_EM < curve[end].real < advance - _EDGE_EM and not dot for end in (0, -1)]
        own = nibs_of(_looseness(len(curve), _STEP / scale, *map(and_, stroke.free, inside)), DOT if dot else 1)
        own["room"] = max(2.4 * radius(stroke.path[len(stroke.path) // 2]) / scale, _DOT_EM) / DOT if dot else room
        knots = _knots(stroke, pixels, depth, radii[len(radii) // 2] if radii else 0) / scale
        own["knot"] = np.concatenate([knots, knots[::-1]])
        points += [curve, curve[::-1]]
        nibs.append(own)
    if may_loop and not gaps:
        for own, curl in zip(nibs, curls(points[::2], high - low), strict=True):
            own["curl"] = np.concatenate([curl, -curl[::-1]]) * min(high - low, 1.4 * (right - left))
    ends = np.cumsum(list(map(len, nibs)), dtype=np.int16) - 1
    joined, notes = as_points(np.concatenate(points)), {"nibs": joined_nibs(nibs)}
    return glyph._replace(points=joined, tags=bytes(len(joined)), contour_ends=ends, traced=True, notes=notes)


def _is_heavy(radii: list[float], body: float) -> bool:
    """Such strokes swallow the gaps and stubs that tell letters apart. A comma or a hyphen has none to lose."""
    return bool(radii) and 2 * (usual := radii[len(radii) * 3 // 4]) - 1 > _HEAVY * body and len(radii) > 2.5 * usual


def _knots(stroke: Stroke, pixels: Complex, depth: Pixels, usual: float) -> NDArray[np.floating]:
    """The ink's width at each point where it is a blob: a dot, two that touch, the knot of न or the head of ถ."""
    rows, columns = pixels.imag.clip(0, len(depth) - 1), pixels.real.clip(0, depth.shape[1] - 1)
    radii = depth[rows.astype(int), columns.astype(int)]
    if (all(stroke.free) and len(stroke.path) < _DOTS * radii.max()) or len(stroke.path) == 1:
        return np.full(len(radii), 2 * radii.max() - 1)
    return np.asarray((2 * radii - 1) * (radii > _KNOT * usual))


def _looseness(count: int, step: float, start: bool, end: bool) -> NDArray[np.floating]:
    near = np.maximum(1 - np.arange(count) / min(_LOOSE_EM / step, count - 1), 0) ** 2
    return near * start - near[::-1] * end


def _misses_ink(found: list[Stroke], ink: Pixels, radius: Radius) -> bool:
    """A broad, low bump gets no branch, and may be what makes the letter."""
    left = ink.copy()
    for pixel in (pixel for stroke in found for pixel in (*stroke.path[::3], stroke.path[-1])):
        cv2.circle(left, (int(pixel.real), int(pixel.imag)), int(_REACH * radius(pixel) + 3), 0, cv2.FILLED)
    return cv2.countNonZero(left) > _MOST_MISSED * cv2.countNonZero(ink)


def _fill_pinholes(ink: Pixels, area: float) -> list[float]:
    """Those of rough and shaded letters would each become a loop. Returns the widths of the holes that are left."""
    contours, tree = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [(cv2.contourArea(contour), contour) for at, contour in enumerate(contours) if tree[0, at, 3] >= 0]
    cv2.drawContours(ink, [contour for own, contour in holes if own < area], -1, 1, cv2.FILLED)
    return [2 * own / cv2.arcLength(contour, True) for own, contour in holes if own >= area]


def _is_a_dot(stroke: Stroke, radius: Radius) -> bool:
    path = stroke.path
    return len(path) == 1 or (all(stroke.free) and len(path) <= radius(path[len(path) // 2]) + 1)


def _dot(stroke: Stroke) -> Complex:
    return stroke.path[len(stroke.path) // 2] + np.array([-0.3, 0.3], complex)


def _curve(stroke: Stroke, radius: Radius) -> Complex:
    """Smooth, evenly spaced, and with free ends carried on to the edge of the ink, where thinning stops short."""
    path = stroke.path
    for free in stroke.free:
        if free and (heading := path[0] - path[min(int(radius(path[0])) + 4, len(path) - 1)]):
            path = [path[0] + heading / abs(heading) * max(radius(path[0]) - 1, 0.1), *path]
        path = path[::-1]
    pixels = np.array(path)
    reached = np.concatenate([[0], abs(np.diff(pixels)).cumsum()])
    steps = max(round(reached[-1] / _STEP), 7 if path[0] == path[-1] else 1)
    fine = np.interp(np.arange(3 * steps + 1) * (reached[-1] / (3 * steps)), reached, pixels)
    curve = fine[::3].copy()
    curve[1:-1] = (fine[2:-2:3] + 2 * curve[1:-1] + fine[4:-1:3]) / 4
    return curve
