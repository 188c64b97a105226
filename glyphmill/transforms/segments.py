import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Annotated, Any, NamedTuple

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.outline import Complex, Ends, Metrics, Outline, as_complex, as_points
from glyphmill.pixels.painting import mean_colour, mix
from glyphmill.stages import Layers, Lettering, Pixels, Reach, TextLost
from glyphmill.transforms._gaussian import gaussian
from glyphmill.typesetting.centre_lines.glyphs import centre_line

EXAMPLES = [
    "--segments 0.1 --segment_glow 0.5 --stroke_fill 255,70,40 --background 20,5,5 --text 12:58",
    "--segments 0.08 --segment_unlit 0.1 --stroke_fill 30,35,30 --background 160,175,150",
]
_GAP = 0.3  # of a bar's width
_LONGEST, _SHORTEST = 0.56, 0.045  # em
_TO_A_CORNER = 0.2  # em, at most, from the end of a bar
_A_STEP = 0.13  # em; shorter edges may be the stairs of a curve in a pixel font
_FURTHEST = 0.04  # em between a bar and the stroke that it stands for
_SQUARE = 0.39  # of a right angle: a stroke within this of level or upright is one bar
_SNAP = math.radians(12)  # A bar this near to level or upright is made so.
_LEAST_CELL = 0.2  # em; a glyph that is narrower or lower has no unlit figure behind it
_GLOW_EM = 0.1
_FINE, _SHIFT = 4, 4  # Bars are filled at so many times the size, with so many bits of a pixel.
_EIGHT = np.array([[0, 1], [0.5j, 1 + 0.5j], [1j, 1 + 1j], [0, 0.5j], [0.5j, 1j], [1, 1 + 0.5j], [1 + 0.5j, 1 + 1j]])
_OFF = dict.fromkeys(["segments", "segment_unlit", "segment_glow"])

Bar = tuple[complex, complex]


class _Figure(NamedTuple):
    """A glyph as the ends of its bars, shaped (bars, 2), in em."""

    lit: Complex
    unlit: Complex
    room: float  # the widest bar that closes no gap


def transform(
    layers: Layers,
    *,
    segments: Annotated[float, Flag(least=0.04, most=0.12)] = 0.08,
    segment_unlit: Annotated[float, Flag(least=0, most=0.12, dropped_by=["segments=off"])] = 0.06,
    segment_glow: Annotated[float, Flag(least=0, most=0.6, dropped_by=["segments=off"])] = 0,
    lettering: Lettering,
) -> Layers:
    """Draw the text as the straight bars of a display. The bars follow the middle of the font's strokes, so a 5 still
    differs from an S. Text that has a solid or very heavy glyph, or is written with the pen, is left as it is.

    segments: Draw the text as the lit bars of a segment display, of this width in em. A dense glyph gets finer bars if
        it needs them. The bars replace what any ink effect has done.
    segment_unlit: Show the unlit bars of an 8 behind each character of --segments, at this share of the strength of the
        lit ones.
    segment_glow: Let the lit bars of --segments shine on the background round them. 0 gives no glow.
    """
    outline, follow = lettering.setting
    if outline.traced:
        raise TextLost(**_OFF)
    lit, unlit = list[tuple[Complex, float]](), list[tuple[Complex, float]]()
    baselines = np.broadcast_to(outline.baseline, len(outline.points))
    for at, start in enumerate(outline.glyph_starts):
        glyph = outline.only([at])
        origin, shape = complex(*glyph.points[0]), (glyph.points - glyph.points[0]).round(4) + 0.0
        figure = _figure(shape.tobytes(), glyph.tags, tuple(glyph.contour_ends), outline.metrics)
        if figure is None:
            raise TextLost(**_OFF)
        for found, bars in ((lit, figure.lit), (unlit, figure.unlit)):
            found += [(origin + own, baselines[start]) for own in _hexagons(bars, min(segments, figure.room))]
    corners, baselines = map(np.array, zip(*lit, *unlit, strict=True))
    placed = follow(as_points(corners.ravel()), baselines.repeat(corners[0].size)).reshape(*corners.shape, 2)
    layers.coverage = _filled(placed[: len(lit)], layers.mask.shape)
    layers.mask = layers.coverage if layers.outline is None else cv2.max(layers.mask, layers.coverage)
    glow = gaussian(layers.coverage, _GLOW_EM * lettering.em)
    light = cv2.addWeighted(glow, segment_glow, _filled(placed[len(lit) :], glow.shape), segment_unlit, 0)
    layers.background = mix(layers.background, mean_colour(layers.foreground, layers.coverage), light)
    return layers


def reach(segments: float = 0.08, **_: Any) -> Reach:
    return Reach(em=segments / 2)


