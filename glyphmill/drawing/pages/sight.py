"""Whether each stretch of a page's texts shows, judged in the heart of its strokes and on a ring round them."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing.legibility import LEAST_CLARITY, LEAST_CONTRAST, OF_THE_PAINTED
from glyphmill.drawing.measuring import as_seen
from glyphmill.drawing.pages.inked import InkedText
from glyphmill.drawing.pages.placing import corner_of
from glyphmill.stages import Picture, Pixels

_STRETCH, _RING, _A_DOT = 1.5, 0.12, 0.1  # em
_BLURRED = 0.14  # em: the sigma at which letters run together, whatever contrast their line keeps
_FINE_ENOUGH = 20  # points in an em
_HEART, _FEWEST = 0.6, 3  # of a text's strongest ink; points in a stretch that can be judged
_LEAST_GRAIN, _SOME = 3, 5000  # grey levels; points
_CROWDED, _INKED = 0.25, 127  # the shares of the heart and the ring that other texts ink, together; coverage
# A fine stroke covers little, and yet turns a 1 into a 4 or a 7. It is in ems from where it touches the text.
_TOUCHING, _SPOILED = 0.06, 0.4
_NEIGHBOURS = np.ones((3, 3), np.uint8)
Whole = NDArray[np.intp]


class _Points(NamedTuple):
    places: Whole  # in the flattened image
    stretches: Whole


class Sight:
    def __init__(self, texts: Sequence[InkedText], coverage: Pixels, mode: str, strictness: float) -> None:
        """`coverage` is that of all the texts, in an image of this `mode`."""
        self._texts, self._coverage, self._mode, self._strictness = texts, coverage, mode, strictness
        hearts, rings, lengths, count = [], [], [], 0
        for text in texts:
            heart, ring = _points_of(text, coverage.shape[1])
            stretches = 1 + max(heart.stretches.max(initial=0), ring.stretches.max(initial=0))
            hearts.append(heart._replace(stretches=heart.stretches + count))
            rings.append(ring._replace(stretches=ring.stretches + count))
            lengths.append(stretches)
            count += stretches
        self.hearts = [own.places for own in hearts]  # of each text
        self._heart, self._ring = (_Points(*map(np.concatenate, zip(*own, strict=True))) for own in (hearts, rings))
        self._ems = np.repeat([0 if text.is_ignored else text.place.em for text in texts], lengths)
        self._has_paint = np.repeat([bool(text.paint) for text in texts], lengths)
        self._sizes = [np.bincount(own.stretches, minlength=count) for own in (self._heart, self._ring)]
        self._is_judged = (np.minimum(*self._sizes) >= _FEWEST) & (self._ems > 0)

    def _clarities(self, picture: Picture) -> NDArray[Any]:
        """Of each stretch, as a share of the least that a word alone must have: its contrast, or a dot's in grains."""
        grey = as_seen(picture, self._coverage, "1" if self._mode == "1" else "L")
        contrast = abs(self._means(grey, 0) - self._means(grey, 1))
        some = self._some_of_the_ring
        steps = np.subtract(grey.take(some), grey.take(some + 1, mode="clip"), dtype=np.int16)
        grain = np.hypot(np.median(abs(steps)) if len(some) else 0, max(_LEAST_GRAIN * self._strictness, 0.3))
        least = np.maximum(LEAST_CLARITY * grain / np.maximum(_A_DOT * self._ems, 1), LEAST_CONTRAST * self._strictness)
        return np.where(self._is_judged, contrast / least * (picture.smear <= _BLURRED * self._ems), np.inf)

    def shows_all(self, painted: Picture, picture: Picture) -> bool:
        """What the paint has left is all that can be asked for, and what it has hidden is not asked for at all."""
        if (now := self._clarities(picture)).min() >= 1:
            return True
        before = self._clarities(painted)
        return bool(np.all((now >= np.minimum(1, OF_THE_PAINTED * before)) | (before < 1)))

    def hidden(self, picture: Picture, places: Pixels, strokes: Pixels) -> list[NDArray[np.bool_]]:
        """For each point of `hearts`: whether it is too faint, among other texts or under one, in these places, or
        near where one of these strokes crosses its text."""
        is_lost = (self._clarities(picture) < OF_THE_PAINTED) | (self._is_crowded() & self._is_judged)
        found = np.split(is_lost[self._heart.stretches], np.cumsum([len(own) for own in self.hearts[:-1]], dtype=int))
        # From the top down: a text with paint of its own covers those before it, and all that have none.
        covered = places.copy()
        for at, text in sorted(enumerate(self._texts), key=lambda own: (bool(own[1].paint), own[0]), reverse=True):
            found[at] |= covered.take(self.hearts[at]) > _INKED
            if (over := strokes[text.window]).any():
                (left, top), (y, x) = corner_of(text.window), np.divmod(self.hearts[at], strokes.shape[1])
                found[at] |= _from_crossings(text, over)[y - top, x - left] < _SPOILED * text.place.em
            if text.paint:
                cv2.max(covered[text.window], text.ink, covered[text.window])
        return found

    def _is_crowded(self) -> NDArray[np.bool_]:
        """The texts in the page's ink are judged among themselves, and then those that lie over them among all."""
        inks, found = np.zeros_like(self._coverage), np.zeros(len(self._ems), bool)
        for has_paint in sorted({bool(text.paint) for text in self._texts}):
            for text in (own for own in self._texts if bool(own.paint) == has_paint):
                cv2.add(inks[text.window], (text.ink > _INKED).view(np.uint8), inks[text.window])
            others = self._means(inks > 1, 0) + self._means(inks > 0, 1)
            found |= (others > _CROWDED) & (self._has_paint == has_paint)
        return found

    def _means(self, levels: Pixels, which: int) -> NDArray[Any]:
        points, sizes = (self._heart, self._ring)[which], self._sizes[which]
        return np.bincount(points.stretches, levels.take(points.places), len(sizes)) / np.maximum(sizes, 1)

    @cached_property
    def _some_of_the_ring(self) -> Whole:
        return self._ring.places[:: len(self._ring.places) // _SOME + 1]


def _from_crossings(text: InkedText, strokes: Pixels) -> NDArray[Any]:
    """How far each pixel of its rectangle is from where the strokes touch it."""

    def distances(where: NDArray[np.bool_]) -> NDArray[Any]:
        return cv2.distanceTransform((~where).view(np.uint8), cv2.DIST_L2, 3)

    return distances((strokes > _INKED / 2) & (distances(text.ink > _INKED / 2) <= _TOUCHING * text.place.em))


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
