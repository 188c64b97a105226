"""What the transforms that move a page's sheet share: its place in the image, and bending it without stretching."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphmill.outline import Complex, Points, as_complex, as_points, corners, moved_by
from glyphmill.randomness import Floats, Noise
from glyphmill.sheet import Map
from glyphmill.stages import Guard, Sheet

_NARROWEST = 0.5  # of a letter's width or height
_SMALL_EM, _OF_SMALL_PRINT = 8, 0.9  # pixels; what is left of print that is no larger
_RIM = 0.1  # em
_STATIONS = 512
_CAMERA = 1.2  # diagonals above the sheet
_MOST_LEAN = 0.45  # of the camera, as a slope


@dataclass
class _Shift:
    x: float
    y: float

    def __call__(self, points: Points) -> Points:
        return moved_by(points, self.x, self.y)


def lay(sheet: Sheet, change: Map) -> Sheet:
    """Add a map, and make the image just large enough for the whole sheet."""
    # Without the last shift, a later bend meets the points nearly where they were on the flat sheet.
    sheet.maps = [*(own for own in sheet.maps if not isinstance(own, _Shift)), change]
    low, high = corners(sheet.edge(128))
    sheet.maps.append(_Shift(*-low))
    width, height = np.ceil(high - low - 1e-6).astype(int).tolist()
    sheet.image_size = width, height
    return sheet


def widen(sheet: Sheet, left: int, top: int, right: int, bottom: int) -> None:
    """Add so many pixels to the image's sides."""
    sheet.maps.append(_Shift(left, top))
    sheet.image_size = sheet.image_size[0] + left + right, sheet.image_size[1] + top + bottom


def keep_readable(sheet: Sheet, guard: Guard) -> Sheet:
    """Have the values eased if the maps so far squeeze some text too much, whichever way."""
    left, top, right, bottom = sheet.text_boxes.T
    places = np.linspace([left + 1j * top, left + 1j * bottom], [right + 1j * top, right + 1j * bottom], 5).ravel()
    here, across, down = (as_complex(sheet.to_image(as_points(places + nudge))) for nudge in (0, 1, 1j))
    across, down = across - here, down - here
    least = (abs(across - 1j * down) - abs(across + 1j * down)) / 2  # the smaller singular value; under 0 in a mirror
    if least.min(initial=1) < max(_NARROWEST, min(_SMALL_EM / sheet.em, _OF_SMALL_PRINT)):
        guard.text_lost()
    return sheet


def sheet_corners(sheet: Sheet) -> Complex:
    """Clockwise from the top left, on the flat sheet."""
    return np.array([0, sheet.width, complex(sheet.width, sheet.height), sheet.height * 1j])


def hide(sheet: Sheet, polygons: Iterable[Complex]) -> None:
    """With a rim, since a letter that has lost only its foot or its side can read as another."""
    sheet.hidden += (as_points(grown(polygon, _RIM * sheet.em)) for polygon in polygons)


def grown(polygon: Complex, distance: float) -> Complex:
    outward = (np.roll(polygon, -1) - np.roll(polygon, 1)) * -1j
    outward *= np.sign((outward * polygon.conj()).real.sum())  # whichever way it is wound
    return np.asarray(polygon + distance * np.exp(1j * np.angle(outward)))


class Side(NamedTuple):
    """One edge of the flat sheet. `start + way * complex(along, inward)` is a point by it."""

    start: complex
    way: complex  # of length 1, clockwise
    length: float
    room: float  # up to the nearest text, or else to the sheet's middle

    @classmethod
    def of(cls, sheet: Sheet, number: int) -> "Side":
        """0 is the top, 1 the right side, 2 the bottom and 3 the left side."""
        start, way = complex(sheet_corners(sheet)[number]), (1, 1j, -1, -1j)[number]
        length, depth = (sheet.height, sheet.width) if number % 2 else (sheet.width, sheet.height)
        return cls(start, way, length, ((as_complex(sheet.text_boxes) - start) / way).imag.min(initial=depth / 2))

    def points(self, places: Complex) -> Complex:
        return self.start + self.way * places


def stations(sheet: Sheet, way: complex) -> Floats:
    """Even steps over the whole sheet in one direction, as distances from its top left corner."""
    along = (sheet_corners(sheet) / way).real
    return np.linspace(along.min(), along.max(), _STATIONS)


def bend(sheet: Sheet, way: complex, slopes: NDArray[Any], noise: Noise) -> Sheet:
    """Bend the sheet about lines that run across `way`. At each of its `stations` it rises by so many radians.

    A rise shortens the sheet along `way`. Height shows only across it, through a camera that leans a little, so the
    map is one to one for all slopes under a right angle.
    """
    steps = stations(sheet, way)
    first, step = steps[0], steps[1] - steps[0]
    profile = np.cumsum(np.exp(1j * slopes) - 1) * step  # how far each station has drawn in, and how high it lies
    profile -= profile.mean()
    rises = np.diff(profile, append=profile[-1])
    distance = _CAMERA * math.hypot(sheet.width, sheet.height)
    under_the_camera = (complex(sheet.width, sheet.height) / 2 / way).imag + noise.signed(1)[0] * _MOST_LEAN * distance

    def bent(points: Points) -> Points:
        turned = as_complex(points) * way.conjugate()
        place = ((turned.real - first) / step).clip(0, _STATIONS - 1)
        before = place.astype(np.intp)
        moved = profile.take(before) + rises.take(before) * (place - before)
        moved.imag *= (turned.imag - under_the_camera) / distance
        return as_points((turned + moved) * way)

    return lay(sheet, bent)
