"""Whether each stretch of a page's texts shows, judged in the heart of its strokes and on a ring round them."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing.legibility import LEAST_CLARITY, LEAST_CONTRAST, OF_THE_PAINTED
from glyphmill.drawing.pages.inked import InkedText
from glyphmill.drawing.pages.placing import corner_of
from glyphmill.stages import Pixels

_STRETCH, _RING, _A_DOT = 1.5, 0.12, 0.1  # em
_FINE_ENOUGH = 20  # points in an em
_HEART, _FEWEST = 0.6, 3  # of a text's strongest ink; points in a stretch that can be judged
_LEAST_GRAIN, _SOME = 3, 5000  # grey levels; points
_COVERED = 0.15  # of the ring, by the ink of other texts
_NEIGHBOURS = np.ones((3, 3), np.uint8)
Whole = NDArray[np.intp]


class _Points(NamedTuple):
    places: Whole  # in the flattened image
    stretches: Whole


class Sight:
    def __init__(self, texts: Sequence[InkedText], width: int, strictness: float) -> None:
        hearts, rings, ems, count = [], [], [], 0
        for text in texts:
            heart, ring = _points_of(text, width)
            stretches = 1 + max(heart.stretches.max(initial=0), ring.stretches.max(initial=0))
            hearts.append(heart._replace(stretches=heart.stretches + count))
            rings.append(ring._replace(stretches=ring.stretches + count))
            ems.append(np.full(stretches, 0 if text.is_ignored else text.place.em))
            count += stretches
        self.hearts = [own.places for own in hearts]  # of each text
        self._heart, self._ring = (_Points(*map(np.concatenate, zip(*own, strict=True))) for own in (hearts, rings))
        self._ems, self._strictness = np.concatenate(ems), strictness
        self._sizes = [np.bincount(own.stretches, minlength=count) for own in (self._heart, self._ring)]
        self._is_judged = (np.minimum(*self._sizes) >= _FEWEST) & (self._ems > 0)

    def clarities(self, pixels: Pixels) -> NDArray[Any]:
        """Of each stretch, as a share of the least that a word alone must have: its contrast, or a dot's in grains."""
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        contrast = abs(self._means(grey, 0) - self._means(grey, 1))
        some = self._some_of_the_ring
        steps = np.subtract(grey.take(some), grey.take(some + 1, mode="clip"), dtype=np.int16)
        grain = np.hypot(np.median(abs(steps)) if len(some) else 0, max(_LEAST_GRAIN * self._strictness, 0.3))
        least = np.maximum(LEAST_CLARITY * grain / np.maximum(_A_DOT * self._ems, 1), LEAST_CONTRAST * self._strictness)
        return np.where(self._is_judged, contrast / least, np.inf)

    def shows_all(self, painted: Pixels, pixels: Pixels) -> bool:
        """What the paint has left is all that can be asked for, and what it has hidden is ignored in any case."""
        if (now := self.clarities(pixels)).min() >= 1:
            return True
        before = self.clarities(painted)
        return bool(np.all((now >= np.minimum(1, np.maximum(OF_THE_PAINTED * before, OF_THE_PAINTED))) | (before < 1)))

    def hidden(self, pixels: Pixels, inks: Pixels, places: Pixels | None) -> list[NDArray[np.bool_]]:
        """For each point of `hearts`: whether it is too faint, among the `inks` of other texts, or in these places."""
        is_covered = self._means(cv2.threshold(inks, 127, 1, cv2.THRESH_BINARY)[1], 1) > _COVERED
        found = ((self.clarities(pixels) < OF_THE_PAINTED) | (is_covered & self._is_judged))[self._heart.stretches]
        found |= places is not None and places.take(self._heart.places) > 0
        return np.split(found, np.cumsum([len(own) for own in self.hearts[:-1]], dtype=int))

    def _means(self, levels: Pixels, which: int) -> NDArray[Any]:
        points, sizes = (self._heart, self._ring)[which], self._sizes[which]
        return np.bincount(points.stretches, levels.take(points.places), len(sizes)) / np.maximum(sizes, 1)

    @cached_property
    def _some_of_the_ring(self) -> Whole:
        return self._ring.places[:: len(self._ring.places) // _SOME + 1]


def _points_of(text: InkedText, width: int) -> tuple[_Points, _Points]:
    em, (left, top) = text.place.em, corner_of(text.window)
    step = max(int(em / _FINE_ENOUGH), 1)
    ink = np.ascontiguousarray(text.ink[::step, ::step])
    heart = cv2.threshold(ink, _HEART * cv2.minMaxLoc(ink)[1], 255, cv2.THRESH_BINARY)[1]
    near = cv2.dilate(cv2.threshold(ink, 0, 255, cv2.THRESH_BINARY)[1], _square(max(round(_RING * em / step) - 1, 1)))
    ring = cv2.subtract(cv2.dilate(near, _NEIGHBOURS), near)
    way = complex(*text.place.matrix[:2, int(text.shaped.outline.vertical)].tolist())
    way *= step / (abs(way) * _STRETCH * em)
    first = min(way.real * ink.shape[1], 0) + min(way.imag * len(ink), 0)

    def points(where: Pixels, every: int) -> _Points:
        y, x = np.divmod(np.flatnonzero(where > 0)[::every], ink.shape[1])
        stretches = (x * way.real + y * way.imag - first).astype(np.intp)
        return _Points((y * step + top) * width + (x * step + left), stretches)

    return points(heart, 1), points(ring, 2)


@cache
def _square(reach: int) -> Pixels:
    return np.ones((2 * reach + 1,) * 2, np.uint8)
