"""Easing the hand and the pen where a cluster is no longer itself."""

import cmath
import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import get_args

import numpy as np

from glyphmill.drawing.identity.heights import has_small_letters, keeps_heights
from glyphmill.drawing.identity.rivals import Features, features, is_near, is_nearest_its_own
from glyphmill.drawing.identity.shapes import ALONE, IN_A_WORD, SHARP, Demands, Strip, demands_of, in_a_strip
from glyphmill.drawing.steps import Drawing, Easing, Step
from glyphmill.options import Harm
from glyphmill.outline import Outline, join
from glyphmill.randomness import Noise
from glyphmill.stages import Style
from glyphmill.typesetting.glyphs import FontAt, Glyph, cached_glyph
from glyphmill.typesetting.layout import Typeset, lay_out
from glyphmill.values import Row

# Past these, the recipe itself has turned, mirrored or flattened the character, and it is taken as asked.
_MOST_TURNED, _MOST_FLATTENED = math.radians(45), 0.6
# Slopes. Only small letters have a running hand that leans further.
_MOST_SLANTED, _MOST_SLANTED_UNCASED = 0.75, 0.5
_FIRST_STEP = 0.22  # of the way to safety. Later steps are longer, so that a hopeless row costs few tries.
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
        risked = {harm for step in steps for column, risk in step.risks if row[column] for harm in risk.harms}
        if drawing.easing or not risked or not (harm := harm_done(text, outline, classes, risked)):
            continue
        # Another try at the same strength keeps the variety that easing takes away. It seldom mends a gap or a slant.
        tries = len(drawing.eased) + (not drawing.is_fresh or harm in ("gaps", "slant"))
        changes = _milder(steps, row, _FIRST_STEP * tries, harm)
        if not changes and harm != "slant":  # What is left of that is the recipe's own shear.
            pens = [step for step in steps if step.transform.centre_lines and outline.nibs is not None]
            changes = _milder(steps, row, 1) or {column: None for pen in pens for column in pen.columns}
        if changes and drawing.is_fresh:
            changes["noise_seed"] = row["noise_seed"] ^ Noise(row["noise_seed"], "another try").seed()
        if changes:
            drawing.easing = Easing("the hand or the pen", changes)


def _milder(steps: Sequence[Step], row: Row, share: float, harm: Harm | None = None) -> Row:
    return {column: value for step in steps for column, value in step.milder(row, share, harm).items()}


def harm_done(text: Typeset, outline: Outline, classes: str, risked: Collection[Harm] = get_args(Harm)) -> Harm | None:
    if len(outline.tags) != len(text.outline.tags):  # A plug-in has made other contours.
        return None
    clusters = defaultdict(list)
    for at, glyph in enumerate(text.glyphs):
        if glyph.source:
            clusters[glyph.cluster].append(at)
    strip = in_a_strip(outline, outline.body, list(clusters.values()))
    shapes, has_pen = strip.shapes(), outline.nibs is not None
    if len(text.text) == 1:
        font = _parts(text.glyphs[:1])[0][0]
        demands = _demands_alone(text.text, font, has_pen)
        curls = int(outline.nibs is not None and outline.nibs["curl"].any())  # The pen may add such a loop.
        demands, loops = demands._replace(most_loops=demands.most_loops + curls), max(len(shapes[0].loops) - curls, 0)
        # A slit that is closed at its mouth shows as a loop only in a sharp image.
        if not demands.met_by(shapes[0], ALONE) or len(strip.shapes(SHARP)[0].loops) > demands.most_loops:
            return "gaps"
        # The pen alone can do it, where the centre line strays from the glyph.
        judged = classes and (has_pen or "form" in risked) and not _is_turned(*_axes(text.outline, outline))
        if judged and not is_nearest_its_own(strip.coverage, loops, text.text, font.face, classes):
            return "form"
    else:
        for own, shape in zip(clusters.values(), shapes, strict=True):
            if not _demands_in_a_word(_parts([text.glyphs[at] for at in own]), has_pen).met_by(shape, IN_A_WORD):
                return "gaps"
        if (
            "form" in risked
            and _is_uncased(text.text)
            and not _keeps_forms(text, outline, list(clusters.values()), strip)
        ):
            return "form"
    return _out_of_proportion(text, outline) if "height" in risked or "slant" in risked else None


def _out_of_proportion(text: Typeset, outline: Outline) -> Harm | None:
    along, across = _axes(text.outline, outline)
    if _is_turned(along, across):
        return None
    if not keeps_heights(text, outline, along + across):
        return "height"
    upright = 1j * (along - across) / (along + across)
    most = _MOST_SLANTED_UNCASED if _is_uncased(text.text) else _MOST_SLANTED
    return "slant" if abs(upright.real) > most * upright.imag and not has_small_letters(text.text) else None


def _is_uncased(text: str) -> bool:
    """Such scripts have many more shapes than a cased alphabet, so smaller details tell them apart."""
    return text.upper() == text.lower() and any(map(str.isalpha, text))


def _keeps_forms(text: Typeset, outline: Outline, clusters: Sequence[Sequence[int]], strip: Strip) -> bool:
    if _is_turned(*_axes(text.outline, outline)):
        return True
    cells = np.split(strip.coverage, strip.lefts[1:], axis=1)
    plain = (_features_in_a_word(_parts([text.glyphs[at] for at in own])) for own in clusters)
    return all(map(is_near, map(features, cells), plain))


def _is_turned(along: complex, across: complex) -> bool:
    return abs(cmath.phase(along)) > _MOST_TURNED or abs(across) >= _MOST_FLATTENED * abs(along)


def _parts(glyphs: Sequence[Glyph]) -> Parts:
    x, y = glyphs[0].x, glyphs[0].y
    return tuple([(*glyph.source, round(glyph.x - x, 3), round(glyph.y - y, 3)) for glyph in glyphs if glyph.source])


@lru_cache(maxsize=32_000)
def _demands_alone(character: str, font: FontAt, has_pen: bool) -> Demands:
    plain = lay_out(character, font, (), Style()).outline
    return demands_of(plain, plain.body, has_pen, ALONE)


@lru_cache(maxsize=32_000)
def _demands_in_a_word(parts: Parts, has_pen: bool) -> Demands:
    plain = _plain(parts)
    return demands_of(plain, plain.metrics.x_height, has_pen, IN_A_WORD)


@lru_cache(maxsize=32_000)
def _features_in_a_word(parts: Parts) -> Features:
    plain = _plain(parts)
    return features(in_a_strip(plain, plain.metrics.x_height).coverage)


def _plain(parts: Parts) -> Outline:
    inked = [(glyph, (x, y)) for font, index, x, y in parts if (glyph := cached_glyph(font, index)[0])]
    return join(*zip(*inked, strict=True))


def _axes(before: Outline, after: Outline) -> tuple[complex, complex]:
    """The a and b for which a z + b conj(z) comes nearest to what became of each point z."""
    old, new = (np.ascontiguousarray(own.ink_points, float).view(complex).ravel() for own in (before, after))
    old = old - old.mean()
    size, flat, straight, mirrored = np.vdot(old, old).real * 1.001, old.dot(old), np.vdot(old, new), old.dot(new)
    both = size**2 - abs(flat) ** 2 or 1
    return (size * straight - flat.conjugate() * mirrored) / both, (size * mirrored - flat * straight) / both
