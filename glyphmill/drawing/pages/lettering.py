"""What the effects on a whole page know of its text."""

import math
from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np

from glyphmill.drawing.pages.inked import InkedText, body_em
from glyphmill.drawing.pages.placing import corner_of
from glyphmill.outline import Metrics, Outline, Points, moved_by
from glyphmill.sheet import Sheet
from glyphmill.stages import Lettering, Pixels, Setting

_A_LINE, _A_STEM = 1.5, 0.1  # em
_ENOUGH = 120  # characters, by which to measure the small print
_LINES_APART = 7.4  # between a line and the one that shows through behind it
_A_POINT = Outline(np.zeros((1, 2)), b"\1", np.zeros(1, int), (0,), 1.0, Metrics(0.55, 0, 0.001))


def page_lettering(text: str, texts: Sequence[InkedText], coverage: Pixels, sheet: Sheet) -> Lettering:
    em = body_em([own.shaped.typeset.text for own in texts], [own.place.em for own in texts], sheet.height)
    vertical = 2 * sum(own.shaped.outline.vertical for own in texts) > len(texts)
    other = partial(np.roll, coverage, round(_LINES_APART * _A_LINE * em), int(vertical))
    outlines = partial(_outlines, texts, sheet)
    return Lettering(
        text, coverage, em, _A_LINE * em, vertical, other, outlines, sheet, _stacked(small_print(texts), em)
    )


def small_print(texts: Sequence[InkedText]) -> list[InkedText]:
    """The smallest of those that are to be read, and of one size the longest."""
    chosen, count = list[InkedText](), 0
    for own in sorted(texts, key=lambda own: (round(own.place.em), -len(own.shaped.typeset.text))):
        # Larger print would make up for what the smallest cannot bear.
        if not own.is_ignored and count < _ENOUGH and own.place.em < 1.15 * (chosen or [own])[0].place.em:
            chosen.append(own)
            count += len(own.shaped.typeset.text)
    return chosen


def _stacked(texts: Sequence[InkedText], em: float) -> Pixels:
    """With nothing to read, stems stand in for it. Or else only the pages that have text would ever be blurred."""
    inks = [own.ink if own.place.width >= own.place.height else cv2.transpose(own.ink) for own in texts]
    if not inks:
        stem = math.ceil(_A_STEM * em)
        return np.kron(np.pad([[255, 0, 0] * 4] * 5, 1), np.ones((stem, stem))).astype(np.uint8)
    widest = max(own.shape[1] for own in inks)
    return np.vstack([cv2.copyMakeBorder(own, 0, 0, 0, widest - own.shape[1], cv2.BORDER_CONSTANT) for own in inks])


def _outlines(texts: Sequence[InkedText], sheet: Sheet) -> tuple[Outline, Setting]:
    """All texts as one: in the image, and on the flat sheet in ems of its body."""
    scale = sheet.em, -sheet.em
    in_pixels = [moved_by(own.place.batch.outline(own.place.at).points, *corner_of(own.window)) for own in texts]
    joined = _joined([own.shaped.outline for own in texts]) if texts else _A_POINT
    flat = joined.moved(np.concatenate([own.flat.points for own in texts]) / scale) if texts else joined

    def follow(points: Points, _: Points) -> Points:
        return sheet.to_image(points * scale)

    return joined.moved(np.concatenate(in_pixels)) if texts else joined, Setting(flat, follow)


def _joined(outlines: Sequence[Outline]) -> Outline:
    starts = np.cumsum([0, *(len(own.tags) for own in outlines[:-1])]).tolist()
    return Outline(
        points=np.concatenate([own.ink_points for own in outlines]),
        tags=b"".join(own.tags for own in outlines),
        contour_ends=np.concatenate([o.contour_ends.astype(int) + at for o, at in zip(outlines, starts, strict=True)]),
        glyph_starts=[at + first for own, at in zip(outlines, starts, strict=True) for first in own.glyph_starts],
        glyph_size=1.0,
        metrics=outlines[0].metrics,
    )
