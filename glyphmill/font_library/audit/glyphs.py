"""Loading every glyph of a face once, so that none can fail later."""

import hashlib
from ctypes import byref, c_long, sizeof, string_at
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import freetype
import numpy as np
import uharfbuzz as hb
from freetype import raw

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.audit.lone import Part, inked_parts
from glyphmill.freetype_text_generator import Face, bounds, rasterize
from glyphmill.outline import Outline

_FLAGS = freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP
_NO_AREA = 2  # FT_ORIENTATION_NONE
_LEAST_SIDE, _GREATEST_SIDE = 0.01, 100  # in em

Shapes = list[bytes | None]  # for each glyph a digest of its outline, or None when it has no ink


@dataclass
class Subject:
    """A face under audit."""

    face: Face
    tables: Any  # HarfBuzz's view of the face
    glyph_of: dict[str, int]  # the characters on whose glyph FreeType and HarfBuzz agree
    shapes: Shapes

    @cached_property
    def parts(self) -> dict[str, tuple[Part, ...]]:
        """The glyphs with ink that each character comes to."""
        inked = {glyph for glyph, shape in enumerate(self.shapes) if shape}
        return {character: inked_parts(self.face, character, inked) for character in self.glyph_of}

    def shape(self, character: str) -> bytes | None:
        """The same for characters that are drawn alike, and None for one that has no ink."""
        return self._drawn.get(character)

    @cached_property
    def _drawn(self) -> dict[str, bytes | None]:
        placed = {c: [(self.shapes[glyph], x, y) for glyph, x, y in parts] for c, parts in self.parts.items()}
        return {c: own[0][0] if len(own) == 1 else repr(own).encode() for c, own in placed.items() if own}


def open_subject(face: Face, known_shapes: dict[bytes, Shapes]) -> Subject:
    """`known_shapes` spares the faces of a collection from loading the same glyphs again."""
    tables = hb.Face(hb.Blob.from_file_path(face.path), face.index)
    nominal = hb.Font(tables).get_nominal_glyph
    glyph_of = {
        chr(code): index
        for code, index in face.freetype.get_chars()
        if index and code <= 0x10FFFF and nominal(code) == index
    }
    source = hashlib.sha256(str(face.freetype.units_per_EM).encode())
    for tag in ("glyf", "loca", "CFF ", "CFF2", "gvar", "fvar"):
        source.update(tables.reference_table(tag).data)
    if source.digest() not in known_shapes:
        known_shapes[source.digest()] = _shapes_at_all_weights(face)
    return Subject(face, tables, glyph_of, known_shapes[source.digest()])


def _shapes_at_all_weights(face: Face) -> Shapes:
    if any(not least <= default <= most for least, default, most in face.axes.values()):
        raise GlyphmillError("is damaged: an axis has its limits out of order.")
    shapes = _shapes(face, {})
    if "wght" in face.axes:
        least, default, most = face.axes["wght"]
        for weight in sorted({least, (least + default) / 2, (default + most) / 2, most} - {default}):
            shapes = [other and shape for shape, other in zip(shapes, _shapes(face, {"wght": weight}), strict=True)]
    return shapes


def _shapes(face: Face, axes: dict[str, float]) -> Shapes:
    """Straight through FreeType's C functions: a Chinese font has 65,000 glyphs."""
    face.load(0, axes)
    handle = face.freetype._FT_Face
    outline, box = handle.contents.glyph.contents.outline, (c_long * 4)()
    em = face.freetype.size.x_ppem * 64
    shapes: Shapes = []
    for index in range(face.freetype.num_glyphs):
        if raw.FT_Load_Glyph(handle, index, _FLAGS):
            raise GlyphmillError(f"is damaged: glyph {index} cannot be read.")
        if outline.n_points < 3:
            shapes.append(None)
            continue
        digest = hashlib.blake2b(string_at(outline.points, outline.n_points * 2 * sizeof(c_long)), digest_size=8)
        raw.FT_Outline_Get_CBox(byref(outline), box)
        short, long = sorted(((box[2] - box[0]) / em, (box[3] - box[1]) / em))
        plain = short > _LEAST_SIDE and long < _GREATEST_SIDE and outline.n_points >= 5 * outline.n_contours
        inked = plain and raw.FT_Outline_Get_Orientation(byref(outline)) != _NO_AREA
        shapes.append(digest.digest() if inked or _has_ink(face.load(index, axes)) else None)
    return shapes


def _has_ink(glyph: Outline | None) -> bool:
    if glyph is None:
        return False
    left, low, right, high = bounds(glyph)
    if not _LEAST_SIDE < (side := max(right - left, high - low)) < _GREATEST_SIDE:
        return False
    return bool(np.any(rasterize(glyph.moved((glyph.points - (left, low)) * (16 / side)), 16, 16)))
