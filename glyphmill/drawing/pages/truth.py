"""A page's ground truth: the boxes of its texts as one list, what is to be ignored among them, and its blocks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing.boxes import Boxes, DrawnText, GroundTruth, follow
from glyphmill.drawing.pages.inked import InkedText, together
from glyphmill.drawing.pages.marks import Marks, corners_of, in_short_lines, turned
from glyphmill.drawing.pages.painted import Masks
from glyphmill.drawing.pages.placing import corner_of, window_round
from glyphmill.drawing.pages.sight import Sight
from glyphmill.drawing.steps import Step
from glyphmill.outline import Points, as_complex, as_points, moved_by
from glyphmill.page import Block, Page
from glyphmill.recipes.output_options import BOX_LEVELS
from glyphmill.sheet import Sheet
from glyphmill.stages import Picture, Pixels

_OF_A_BOX, _OF_A_GLYPH = 0.3, 0.35  # With this much of its ink hidden, or of one glyph's, a box is ignored.
_LEAST_LINE = 0.6  # em. Detectors train on shrunken boxes, and nothing would be left of a lone 1 or colon.
_BENT, _ALONG_A_SIDE = 0.75, 8  # pixels; points
_OF_A_BLOCK = ("parent", "field", "value", "row", "column", "row_span", "column_span")


@dataclass
class PageTruth:
    """All of it is found on demand."""

    page: Page
    sheet: Sheet
    texts: Sequence[InkedText]
    steps: Sequence[Step]  # of the outline stage
    masks: Masks
    sight: Sight | None
    picture: Picture

    def __call__(self) -> GroundTruth:
        drawn = []
        for text, (window, mask) in zip(self.texts, self.masks.each, strict=True):
            (left, top), (x, y), row = corner_of(window), corner_of(text.window), text.shaped.row
            outline = text.place.batch.outline(text.place.at)
            outline = outline.moved(moved_by(outline.points, x - left, y - top))
            follows = partial(self._follow, text, left, top)
            spans = row.get("spans") or ()
            drawn.append(DrawnText(text.shaped.typeset, spans, outline, follows, mask, (left, top), self._size))
        return GroundTruth(drawn, self._gathered)

    @property
    def _size(self) -> tuple[int, int]:
        return self.sheet.image_size

    def _follow(self, text: InkedText, left: int, top: int, guides: Points, baselines: Points) -> Points:
        flat = follow(guides, baselines, text.shaped.typeset.outline, text.flat.matrix, self.steps, text.shaped.row)
        return moved_by(self.sheet.to_image(flat), -left, -top)

    def _gathered(self, of_each: list[Boxes]) -> Boxes:
        whole: Boxes = {level: [] for level in BOX_LEVELS[:3]}
        start = 0
        for at, (where, boxes) in enumerate(zip(self.page.texts, of_each, strict=True)):
            listed = [box for own in boxes.values() for box in own]
            for box in listed:
                box["start"] += start
                box["end"] += start
            for box in self._ignored(at, listed):
                box["ignore"] = True
            for line in boxes["lines"]:
                line["block"] = where.block
                line["polygon"] = _at_least(_LEAST_LINE * where.em, line["polygon"], self._size)
            for level, own in boxes.items():
                whole.setdefault(level, []).extend(own)
            start += len(where.text) + 1
        return whole | {"blocks": _described(self.page.blocks, self.sheet)}

    def _ignored(self, at: int, boxes: list[dict[str, Any]]) -> list[dict[str, Any]]:
        assert self.sight
        text, hidden = self.texts[at], self._hidden[at]
        if text.is_ignored or hidden.all():
            return boxes
        if not hidden.any():
            return []
        (left, top), (y, x) = corner_of(text.window), np.divmod(self.sight.hearts[at], self._size[0])
        hearts = np.zeros(text.ink.shape, np.uint8)
        hearts[y - top, x - left] = 1 + hidden
        of_a_glyph = _OF_A_GLYPH * len(hidden) / len(text.shaped.typeset.glyphs)
        counts = (_counts(hearts, np.subtract(box["polygon"], (left, top))) for box in boxes)
        return [
            box
            for box, (shown, lost) in zip(boxes, counts, strict=True)
            if lost > min(_OF_A_BOX * (shown + lost), of_a_glyph)
        ]

    @cached_property
    def _hidden(self) -> list[NDArray[np.bool_]]:
        assert self.sight
        places = np.zeros(self._size[::-1], np.uint8)
        for polygon in self.sheet.hidden:
            edge = self.sheet.to_image(as_points(in_short_lines([as_complex(polygon)])[0]))
            cv2.fillPoly(places, [np.rint(edge - 0.5).astype(np.int32)], 255)
        # A stamp's shade is a filled shape, through which the text still shows.
        blocks = (own for own in self.page.blocks if own.overlaid)
        overlaid = [own._replace(marks=tuple(mark for mark in own.marks if mark.width)) for own in blocks]
        return self.sight.hidden(self.picture, places, together(Marks(overlaid, self.sheet).strokes(), self._size))


def _at_least(least: float, polygon: list[list[float]], size: tuple[int, int]) -> list[list[float]]:
    """Grown about its middle until both sides are that long, as far as the image reaches."""
    corners = [complex(*own) for own in polygon]
    sides = corners[1] - corners[0], corners[-1] - corners[0]
    if len(corners) != 4 or not 0 < min(map(abs, sides)) < least:
        return polygon
    along, down = (side * max(least / abs(side) - 1, 0) / 2 for side in sides)
    grown = np.add(corners, [-along - down, along - down, along + down, down - along])
    return list(as_points(grown).clip(0, size).round(2).tolist())


def _counts(hearts: Pixels, polygon: Points) -> list[int]:
    """Of the ones and the twos within the polygon."""
    window = window_round(polygon, 0, hearts.shape[::-1])
    if not (inside := np.zeros_like(hearts[window])).size:
        return [0, 0]
    cv2.fillPoly(inside, [np.rint(polygon - corner_of(window) - 0.5).astype(np.int32)], 255)
    return list(np.bincount((hearts[window] & inside).ravel(), minlength=3)[1:].tolist())


def _described(blocks: Sequence[Block], sheet: Sheet) -> list[dict[str, Any]]:
    """A polygon has four points, unless the sheet bends a side."""
    if not blocks:
        return []
    flat, shares = (
        np.array([turned(corners_of(own.box), own) for own in blocks]),
        np.arange(_ALONG_A_SIDE) / _ALONG_A_SIDE,
    )
    sides = flat[..., None] + (np.roll(flat, -1, axis=1) - flat)[..., None] * shares
    sides = as_complex(sheet.to_image(as_points(sides.ravel()))).reshape(sides.shape)
    chords = (np.roll(sides, -1, axis=1) - sides)[..., :1]
    bends = abs(((sides - sides[..., :1]) * chords.conj()).imag) / np.maximum(abs(chords), 1e-9)
    polygons = as_points(sides.ravel()).clip(0, sheet.image_size).round(2).reshape(len(blocks), -1, 2)
    described = []
    for block, polygon, bend in zip(blocks, polygons, bends.max(axis=(1, 2)).tolist(), strict=True):
        given = {name: own for name in _OF_A_BLOCK if (own := getattr(block, name)) != Block._field_defaults[name]}
        described.append(
            {"kind": block.kind, "polygon": polygon[:: 1 if bend > _BENT else _ALONG_A_SIDE].tolist()} | given
        )
    return described
