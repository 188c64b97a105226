"""Characters and clusters as the font draws them, each rasterized once."""

from collections.abc import Sequence
from functools import lru_cache

from glyphmill.drawing.identity.dots import lone_dot
from glyphmill.drawing.identity.forms import Form, form_of
from glyphmill.drawing.identity.shapes import ALONE, IN_A_WORD, Demands, Strip, demands_of, in_a_strip
from glyphmill.outline import join
from glyphmill.stages import Style
from glyphmill.typesetting.glyphs import FontAt, Glyph, cached_glyph
from glyphmill.typesetting.layout import lay_out
from glyphmill.typesetting.looks import PLAIN, Look

Parts = tuple[tuple[FontAt, int, float, float, Look], ...]  # each glyph of a cluster: font, index, x, y and look
_RASTERS, _MEASURES = 1024, 32_000  # how many are kept


def parts_of(glyphs: Sequence[Glyph]) -> Parts:
    x, y = glyphs[0].x, glyphs[0].y
    return tuple(
        [(*glyph.source, round(glyph.x - x, 3), round(glyph.y - y, 3), glyph.look) for glyph in glyphs if glyph.source]
    )


@lru_cache(maxsize=_RASTERS)
def alone(character: str, font: FontAt) -> Strip:
    outline = lay_out(character, font, (), Style()).outline
    return in_a_strip(outline, outline.body)


@lru_cache(maxsize=_RASTERS)
def _in_a_word(parts: Parts) -> Strip:
    inked = [
        (own if look == PLAIN else look.of_glyph(own), (x, y))
        for font, index, x, y, look in parts
        if (own := cached_glyph(font, index)[0])
    ]
    outline = join(*zip(*inked, strict=True)) if len(parts) > 1 else inked[0][0]
    return in_a_strip(outline, outline.metrics.x_height)


@lru_cache(maxsize=_MEASURES)
def demands_alone(character: str, font: FontAt) -> Demands:
    return demands_of(alone(character, font), 1, ALONE)


@lru_cache(maxsize=_MEASURES)
def demands_in_a_word(parts: Parts) -> Demands:
    return demands_of(_in_a_word(parts), len(parts), IN_A_WORD)


@lru_cache(maxsize=_MEASURES)
def form_in_a_word(parts: Parts) -> Form:
    return form_of(_in_a_word(parts).coverage)


@lru_cache(maxsize=_MEASURES)
def dot_in_a_word(parts: Parts) -> float:
    return lone_dot(_in_a_word(parts).coverage)
