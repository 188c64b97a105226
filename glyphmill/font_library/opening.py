"""Opening a font file of any supported kind."""

import os
import tempfile
from functools import lru_cache
from pathlib import Path

from glyphmill.errors import GlyphmillError
from glyphmill.freetype_text_generator import Face

FONT_SUFFIXES = frozenset({".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"})


@lru_cache(maxsize=2048)
def open_face(path: Path, sha256: str, index: int = 0) -> Face:
    return Face(plain_font(path, sha256), index)


def plain_font(path: Path, sha256: str) -> Path:
    """The file itself or, since FreeType and HarfBuzz cannot open web fonts, an unpacked copy in the cache."""
    with path.open("rb") as file:
        if file.read(4) not in (b"wOFF", b"wOF2"):
            return path
    from fontTools.ttLib import TTFont

    from glyphmill.file_cache import cache_folder

    unpacked = cache_folder() / "web-fonts" / sha256 / path.name
    if not unpacked.exists():
        unpacked.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=unpacked.parent) as scratch:
            try:
                font = TTFont(path, recalcBBoxes=False, recalcTimestamp=False)
                font.flavor = None
                font.save(Path(scratch, "font"), reorderTables=None)
            except OSError:
                raise
            except Exception as error:  # fontTools raises whatever its parsers hit.
                raise GlyphmillError(f"{path.name} is not a readable font: {error}.") from None
            os.replace(Path(scratch, "font"), unpacked)
    return unpacked
