"""Cutting a paragraph into runs of one font, look, script and direction."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from glyphmill.text import unicode
from glyphmill.text.bidi import bidi_levels
from glyphmill.text.unicode import FORM_OR_SIDEWAYS, SIDEWAYS
from glyphmill.typesetting.glyphs import FontAt
from glyphmill.typesetting.looks import PLAIN, Look


class SetSpan(NamedTuple):
    """A stretch that is not set plainly in the text's own font."""

    start: int
    stop: int
    font: FontAt
    look: Look = PLAIN


class Run(NamedTuple):
    start: int
    stop: int
    font: FontAt
    script: str
    level: int  # odd levels run right to left
    orientation: int = SIDEWAYS  # in vertical text
    look: Look = PLAIN

    @property
    def upright(self) -> bool:
        return self.orientation != SIDEWAYS


def paragraph_runs(
    text: str, start: int, stop: int, font: FontAt, others: Sequence[SetSpan], direction: str
) -> tuple[list[Run], int]:
    """In logical order, with the paragraph's own level."""
    part = text[start:stop]
    if not part:
        return [], 0
    if part.isascii() and not others and direction != "rtl":
        return [Run(start, stop, font, "Latn", 0)], 0
    fonts, looks = [font] * len(part), [PLAIN] * len(part)
    for first, last, other, look in others:
        for at in range(max(first, start), min(last, stop)):
            fonts[at - start], looks[at - start] = other, look
    levels, base = bidi_levels(part, direction)
    orientations = _orientations(part) if direction == "vertical" else [SIDEWAYS] * len(part)
    runs = []
    for key, alike in groupby(zip(fonts, unicode.scripts(part), levels, orientations, looks, strict=True)):
        # Each of these has to be tried on its own for a vertical form.
        count = sum(1 for _ in alike)
        for length in [1] * count if key[3] == FORM_OR_SIDEWAYS else [count]:
            runs.append(Run(start, start + length, *key))
            start += length
    return runs, base


def _orientations(text: str) -> list[int]:
    """Marks turn with their base."""
    return [unicode.vertical_orientation(text[a]) for a, b in unicode.grapheme_spans(text) for _ in range(a, b)]
