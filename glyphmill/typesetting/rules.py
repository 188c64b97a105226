"""Underlines and strike-throughs, put where they hide nothing that tells one character from another."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import cv2
import numpy as np

from glyphmill.freetype_text_generator import rasterize
from glyphmill.outline import Metrics, Outline, join, paired
from glyphmill.stages import Style
from glyphmill.text.unicode import is_in, pattern
from glyphmill.typesetting.glyphs import RULE, Glyph

# In em.
_THICKNESS, _DEPTH, _CLEAR, _OVERHANG, _STEP = 0.05, 0.12, 0.07, 0.03, 0.15
_BESIDE = 0.3  # An underscore this near would seem a part of the underline.
_BAR = 0.2  # the shortest level stroke that a strike-through must not lie on
_PIXELS = 50  # in an em
_MAY_BE_CROSSED = r"[gjpqyруфβγημρφχψ()\[\]]"  # Their tails are told apart above an underline, or well below it.
_KANA = r"[\p{sc=Hira}\p{sc=Kana}]"


def with_rules(text: str, glyphs: Sequence[Glyph], style: Style) -> list[Glyph]:
    """A line's glyphs, from left to right. Each rule follows those that it marks."""
    ruled: list[Glyph] = []
    for _, alike in groupby(glyphs, lambda glyph: glyph.look.made_by):
        own = list(alike)
        ruled += own
        for marked in _stretches(own, "underline"):
            ruled.append(_rule(marked, _underline_height(text, marked, glyphs, style), style))
        for marked in _stretches(own, "strike"):
            ruled.append(_rule(marked, _strike_height(marked), style))
    return ruled


def _stretches(glyphs: Sequence[Glyph], rule: str) -> Iterator[list[Glyph]]:
    for is_marked, alike in groupby(glyphs, lambda glyph: getattr(glyph.look, rule)):
        if is_marked and (inked := [glyph for glyph in alike if glyph.outline]):
            yield inked


def _box(glyph: Glyph) -> tuple[float, float, float, float]:
    assert glyph.outline
    (left, low), (right, high) = glyph.outline.points.min(0).tolist(), glyph.outline.points.max(0).tolist()
    return glyph.x + left, glyph.y + low, glyph.x + right, glyph.y + high


def _ends(glyphs: Sequence[Glyph]) -> tuple[float, float]:
    lefts, _, rights, _ = zip(*map(_box, glyphs), strict=True)
    return min(lefts) - _OVERHANG, max(rights) + _OVERHANG


def _underline_height(text: str, marked: Sequence[Glyph], line: Sequence[Glyph], style: Style) -> float:
    """The usual one if it crosses only plain descenders, and else under all the ink."""
    left, right = _ends(marked)
    beside = (glyph for glyph in line if text[glyph.cluster] == "_" and glyph.outline)
    near = [*marked, *(own for own in beside if _box(own)[0] < right + _BESIDE and _box(own)[2] > left - _BESIDE)]
    clear, usual = _CLEAR + _THICKNESS / 2, min(glyph.look.rise for glyph in marked) - _DEPTH
    if style.direction == "vertical" and pattern(_KANA).search(text):  # Japanese has it on the right.
        return max(_box(glyph)[3] for glyph in near) + clear
    lows = [_box(glyph)[1] for glyph in near]
    if all(
        low > usual + clear or (low < usual - clear / 2 and _may_be_crossed(text, glyph))
        for glyph, low in zip(near, lows, strict=True)
    ):
        return usual
    return min(usual, min(lows) - clear)


def _may_be_crossed(text: str, glyph: Glyph) -> bool:
    return glyph.advance > 0 and is_in(text[glyph.cluster], _MAY_BE_CROSSED)


def _strike_height(marked: Sequence[Glyph]) -> float:
    """Near the middle of the letters, and off the level strokes there: a hyphen, the bar of an e, that of 三."""
    boxes = list(map(_box, marked))
    _, low, _, high = np.median(boxes, axis=0).tolist()
    middle, reach = (low + high) / 2, max(0.2 * (high - low), 2 * _CLEAR)
    (left, right), bottom = _ends(marked), middle - reach - _CLEAR
    whole = join([glyph.outline for glyph in marked if glyph.outline], [(glyph.x, glyph.y) for glyph in marked])
    size = (math.ceil(side * _PIXELS) for side in (right - left, 2 * (reach + _CLEAR)))
    ink = rasterize(whole.moved((whole.points - (left, bottom)) * _PIXELS), *size) >> 7
    bars = cv2.erode(ink, np.ones((1, round(_BAR * _PIXELS)), np.uint8)).sum(axis=1)
    hidden = np.convolve(bars, np.bartlett(round(2 * _CLEAR * _PIXELS) + 2), "same")
    heights = bottom + (np.arange(len(ink)) + 0.5) / _PIXELS
    off = abs(heights - middle)
    return float(heights[np.where(off <= reach, hidden + off, np.inf).argmin()])


def _rule(marked: Sequence[Glyph], height: float, style: Style) -> Glyph:
    """It has points all along, so that it bends with the text."""
    left, right = _ends(marked)
    assert marked[0].outline
    along = np.linspace(0, right - left, 3 + int((right - left) / _STEP))
    look, metrics = marked[0].look, marked[0].outline.metrics
    make = style.glyph_source.rule if style.glyph_source and look.made_by != "print" else _bar
    return Glyph(make(along, metrics), left, height, RULE, 0, look=look)


def _bar(along: np.ndarray, metrics: Metrics) -> Outline:
    points = paired(np.concatenate([along, along[::-1]]), np.repeat([_THICKNESS / 2, -_THICKNESS / 2], len(along)))
    return Outline(points, b"\1" * len(points), np.array([len(points) - 1], np.int16), (0,), 2 * _THICKNESS, metrics)
