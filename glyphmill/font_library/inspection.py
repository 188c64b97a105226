"""Finding out what a font file truly draws. Its character map alone proves nothing."""

import unicodedata
from pathlib import Path
from typing import Any

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.file_cache import sha256_of
from glyphmill.font_library.font import to_ranges
from glyphmill.font_library.opening import plain_font
from glyphmill.freetype_text_generator import Face, bounds, rasterize
from glyphmill.outline import Outline

# Names the checks below in the cache: change it when they change.
INSPECTION = "font-1"


def inspect_file(path: Path) -> dict[str, Any]:
    """The facts of each face, as `Font` takes them, or why the file cannot be used."""
    try:
        plain = plain_font(path, sha256_of(path))
        count = Face(plain).freetype.num_faces
        return {"faces": [_facts(Face(plain, index)) for index in range(count)]}
    except GlyphmillError as error:
        return {"problem": str(error).removeprefix(path.name).strip()}


def _facts(face: Face) -> dict[str, Any]:
    import uharfbuzz

    def text(name: bytes | None) -> str:
        return (name or b"").decode(errors="replace")

    layout = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(face.path), face.index)
    return {
        "face": face.index,
        "family": text(face.freetype.family_name),
        "style": text(face.freetype.style_name),
        "postscript_name": text(face.freetype.postscript_name),
        "weight": face.weight,
        "axes": face.axes,
        "layout_scripts": sorted(layout.get_table_script_tags("GSUB")),
        "characters": to_ranges(_drawn(face)),
    }


def _drawn(face: Face) -> list[int]:
    box = face.load(0)
    drawn = []
    for code_point, index in face.freetype.get_chars():
        if not index or code_point > 0x10FFFF:
            continue
        glyph, category = face.load(index), unicodedata.category(chr(code_point))
        if category == "Zs":
            if glyph is None:
                drawn.append(code_point)
        elif category != "Cc" and glyph and not _same_shape(glyph, box) and _has_ink(glyph):
            drawn.append(code_point)
    return drawn


def _same_shape(glyph: Outline, other: Outline | None) -> bool:
    if other is None or len(glyph.points) != len(other.points):
        return False
    return bool(np.allclose(glyph.points - glyph.points[0], other.points - other.points[0], atol=0.002))


def _has_ink(glyph: Outline) -> bool:
    left, low, right, high = bounds(glyph)
    if not 0.01 < (side := max(right - left, high - low)) < 100:
        return False
    return bool(rasterize(glyph.moved((glyph.points - (left, low)) * (16 / side)), 16, 16).any())
