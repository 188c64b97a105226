"""Easing the hand and the pen where a cluster is no longer itself."""

import cmath
import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from glyphmill.identity.ascenders import keeps_ascenders
from glyphmill.identity.rivals import is_nearest_its_own
from glyphmill.identity.shapes import ALONE, IN_A_WORD, SHARP, Demands, Tolerance, demands_of, filled, shape_of
from glyphmill.options import Harm
from glyphmill.outline import Outline, join
from glyphmill.steps import Drawing, Easing, Step
from glyphmill.typesetting.glyphs import FontAt, cached_glyph
from glyphmill.typesetting.layout import Typeset
from glyphmill.values import Row

# Past these, the recipe itself has turned, mirrored or flattened the character, and it is taken as asked.
_MOST_TURNED, _MOST_FLATTENED = math.radians(45), 0.6
_MOST_SLANTED = 0.75  # a slope. Only scripts with small letters have a running hand that leans further.
_FIRST_STEP = 0.27  # of the way to safety. Later steps are longer, so that a hopeless row costs few tries.
Parts = tuple[tuple[FontAt, int, float, float], ...]  # each glyph of a cluster: font, index, x and y


def keep_identity(
    texts: Sequence[Typeset],
    outlines: Sequence[Outline],
    steps: Sequence[Step],
    drawings: Sequence[Drawing],
    classes: str,
) -> None:
    """`steps` are those at risk. First the values that do that harm yield, then all, and last the pen is put away."""
    for text, outline, drawing in zip(texts, outlines, drawings, strict=True) if steps else ():
        row = drawing.row
        if drawing.easing or not any(row[column] for step in steps for column in step.columns):
            continue
        if not (harm := harm_done(text, outline, classes)):
            continue
        changes = _milder(steps, row, _FIRST_STEP * (1 + len(drawing.eased)), harm)
        if not changes and harm != "slant":  # What is left of that is the recipe's own shear.
            pens = [step for step in steps if step.transform.centre_lines and outline.nibs is not None]
            changes = _milder(steps, row, 1) or {column: None for pen in pens for column in pen.columns}
        if changes:
            drawing.easing = Easing("the hand or the pen", changes)


def _milder(steps: Sequence[Step], row: Row, share: float, harm: Harm | None = None) -> Row:
    return {column: value for step in steps for column, value in step.milder(row, share, harm).items()}


def harm_done(text: Typeset, outline: Outline, classes: str) -> Harm | None:
    if len(outline.tags) != len(text.outline.tags):  # A plug-in has made other contours.
        return None
    clusters = defaultdict(list)
    for at, glyph in enumerate(text.glyphs):
        if glyph.source:
            clusters[glyph.cluster].append(at)
    alone, has_pen = len(text.text) == 1, outline.nibs is not None
    tolerance = ALONE if alone else IN_A_WORD
    for own in clusters.values():
        glyphs = [text.glyphs[at] for at in own]
        x, y = glyphs[0].x, glyphs[0].y
        parts = tuple((*g.source, round(g.x - x, 3), round(g.y - y, 3)) for g in glyphs if g.source)
        demands = _demands(parts, alone, has_pen, tolerance)
        if outline.nibs is not None and alone and outline.nibs["curl"].any():
            demands = demands._replace(most_loops=demands.most_loops + 1)
        coverage, edges = filled(outline.only(own), outline.body)
        if not demands.met_by(shape := shape_of(coverage, edges), tolerance):
            return "gaps"
        # A slit that is closed at its mouth shows as a loop only in a sharp image.
        if alone and len(shape_of(coverage, edges, SHARP).loops) > demands.most_loops:
            return "gaps"
    along, across = _axes(text.outline, outline)
    if abs(cmath.phase(along)) > _MOST_TURNED or abs(across) >= _MOST_FLATTENED * abs(along):
        return None
    if alone and classes and not is_nearest_its_own(coverage, len(shape.loops), text.text, parts[0][0].face, classes):
        return "form"
    if not (alone or keeps_ascenders(text, outline, along + across)):
        return "height"
    upright = 1j * (along - across) / (along + across)
    return "slant" if text.text.upper() == text.text and abs(upright.real) > _MOST_SLANTED * upright.imag else None


@lru_cache(maxsize=32_000)
def _demands(parts: Parts, alone: bool, has_pen: bool, tolerance: Tolerance) -> Demands:
    inked = [(glyph, (x, y)) for font, index, x, y in parts if (glyph := cached_glyph(font, index)[0])]
    plain = join(*zip(*inked, strict=True))
    return demands_of(plain, plain.body if alone else plain.metrics.x_height, has_pen, tolerance)


def _axes(before: Outline, after: Outline) -> tuple[complex, complex]:
    """The a and b for which a z + b conj(z) comes nearest to what became of each point z."""
    old, new = (np.ascontiguousarray(own.ink_points, float).view(complex).ravel() for own in (before, after))
    old = old - old.mean()
    size, flat, straight, mirrored = np.vdot(old, old).real * 1.001, old.dot(old), np.vdot(old, new), old.dot(new)
    both = size**2 - abs(flat) ** 2 or 1
    return (size * straight - flat.conjugate() * mirrored) / both, (size * mirrored - flat * straight) / both
