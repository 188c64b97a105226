"""Centre lines in place of the font's outlines, for layout to set."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from glyphmill.outline import Metrics, Outline, Points, paired
from glyphmill.typesetting.centre_lines.glyphs import traced_glyph
from glyphmill.typesetting.centre_lines.joins import connecting_strokes
from glyphmill.typesetting.centre_lines.nibs import joined_nibs, nibs_of
from glyphmill.typesetting.glyphs import Glyph, GlyphSource

_WIDEST_RULE = 0.06  # em


def _noted(outline: Outline, lines: Sequence[Sequence[Glyph]]) -> Outline:
    """A text with a glyph that has no centre line is not traced."""
    inked = [glyph.outline for line in lines for glyph in line if glyph.outline]
    if not all(own.traced for own in inked):
        return outline
    nibs = joined_nibs([own.notes["nibs"] for own in inked])
    seams = _seams(lines[0]) if len(lines) == 1 and not outline.vertical else []
    return outline._replace(traced=True, notes={"nibs": nibs, "seams": seams})


def _seams(glyphs: Sequence[Glyph]) -> list[float]:
    """The x of each step from a cluster to the next."""
    spaced = [glyph for glyph in glyphs if glyph.advance]
    edges = accumulate(glyph.advance for glyph in spaced)
    return sorted(x for x, (left, right) in zip(edges, pairwise(spaced), strict=False) if left.cluster != right.cluster)


def _rule(along: Points, metrics: Metrics) -> Outline:
    points, nibs = paired(np.concatenate([along, along[::-1]]), np.zeros(2 * len(along))), nibs_of(along * 0, 1)
    nibs["room"] = _WIDEST_RULE
    ends = np.array([len(points) - 1], np.int16)
    return Outline(points, bytes(len(points)), ends, (0,), 0, metrics, traced=True, notes={"nibs": nibs})


CENTRE_LINES = GlyphSource(traced_glyph, connecting_strokes, _noted, _rule)
