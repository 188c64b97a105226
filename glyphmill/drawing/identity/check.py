"""What harm the hand and the pen have done to a text, if any."""

import cmath
import math
from collections import defaultdict
from collections.abc import Collection
from typing import get_args

import numpy as np

from glyphmill.drawing.identity import plain
from glyphmill.drawing.identity.dots import has_become_a_dash
from glyphmill.drawing.identity.forms import form_of, is_near
from glyphmill.drawing.identity.heights import has_small_letters, keeps_heights
from glyphmill.drawing.identity.rivals import is_nearest_its_own
from glyphmill.drawing.identity.shapes import ALONE, IN_A_WORD, SHARP, in_a_strip
from glyphmill.options import Harm
from glyphmill.outline import Outline, as_complex
from glyphmill.text.labels import is_uncased
from glyphmill.typesetting.centre_lines.nibs import added_loops
from glyphmill.typesetting.layout import Typeset

# Past these, the recipe itself has turned, mirrored or flattened the character, and it is taken as asked.
_MOST_TURNED, _MOST_FLATTENED = math.radians(45), 0.6
# Slopes. Only small letters have a running hand that leans further.
_MOST_SLANTED, _MOST_SLANTED_UNCASED = 0.75, 0.5


def harm_done(
    text: Typeset, outline: Outline, classes: str, risked: Collection[Harm] = get_args(Harm), is_strict: bool = False
) -> Harm | None:
    """`outline` is what became of the text's own. A character alone must be told from the other `classes`."""
    if len(outline.tags) != len(text.outline.tags):  # A plug-in has made other contours.
        return None
    along, across = _axes(text.outline, outline)
    upright = _is_as_set(along, across)
    if text.is_by_hand:  # No plain glyph has its gaps. Its bounds and the pen's room keep them, and a digit is read.
        harm = None
    elif len(text.text) == 1:
        # A centre line can stray from its glyph with nothing at risk.
        harm = _harm_alone(text, outline, classes if upright and (outline.traced or "form" in risked) else "")
    else:
        is_fine = upright and is_uncased(text.text)
        harm = _harm_in_a_word(text, outline, is_fine and "form" in risked, is_fine and is_strict)
    if not harm and upright and ("height" in risked or "slant" in risked):
        return _out_of_proportion(text, outline, along, across)
    return harm


def is_upright(text: Typeset, outline: Outline) -> bool:
    """Neither turned by the recipe, nor leaning further than a number may."""
    axes = _axes(text.outline, outline)
    return _is_as_set(*axes) and not _leans(*axes, _MOST_SLANTED)


def _is_as_set(along: complex, across: complex) -> bool:
    return abs(cmath.phase(along)) <= _MOST_TURNED and abs(across) < _MOST_FLATTENED * abs(along)


def _harm_alone(text: Typeset, outline: Outline, classes: str) -> Harm | None:
    assert text.glyphs[0].source
    font, added = text.glyphs[0].source[0], added_loops(outline)
    strip, demands = in_a_strip(outline, outline.body, _clusters(text)), plain.demands_alone(text.text, font)
    (shape,), most_loops = strip.shapes(), demands.most_loops + added
    # A slit that is closed at its mouth shows as a loop only in a sharp image.
    if not demands.met_by(shape, ALONE, outline.traced, added) or len(strip.shapes(SHARP)[0].loops) > most_loops:
        return "gaps"
    loops = max(len(shape.loops) - added, 0)
    return "form" if classes and not is_nearest_its_own(strip.coverage, loops, text.text, font.face, classes) else None


def _harm_in_a_word(text: Typeset, outline: Outline, forms_count: bool, dots_count: bool) -> Harm | None:
    strip = in_a_strip(outline, outline.body, clusters := _clusters(text))
    parts = [plain.parts_of([text.glyphs[at] for at in own]) for own in clusters]
    for own, shape in zip(parts, strip.shapes(), strict=True):
        if not plain.demands_in_a_word(own).met_by(shape, IN_A_WORD, outline.traced):
            return "gaps"
    for own, cell in zip(parts, strip.cells(), strict=True) if dots_count else ():
        if (dot := plain.dot_in_a_word(own)) and has_become_a_dash(cell, dot):
            return "gaps"
    if forms_count and not all(map(is_near, map(form_of, strip.cells()), map(plain.form_in_a_word, parts))):
        return "form"
    return None


def _out_of_proportion(text: Typeset, outline: Outline, along: complex, across: complex) -> Harm | None:
    if not keeps_heights(text, outline, along + across):
        return "height"
    most = _MOST_SLANTED_UNCASED if is_uncased(text.text) else _MOST_SLANTED
    return "slant" if _leans(along, across, most) and not has_small_letters(text.text) else None


def _leans(along: complex, across: complex, most: float) -> bool:
    stem = 1j * (along - across) / (along + across)
    return abs(stem.real) > most * stem.imag


def _clusters(text: Typeset) -> list[list[int]]:
    """The glyphs of each, without connecting strokes."""
    clusters = defaultdict(list)
    for at, glyph in enumerate(text.glyphs):
        if glyph.source:
            clusters[glyph.cluster].append(at)
    return list(clusters.values())


def _axes(before: Outline, after: Outline) -> tuple[complex, complex]:
    """The a and b for which a z + b conj(z) comes nearest to what became of each point z."""
    old, new = as_complex(before.ink_points), as_complex(after.ink_points)
    old = old - old.mean()
    size, flat, straight, mirrored = np.vdot(old, old).real * 1.001, old.dot(old), np.vdot(old, new), old.dot(new)
    both = size**2 - abs(flat) ** 2 or 1
    return (size * straight - flat.conjugate() * mirrored) / both, (size * mirrored - flat * straight) / both
