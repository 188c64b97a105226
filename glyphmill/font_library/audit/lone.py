"""What a character draws when a run shapes it on its own. The glyph that it maps to may be only a stand-in."""

import unicodedata
from collections.abc import Container, Iterable
from contextlib import suppress
from typing import NamedTuple

from glyphmill.errors import GlyphmillError
from glyphmill.freetype_text_generator import Face
from glyphmill.outline import Outline
from glyphmill.stages import Style
from glyphmill.text.unicode import script_of, scripts
from glyphmill.typesetting.glyphs import regular
from glyphmill.typesetting.layout import lay_out
from glyphmill.typesetting.runs import Run
from glyphmill.typesetting.shaping import Shaped, ShapingFails, shape


class Part(NamedTuple):
    glyph: int
    x: int = 0  # in font units
    y: int = 0


def shaped(face: Face, text: str, language: str | None = None) -> tuple[Shaped, ...] | None:
    """As one run, in the script of its first letter. None if HarfBuzz gives up on the font's rules."""
    level = int(unicodedata.bidirectional(text[0]) in ("R", "AL"))
    try:
        return shape(text, Run(0, len(text), regular(face), scripts(text)[0], level), language)
    except ShapingFails:
        return None


def inked_parts(face: Face, character: str, inked: Container[int]) -> tuple[Part, ...]:
    """A Mongolian letter is its mapped glyph, and so is a mark that shaping hides for want of a letter."""
    if (glyphs := shaped(face, character)) is None:
        return ()
    parts, pen, unit = [], 0.0, face.metrics.font_unit
    for glyph, _, x, y, advance in glyphs:
        if glyph in inked:
            parts.append(Part(glyph, round((pen + x) / unit), round(y / unit)))
        pen += advance
    if script_of(character) == "Mong" or (not parts and unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf")):
        return (Part(mapped),) if (mapped := face.glyph_index(character)) in inked else ()
    return tuple(parts)


def outlines(face: Face, characters: Iterable[str]) -> dict[str, Outline]:
    """Those that have ink, at the regular weight."""
    found = {}
    for character in filter(face.glyph_index, characters):
        with suppress(GlyphmillError):
            found[character] = lay_out(character, regular(face), (), Style()).outline
    return found
