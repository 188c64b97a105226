"""Connecting strokes between the small letters of a font that has none. The pen decides which of them it draws."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from glyphmill.outline import Outline, as_complex, as_points
from glyphmill.typesetting.centre_lines.glyphs import traced_glyph
from glyphmill.typesetting.centre_lines.nibs import JOIN_POINTS, Nibs, nibs_of
from glyphmill.typesetting.glyphs import FontAt, Glyph
from glyphmill.typesetting.line import JOIN_TESTS, is_a_joined_hand
from glyphmill.typesetting.looks import PLAIN

_ALONG = np.concatenate([np.linspace(0, 1, JOIN_POINTS // 2), np.linspace(1, 0, JOIN_POINTS // 2)])
_BEZIER = np.stack([(1 - _ALONG) ** 2, 2 * _ALONG * (1 - _ALONG), _ALONG**2], axis=1).astype(complex)
_TAGS, _ENDS = bytes(JOIN_POINTS), np.array([JOIN_POINTS - 1], np.int16)
_FINER = 0.75  # than the letters' strokes
_LONGEST = 1.6  # in heights of the small letters


class _Places(NamedTuple):
    entry: complex
    exit: complex
    nibs: Nibs  # of a stroke that leaves from there


def connecting_strokes(text: str, glyphs: Sequence[Glyph]) -> Iterator[Glyph]:
    """Each as a glyph of the cluster that it leaves."""
    letters = [(glyph, _places_of(text, glyph)) for glyph in glyphs if glyph.advance]
    for (left, before), (right, after) in pairwise(letters):
        if not (left.outline and before and after) or _font_joins(left, right):
            continue
        start, stop, metrics = before.exit, after.entry + (right.x - left.x), left.outline.metrics
        if 0 < (gap := stop.real - start.real) < _LONGEST * metrics.x_height:
            # It leaves level or dips, and arrives rising.
            dip = 0.25 * min(gap, 0.5 * metrics.x_height)
            bend = complex(start.real + 0.65 * gap, min(start.imag, stop.imag) - dip)
            points = as_points(_BEZIER.dot((start, bend, stop)))
            stroke = Outline(points, _TAGS, _ENDS, (0,), 0, metrics, traced=True, notes={"nibs": before.nibs})
            yield Glyph(stroke, left.x, left.y, left.cluster, 0)


def _font_joins(left: Glyph, right: Glyph) -> bool:
    """A joined hand has strokes of its own, but none to a borrowed letter."""
    fonts = {glyph.source[0].face for glyph in (left, right) if glyph.source}
    if len(fonts) > 1 and (left.look.borrowed or right.look.borrowed):
        return False
    return any(is_a_joined_hand(glyph.source[0].face, glyph.script) for glyph in (left, right) if glyph.source)


def _places_of(text: str, glyph: Glyph) -> _Places | None:
    """None for a glyph that no connecting stroke may reach."""
    if glyph.source and glyph.script in JOIN_TESTS and text[glyph.cluster].islower():
        if (places := _places(*glyph.source)) and glyph.look != PLAIN:
            entry, exit = as_complex(glyph.look.of_points(as_points(np.array(places[:2]))))
            return _Places(entry, exit, places.nibs)
        return places
    return None


@lru_cache(maxsize=16_000)
def _places(font: FontAt, index: int) -> _Places | None:
    """The pen leaves from a loose end on the right, or else from the bowl; it arrives on the upper left."""
    glyph = traced_glyph(font, index)[0]
    if glyph is None or not glyph.traced:
        return None
    own = glyph.notes["nibs"]
    (x, y), is_end = (glyph.points / glyph.metrics.x_height).T, own["arm"].real != 0
    if not (body := (y > -0.2) & (y < 1.1) & (own["arm"].imag == 1)).any():
        return None
    # The upper end of a c or an s is where it began, unlike that of an r or a v.
    onward = is_end & ((y < 0.6) | (x > x[body & (y < 0.6)].max(initial=-np.inf) + 0.12))
    leaves = np.where(body, x - 0.3 * y + 0.35 * onward, -np.inf).argmax()
    arrives = np.where(body, x + 0.6 * abs(y - 0.6), np.inf).argmin()
    nibs = nibs_of(own["loose"][leaves] * (1 - _ALONG[: JOIN_POINTS // 2]) ** 2, _FINER)
    nibs["room"], nibs["join"] = own["room"][leaves], True
    return _Places(complex(*glyph.points[arrives]), complex(*glyph.points[leaves]), nibs)
