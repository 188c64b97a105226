"""What a page has besides text. Rules and shapes go through the sheet's maps as outlines do, and stay sharp."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import cv2
import numpy as np

from glyphmill.drawing.pages.placing import Window, check_windows, corner_of, size_of, window_round
from glyphmill.errors import GlyphmillError
from glyphmill.freetype_text_generator import MOST_POINTS, rasterize
from glyphmill.outline import Complex, Metrics, Outline, Points, as_complex, as_points, moved_by
from glyphmill.page import MAX_SIDE, Block, Mark
from glyphmill.pixels.painting import mix
from glyphmill.pixels.photos import Photos
from glyphmill.sheet import Sheet
from glyphmill.stages import WHITE, Pixels
from glyphmill.values import Colour

MAX_CORNERS = 1_000_000  # of all marks, as they are drawn. A dash or a bar has four.
_MOST_PIXELS = 2_000_000_000  # in all their rectangles, which are filled one after another
_STRAIGHT = 24  # pixels: so short a line is not bent by the sheet
_FAR, _A_RUN = 100_000, 200  # pixels; about the points that `rasterize` fills in one rectangle
_ON_THE_CURVE, _ROUND, _SHARPEST = b"\1", 64, 0.25


class Marks:
    """Those of one page, in its image."""

    def __init__(self, blocks: Sequence[Block], sheet: Sheet) -> None:
        self._sheet, by_colour, left = sheet, defaultdict[Colour | None, list[Complex]](list), MAX_CORNERS
        self._pictures: list[tuple[Window, Block, Mark, complex]] = []
        for block in blocks:
            for mark in block.marks:
                shifts = np.arange(mark.copies) * complex(*mark.step)
                if mark.shape == "picture":
                    self._pictures += [(self._window_of(block, mark, own), block, mark, own) for own in shifts]
                    continue
                contours = list(islice(_contours(mark), left // mark.copies // 3 + 1))
                if (left := left - sum(map(len, contours)) * mark.copies) < 0:
                    raise _too_many()
                by_colour[mark.colour] += [turned(own + shift, block) for shift in shifts for own in contours]
        self._outlines = {colour: _outline(own, sheet) for colour, own in by_colour.items() if own}
        self._windows = {colour: window_round(o.points, 1, sheet.image_size) for colour, o in self._outlines.items()}
        runs = (run for own in self._outlines.values() for run in _runs(own, sheet.image_size))
        check_windows([*self._windows.values(), *runs, *(own[0] for own in self._pictures)], "marks", _MOST_PIXELS)

    def with_ink(self, coverage: Pixels) -> Pixels:
        """The texts' coverage, and that of the marks that are in the page's ink."""
        if None not in self._outlines or not all(size_of(window := self._windows[None])):
            return coverage
        both = coverage.copy()
        both[window] = cv2.max(both[window], self._coverage(None))
        return both

    def strokes(self) -> Iterator[tuple[Window, Pixels]]:
        """The coverage of each colour."""
        return ((window, self._coverage(colour)) for colour, window in self._windows.items() if all(size_of(window)))

    def dyes(self, photos: Photos) -> Iterator[tuple[Window, Pixels]]:
        """By which the paper is multiplied."""
        for window, block, mark, shift in self._pictures:
            if all(size_of(window)):
                yield window, self._picture(window, block, mark, shift, photos)
        for colour, window in self._windows.items():
            if colour is not None and all(size_of(window)):
                yield window, mix(WHITE, colour, self._coverage(colour))

    def _coverage(self, colour: Colour | None) -> Pixels:
        outline, window = self._outlines[colour], self._windows[colour]
        left, top = corner_of(window)
        return rasterize(outline.moved(moved_by(outline.points, -left, -top)), *size_of(window))

    def _window_of(self, block: Block, mark: Mark, shift: complex) -> Window:
        edge, _ = in_short_lines([turned(corners_of(mark.points) + shift, block)])
        return window_round(_in_the_image(edge, self._sheet), 0, self._sheet.image_size)

    def _picture(self, window: Window, block: Block, mark: Mark, shift: complex, photos: Photos) -> Pixels:
        first, last = as_complex(mark.points) + shift
        (left, top), (wide, high) = corner_of(window), size_of(window)
        box, fills_its_window = last - first, (first, last - first) == (complex(left, top), complex(wide, high))
        if fills_its_window and not (self._sheet.maps or block.angle):
            return photos.part(mark.photo, mark.crop, wide, high, mark.wiped)
        shrink = min(math.sqrt(2 * wide * high / max(box.real * box.imag, 1)), 1)  # More pixels would not show.
        size = [min(max(round(side * shrink), 1), MAX_SIDE) for side in (box.real, box.imag)]
        scale = size[0] / max(box.real, 1e-3), size[1] / max(box.imag, 1e-3)

        def in_the_photo(flat: Points) -> Points:
            return as_points(turned(as_complex(flat), block, -1) - first) * scale

        sources = self._sheet.sources((left, top, wide, high), in_the_photo)
        pixels = photos.part(mark.photo, mark.crop, size[0], size[1], mark.wiped)
        return cv2.remap(pixels, sources, None, cv2.INTER_LINEAR, borderValue=WHITE)


def turned(points: Complex, block: Block, way: int = 1) -> Complex:
    if not block.angle:
        return points
    centre = as_complex(block.box).mean()
    return np.asarray((points - centre) * cmath.rect(1, -way * math.radians(block.angle)) + centre)


def corners_of(box: Sequence[float]) -> Complex:
    """Clockwise from the top left."""
    left, top, right, bottom = box
    return np.array([complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)])


def in_short_lines(contours: Sequence[Complex], longest: float = _STRAIGHT) -> tuple[Complex, list[int]]:
    """The points of closed contours with enough more between them to follow a bend, and the first of each contour."""
    points, stops = np.concatenate(contours), np.cumsum(list(map(len, contours)))
    firsts, following = np.concatenate([[0], stops[:-1]]), np.roll(points, -1)
    following[stops - 1] = points[firsts]
    counts = (abs(following - points) // longest).astype(int) + 1
    if counts.sum() > MAX_CORNERS or np.add.reduceat(counts, firsts).max() > MOST_POINTS:
        raise _too_many()
    starts = counts.cumsum() - counts
    steps = np.arange(counts.sum()) - starts.repeat(counts)
    return points.repeat(counts) + steps * ((following - points) / counts).repeat(counts), starts[firsts].tolist()


def _too_many() -> GlyphmillError:
    return GlyphmillError(
        f"its marks have too many corners: the limits are {MOST_POINTS:,} for one and {MAX_CORNERS:,} in all. A dash "
        f"or a bar has four, and on a bent sheet a line has one every {_STRAIGHT} pixels."
    )


def _in_the_image(points: Complex, sheet: Sheet) -> Points:
    """Far from the sheet, a perspective may take a point anywhere."""
    return np.nan_to_num(sheet.to_image(as_points(points))).clip(-_FAR, _FAR)


def _runs(outline: Outline, size: tuple[int, int]) -> Iterator[Window]:
    for start in range(0, len(outline.points), _A_RUN):
        yield window_round(outline.points[start : start + _A_RUN], 0, size)


def _outline(contours: Sequence[Complex], sheet: Sheet) -> Outline:
    """Each contour is a glyph of it."""
    points, starts = in_short_lines(contours, _STRAIGHT if sheet.maps else math.inf)
    ends = np.array([*starts[1:], len(points)]) - 1
    return Outline(_in_the_image(points, sheet), _ON_THE_CURVE * len(points), ends, starts, 0, Metrics(0, 0, 0))


def _contours(mark: Mark) -> Iterable[Complex]:
    """All run clockwise, so that they add up where they overlap."""
    if mark.shape == "bars":
        return _bars(mark)
    path = corners_of(mark.points) if mark.shape == "box" else as_complex(mark.points)
    if mark.shape == "ellipse":
        centre, radius, turn = path.mean(), (path[1] - path[0]) / 2, np.arange(_ROUND) * (2 * np.pi / _ROUND)
        path = centre + radius.real * np.cos(turn) + 1j * radius.imag * np.sin(turn)
    if not mark.width:
        return [path if (path.conj() * np.roll(path, -1)).imag.sum() >= 0 else path[::-1]]
    is_closed = mark.shape != "line"
    path = np.append(path, path[0]) if is_closed else path
    if len(path := path[np.append(True, path[1:] != path[:-1])]) < 2:
        return []
    if mark.dashes:
        return _dashes(path, mark.dashes, mark.width)
    return [_stroke(path, mark.width, is_closed)]


def _stroke(path: Complex, width: float, is_closed: bool) -> Complex:
    """Out along one side and back along the other, with mitred corners."""
    ways = (steps := path[1:] - path[:-1]) / np.maximum(abs(steps), 1e-12)
    before, after = np.append(ways[-1 if is_closed else 0], ways), np.append(ways, ways[0 if is_closed else -1])
    middle = (before + after) / 2
    aside = 0.5j * width * middle / np.maximum(abs(middle) ** 2, _SHARPEST)
    return np.concatenate([path - aside, (path + aside)[::-1]])


def _dashes(path: Complex, lengths: Sequence[float], width: float) -> Iterator[Complex]:
    reached = np.append(0, abs(path[1:] - path[:-1]).cumsum())
    rounds = min(math.ceil(reached[-1] / sum(lengths)), MAX_CORNERS // len(lengths))
    limits = np.append(0, np.tile(lengths, rounds).cumsum()[:-1]).reshape(-1, 2)
    limits = np.minimum(limits[limits[:, 0] < reached[-1]], reached[-1])
    ends = np.interp(limits, reached, path)
    # Most dashes pass no corner, and are made all at once.
    first, last = reached.searchsorted(limits[:, 0], "right"), reached.searchsorted(limits[:, 1])
    straight = ends[first >= last]
    aside = 0.5j * width * (ways := np.diff(straight)) / np.maximum(abs(ways), 1e-12)
    yield from np.hstack([straight - aside, (straight + aside)[:, ::-1]])
    for at in np.flatnonzero(first < last):
        yield _stroke(np.array([ends[at, 0], *path[first[at] : last[at]], ends[at, 1]]), width, False)


def _bars(mark: Mark) -> Iterator[Complex]:
    (left, top, right, bottom), rows = mark.points, mark.pattern.split()
    for at, row in enumerate(rows):
        wide, high = (right - left) / len(row), (bottom - top) / len(rows)
        edges = left + wide * np.flatnonzero(np.diff(np.frombuffer(f"0{row}0".encode(), np.uint8)))
        for first, last in edges.reshape(-1, 2).tolist():
            yield corners_of((first, top + at * high, last, top + (at + 1) * high))
