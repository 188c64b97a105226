"""What a character draws when it is shaped on its own. The glyph that it maps to may be only a stand-in."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import uharfbuzz as hb

from glyphmill.freetype_text_generator import Face
from glyphmill.outline import Outline, join

_REGULAR = {"wght": 400.0}


class Part(NamedTuple):
    glyph: int
    x: int = 0  # in font units
    y: int = 0


def shaped(font: hb.Font, text: str, language: str = "und") -> hb.Buffer | None:
    """None if HarfBuzz gives up on the font's rules."""
    buffer = hb.Buffer()
    buffer.add_codepoints(list(map(ord, text)))
    buffer.language, buffer.flags = language, hb.BufferFlags.DO_NOT_INSERT_DOTTED_CIRCLE
    buffer.guess_segment_properties()
    buffer.script = buffer.script or "Latn"
    try:
        hb.shape(font, buffer)
    except (MemoryError, RuntimeError):  # uharfbuzz has no error of its own for that.
        return None
    return buffer


def inked_parts(font: hb.Font, character: str, has_ink: Callable[[int], Any]) -> tuple[Part, ...]:
    """As in a run, a Mongolian letter is its mapped glyph, and so is a mark that shaping hides for want of a letter."""
    if (buffer := shaped(font, character)) is None:
        return ()
    parts, pen = [], 0
    for info, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        if has_ink(info.codepoint):
            parts.append(Part(info.codepoint, pen + at.x_offset, at.y_offset))
        pen += at.x_advance
    if buffer.script == "Mong" or (not parts and unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf")):
        mapped = font.get_nominal_glyph(ord(character))
        return (Part(mapped),) if has_ink(mapped) else ()
    return tuple(parts)


def outlines(face: Face, characters: Iterable[str]) -> dict[str, Outline]:
    """Those that have ink, at the regular weight."""
    font, loaded = _at_regular_weight(face), dict[int, Any]()

    def load(glyph: int) -> Outline | None:
        loaded[glyph] = face.load(glyph, _REGULAR) if glyph < face.freetype.num_glyphs else None
        return loaded[glyph]

    found, unit = {}, face.metrics.font_unit
    for character in filter(face.glyph_index, characters):
        if parts := inked_parts(font, character, load):
            glyphs, origins = [loaded[part.glyph] for part in parts], [(x * unit, y * unit) for _, x, y in parts]
            found[character] = glyphs[0] if origins == [(0, 0)] else join(glyphs, origins)
    return found


@lru_cache(maxsize=128)
def _at_regular_weight(face: Face) -> hb.Font:
    font = hb.Font(hb.Face(hb.Blob.from_file_path(face.path), face.index))
    font.set_variations(_REGULAR)
    return font
