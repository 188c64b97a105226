"""Easing the hand and the pen where a digit would read as another, whether a font or a movement has shaped it."""

import cv2
import numpy as np

from glyphmill.drawing.attempts import Drawing
from glyphmill.drawing.identity.check import is_upright
from glyphmill.drawing.identity.digit_reader import DIGITS, certainties
from glyphmill.drawing.identity.shapes import in_a_strip
from glyphmill.drawing.keeping_identity import ease, give_way, is_handwritten
from glyphmill.drawing.steps import Plan, still_going
from glyphmill.outline import Outline
from glyphmill.stages import Layers, Picture, Pixels
from glyphmill.typesetting.layout import Typeset

# The least certainty. The digits beside one show the writer's slant and size, and a long number has many to doubt.
ALONE, IN_A_WORD = 0.92, 0.75
_KNOWN = frozenset(DIGITS)
_Digit = tuple[Drawing, str, Pixels, float]  # with its ink and its least certainty


def keeping_digits(
    finished: dict[Drawing, Picture],
    layers: dict[Drawing, Layers],
    outlines: dict[Drawing, Outline],
    texts: dict[Drawing, Typeset],
    plan: Plan,
    classes: str,
) -> dict[Drawing, Picture]:
    """In a run of single characters, only the `classes` are rivals."""
    rivals, found = _KNOWN.intersection(classes) if classes else _KNOWN, []
    for d in finished:
        if not _is_at_risk(d, texts[d], outlines[d], plan, rivals):
            continue
        if len(texts[d].text) == 1:
            found.append((d, texts[d].text, _as_seen(finished[d].pixels, layers[d].coverage), ALONE))
        else:
            found += _each_apart(d, texts[d], outlines[d])
    _ease_the_doubted(found, outlines, texts, plan, rivals)
    return still_going(finished)


def keeping_digits_apart(
    outlines: dict[Drawing, Outline], texts: dict[Drawing, Typeset], plan: Plan
) -> dict[Drawing, Outline]:
    """By their outlines alone, for texts that will share a picture."""
    risked = [d for d, outline in outlines.items() if _is_at_risk(d, texts[d], outline, plan, _KNOWN)]
    found = [digit for d in risked for digit in _each_apart(d, texts[d], outlines[d])]
    _ease_the_doubted(found, outlines, texts, plan, _KNOWN)
    return still_going(outlines)


def _is_at_risk(d: Drawing, text: Typeset, outline: Outline, plan: Plan, rivals: frozenset[str]) -> bool:
    return d.is_strict and not rivals.isdisjoint(text.text) and is_handwritten(d.row, text, outline, plan)


def _ease_the_doubted(
    found: list[_Digit],
    outlines: dict[Drawing, Outline],
    texts: dict[Drawing, Typeset],
    plan: Plan,
    rivals: frozenset[str],
) -> None:
    if not found:
        return
    drawings, digits, inks, least = zip(*found, strict=True)
    for d, is_doubted in zip(drawings, certainties(inks, digits, rivals) < least, strict=True):
        if is_doubted and not d.outcome and is_upright(texts[d], outlines[d]):
            ease(d, "form", plan.risky, outlines[d].traced)
            give_way(d, "a digit would read as another.")


def _as_seen(pixels: Pixels, coverage: Pixels) -> Pixels:
    """How far each inked pixel is from the ground."""
    grey, inked = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.threshold(coverage, 0, 255, cv2.THRESH_BINARY)[1]
    ground = np.full_like(grey, round(cv2.mean(grey, cv2.bitwise_not(inked))[0]))
    return cv2.min(cv2.absdiff(grey, ground), inked)


def _each_apart(drawing: Drawing, text: Typeset, outline: Outline) -> list[_Digit]:
    """From the outline, since a digit's box in the picture holds parts of its neighbours."""
    digits = {at: character for at, character in enumerate(text.text) if character in _KNOWN}
    places = {at: digits[glyph.cluster] for at, glyph in enumerate(text.glyphs) if glyph.cluster in digits}
    if outline.vertical or not places:
        return []
    cells = in_a_strip(outline, outline.body, [[at] for at in places]).cells()
    return [(drawing, digit, cv2.flip(cell, 0), IN_A_WORD) for digit, cell in zip(places.values(), cells, strict=True)]
