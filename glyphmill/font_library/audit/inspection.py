"""Finding out what a font file truly draws. Its character map alone proves nothing.

A damaged font can crash or hang FreeType, so only the children of `inspection_pool` run this.
"""

import hashlib
from pathlib import Path
from typing import Any

import uharfbuzz as hb

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.audit.checks import audit
from glyphmill.font_library.audit.glyphs import Shapes, Subject, open_subject
from glyphmill.font_library.families import true_family
from glyphmill.font_library.opening import MAX_FONT_BYTES, plain_font
from glyphmill.font_library.ranges import packed
from glyphmill.freetype_text_generator import Face
from glyphmill.system.file_cache import sha256_of

MAX_FACES = 256
_TYPOGRAPHIC_FAMILY = 16


def inspect_file(path: Path) -> dict[str, Any]:
    """The facts of each face, as `Font.from_facts` takes them, or why the file cannot be used."""
    if path.stat().st_size > MAX_FONT_BYTES:
        return {"problem": f"is larger than the limit of {MAX_FONT_BYTES // 2**20} MB."}
    plain = path
    try:
        plain = plain_font(path, sha256_of(path))
        first = Face(plain).freetype
        if not first.is_sfnt:
            kind = first.get_format().decode()
            return {"problem": f"is a {kind} font. Convert it to OpenType or TrueType, as FontForge does."}
        if (count := first.num_faces) > MAX_FACES:
            return {"problem": f"has more faces than the limit of {MAX_FACES}."}
        shapes: dict[bytes, Shapes] = {}
        return {"faces": [_facts(open_subject(Face(plain, index), shapes)) for index in range(count)]}
    except GlyphmillError as error:
        return {"problem": str(error).removeprefix(plain.name).strip()}
    except OSError:
        raise
    except Exception as error:  # Damaged tables raise whatever their parsers hit.
        return {"problem": f"is not a readable font: {type(error).__name__}: {error}."}


def _facts(subject: Subject) -> dict[str, Any]:
    face, tables = subject.face, subject.tables
    if not tables.glyph_count:
        raise GlyphmillError("is damaged, or is not a TrueType or OpenType font.")
    drawn, findings = audit(subject)
    if not subject.glyph_of and any(charmap.encoding_id == 0 for charmap in face.freetype.charmaps):
        findings["symbol"] = set()
    family = _text(face.freetype.family_name)
    if not family or "?" in family:  # FreeType spells names in ASCII.
        names = (entry for entry in tables.list_names() if entry.name_id in (1, _TYPOGRAPHIC_FAMILY))
        family = next((_text(tables.get_name(e.name_id, e.language).encode()) for e in reversed(list(names))), family)
    return {
        "face": face.index,
        # An instance of a variable font keeps the default's name, whatever its own weight.
        "family": true_family(family, is_regular=face.weight == 400 and "STAT" not in tables.table_tags),
        "style": _text(face.freetype.style_name),
        "postscript_name": _text(face.freetype.postscript_name),
        "weight": face.weight,
        "axes": face.axes,
        "layout_scripts": sorted(tables.get_table_script_tags("GSUB")),
        "design": _design(subject),
        "characters": packed(map(ord, drawn)),
        "findings": {kind: packed(map(ord, characters)) for kind, characters in findings.items()},
    }


def _text(name: bytes | None) -> str:
    return "".join(filter(str.isprintable, (name or b"").decode(errors="replace")))[:200].strip()


def _design(subject: Subject) -> str:
    """The same for faces that draw and space every character alike, such as a TTF and its WOFF2."""
    advance = hb.Font(subject.tables).get_glyph_h_advance
    drawing = [(ord(c), subject.shape(c), advance(index)) for c, index in subject.glyph_of.items()]
    return hashlib.sha256(repr((drawing, subject.face.axes, len(subject.shapes))).encode()).hexdigest()[:16]
