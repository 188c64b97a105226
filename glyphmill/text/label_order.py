"""The order of a label's characters."""

from collections.abc import Mapping
from itertools import pairwise
from unicodedata import bidirectional

from glyphmill.text.bidi import bidi_levels, visual_order
from glyphmill.text.unicode import mirrored
from glyphmill.text.visual_order import in_visual_order
from glyphmill.values import drawn_text

STORED, LOGICAL, VISUAL = "as stored", "logical", "visual"
# PaddleOCR and Tesseract turn their output round one code point at a time. For a mark to come out after its letter,
# it has to stand before it in the label.
VISUAL_CODE_POINTS = "visual, by code point"
# EasyOCR uses python-bidi, which since 0.7 keeps marks after their letter, and mirrors brackets.
VISUAL_MIRRORED = "visual, with brackets mirrored"


def label_in(order: str, row: Mapping[str, str]) -> str:
    if order == STORED:
        return row["text"]
    text, direction = drawn_text(dict(row)), row.get("direction") or "auto"
    if order == LOGICAL or (text.isascii() and direction != "rtl"):
        return text
    if order == VISUAL:
        return in_visual_order(text, direction)
    levels = bidi_levels(text, direction)[0]
    if order == VISUAL_CODE_POINTS:
        return "".join(text[at] for at in visual_order(levels))
    shapes = "".join(mirrored(c) if level % 2 else c for c, level in zip(text, levels, strict=True))
    starts = [at for at, character in enumerate(text) if at == 0 or bidirectional(character) != "NSM"]
    letters = [shapes[start:stop] for start, stop in pairwise([*starts, len(text)])]
    return "".join(letters[at] for at in visual_order([levels[start] for start in starts]))


def is_right_to_left(character: str) -> bool:
    return bidirectional(character) in ("R", "AL")
