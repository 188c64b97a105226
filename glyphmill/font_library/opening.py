"""Opening a font file of any supported kind."""

import io
import tempfile
from functools import lru_cache
from pathlib import Path
from typing import Any

from glyphmill.errors import GlyphmillError
from glyphmill.freetype_text_generator import Face
from glyphmill.system.assets import Asset
from glyphmill.system.user_folders import cache_folder
from glyphmill.typesetting.glyphs import FontAt

FONT_SUFFIXES = frozenset({".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"})
MAX_FONT_BYTES = 512 * 2**20


@lru_cache(maxsize=2048)
def open_face(path: Path, sha256: str, index: int = 0) -> Face:
    return Face(plain_font(path, sha256), index)


def plain_font(path: Path, sha256: str) -> Path:
    """The file itself or, since FreeType and HarfBuzz cannot open web fonts, an unpacked copy in the cache."""
    with path.open("rb") as file:
        if file.read(4) not in (b"wOFF", b"wOF2"):
            return path
    folder = cache_folder() / "web-fonts" / sha256
    return next(folder.glob("[!.]*"), None) or _unpack(path, folder)


def _unpack(path: Path, folder: Path) -> Path:
    from fontTools.ttLib.sfnt import SFNTReader, SFNTWriter

    packed, plain = path.read_bytes(), io.BytesIO()
    if int.from_bytes(packed[16:20]) > MAX_FONT_BYTES:
        raise GlyphmillError(f"{path.name} unpacks to more than the limit of {MAX_FONT_BYTES // 2**20} MB.")
    try:
        reader = SFNTReader(io.BytesIO(packed))
        writer, quick = SFNTWriter(plain, len(reader.tables), reader.sfntVersion), _quickly_unpacked(reader)
        for tag in reader.tables:
            writer[tag] = quick[tag] if tag in quick else reader[tag]
        writer.close()
    except Exception as error:  # fontTools raises whatever its parsers hit.
        raise GlyphmillError(f"{path.name} is not a readable font: {str(error) or 'it is damaged'}.") from None
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
            Path(scratch, "font").write_bytes(plain.getvalue())
            return Path(scratch, "font").replace(folder / path.name.lstrip("."))
    except OSError as error:
        raise OSError(f"web fonts are unpacked to {folder.parent} ({error.strerror}); set GLYPHMILL_HOME") from None


def _quickly_unpacked(reader: Any) -> dict[str, bytes]:
    from glyphmill.font_library.woff2_outlines import unpack_outlines

    if {tag for tag, entry in reader.tables.items() if getattr(entry, "transformed", False)} != {"glyf", "loca"}:
        return {}
    glyf, loca = unpack_outlines(reader.tables["glyf"].loadData(reader.transformBuffer))
    head_with_long_offsets = reader["head"][:50] + b"\0\1" + reader["head"][52:]
    return {"glyf": glyf, "loca": loca, "head": head_with_long_offsets}


def font_at(file: Asset, face: int | None, weight: float, axes: str | None) -> FontAt:
    """From the cells in which a row or a span names it."""
    return FontAt(open_face(file.path, file.sha256, face or 0), weight, axes or "")