@lru_cache(maxsize=4096)
def _figure(points: bytes, tags: bytes, ends: tuple[int, ...], metrics: Metrics) -> _Figure | None:
    glyph = Outline(np.frombuffer(points).reshape(-1, 2), tags, np.array(ends), (0,), 0, metrics)
    if not (line := centre_line(glyph, 1, False)):
        return None
    upright = as_complex(line.points) - metrics.slant * line.points[:, 1]
    # Each contour runs out and back.
    bars = [bar for own in np.split(upright, line.contour_ends[:-1] + 1) for bar in _bars(own[: len(own) // 2])]
    low, size = complex(upright.real.min(), upright.imag.min()), complex(np.ptp(upright.real), np.ptp(upright.imag))
    eight = _EIGHT if min(size.real, size.imag) > _LEAST_CELL else _EIGHT[:0]
    eight = low + eight.real * size.real + 1j * eight.imag * size.imag
    corners = _square_corners(as_complex(glyph.points) - metrics.slant * glyph.points[:, 1], glyph.contour_ends)
    lit = np.array(sorted((_into(corners, bar) for bar in bars), key=lambda bar: -abs(bar[1] - bar[0])))
    room = float(line.notes["nibs"]["room"].min())
    return _Figure(lit + metrics.slant * lit.imag, eight + metrics.slant * eight.imag, room)


def _bars(path: Complex) -> Iterator[Bar]:
    """A stroke as level, upright and slanting bars. A curve keeps a short slanting one, which tells O from D."""
    angles = np.angle(np.diff(path)) / (math.pi / 2)
    headings = np.where(abs(angles - np.rint(angles)) < _SQUARE, np.rint(angles), np.floor(angles) + 0.5) % 4
    cuts = [0]
    for end in np.cumsum([len(list(run)) for _, run in groupby(headings)])[:-1]:
        if min(abs(path[end] - path[cuts[-1]]), abs(path[-1] - path[end])) >= _SHORTEST:
            cuts.append(end)
    for start, stop in pairwise([*cuts, len(path) - 1]):
        yield from _straightened(path[start : stop + 1])


def _straightened(path: Complex) -> Iterator[Bar]:
    middle, half = path.mean(), (path[-1] - path[0]) / 2
    square = math.pi / 2 * round((angle := np.angle(half)) / (math.pi / 2))
    along = np.exp(1j * (square if abs(angle - square) < _SNAP else angle))
    if len(path) > 2 and abs(((path - middle) / along).imag).max() > _FURTHEST:
        yield from _straightened(path[: len(path) // 2 + 1])
        yield from _straightened(path[len(path) // 2 :])
    else:
        yield from pairwise(middle + abs(half) * along * np.linspace(-1, 1, 2 + int(2 * abs(half) / _LONGEST)))


def _square_corners(points: Complex, ends: Ends) -> Complex:
    """Where a level and an upright edge of the outline meet in an outer corner."""
    found = []
    for ring in np.split(points, ends[:-1] + 1):
        before, after = ring - np.roll(ring, 1), np.roll(ring, -1) - ring
        is_square = (abs(np.angle(before**4)) < 4 * _SNAP) & (abs(np.angle(1j * after * before.conj())) < _SNAP)
        found.append(ring[is_square & (np.minimum(abs(before), abs(after)) > _A_STEP)])
    return np.concatenate(found)


def _into(corners: Complex, bar: Bar) -> Bar:
    """A centre line rounds off corners, and would make O of D and 8 of B. So a square bar runs out to them."""

    def extended(end: complex, start: complex) -> complex:
        outward = np.exp(1j * np.angle(end - start))
        away = (corners - end) / outward
        is_ahead = (away.real < _TO_A_CORNER) & (abs(away.imag) < _TO_A_CORNER / 2)
        return complex(end + outward * away.real.max(where=is_ahead, initial=0))

    return (extended(*bar), extended(*bar[::-1])) if abs(np.angle((bar[1] - bar[0]) ** 4)) < 4 * _SNAP else bar


def _hexagons(bars: Complex, width: float) -> Complex:
    """Shaped (bars, 2, 6): the corners of each bar with the gap round it, and without."""
    middle, half = bars.mean(axis=1), (bars[:, 1] - bars[:, 0]) / 2
    along = np.exp(1j * np.angle(half))[:, None, None]
    side = width * np.array([[0.5 + _GAP], [0.5]])
    body = np.maximum(abs(half) - width / 3, width / 4)[:, None, None]
    ahead, beside = np.array([1, 1, 1, -1, -1, -1]), np.array([1j, 1, -1j, -1j, -1, 1j])
    return np.asarray(middle[:, None, None] + along * (body * ahead + side * beside))


def _filled(hexagons: Pixels, shape: tuple[int, ...]) -> Pixels:
    """Each bar cuts its gap out of the longer ones before it."""
    fine = np.zeros((shape[0] * _FINE, shape[1] * _FINE), np.uint8)
    for with_gap, bar in np.rint((hexagons * _FINE - 0.5) * 2**_SHIFT).astype(np.int32):
        cv2.fillConvexPoly(fine, with_gap, 0, shift=_SHIFT)
        cv2.fillConvexPoly(fine, bar, 255, shift=_SHIFT)
    return cv2.resize(fine, shape[::-1], interpolation=cv2.INTER_AREA)
