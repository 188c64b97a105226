"""Where each font of a library came from, its licence and its category."""

from collections import defaultdict
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import uharfbuzz as hb

from glyphmill.file_cache import sha256_of
from glyphmill.files import files_under
from glyphmill.font_downloads.descriptions import Descriptions, describes_fonts, license_named_in
from glyphmill.font_downloads.file_names import clean_stem
from glyphmill.font_downloads.limits import TEXT_BYTES
from glyphmill.font_downloads.sources import read_sources
from glyphmill.font_library.font import Font
from glyphmill.font_library.opening import plain_font

_LICENSE_ENTRY = 13


class Provenance(NamedTuple):
    category: str
    license: str
    license_file: str
    sources: str


class Provenances:
    """From the table of a download, else from the texts beside the original, else from the font itself."""

    def __init__(self, folder: Path) -> None:
        self.license_copies: dict[str, Path] = {}
        self._downloads = defaultdict(list)
        for rows in read_sources(folder).values():
            for row in rows:
                self._downloads[row.font_file].append(row)
        texts = {
            PurePosixPath(path.relative_to(folder).as_posix()): path
            for path in files_under(folder, ("", ".txt", ".md", ".pb"))
            if path.parent != folder / "licenses"  # Each of those belongs to one font, not to all.
        }
        self._beside = Descriptions(
            {name: path for name, path in texts.items() if describes_fonts(name) and path.stat().st_size <= TEXT_BYTES}
        )

    def of(self, font: Font, original: str) -> Provenance:
        if rows := self._downloads.get(font.file.name):
            told = max(rows, key=lambda row: (bool(row.license_file), bool(row.category)))
            license_name = told.license or _license_inside(font)
            return Provenance(told.category, license_name, told.license_file, " ".join(row.source for row in rows))
        beside, license_file = self._beside.of(PurePosixPath(original)), ""
        if text := beside.license_text:
            license_file = f"{clean_stem(text.stem)}-{sha256_of(text)[:8]}.txt"
            self.license_copies[f"licenses/{license_file}"] = text
        return Provenance(beside.category, beside.license or _license_inside(font), license_file, original)


def _license_inside(font: Font) -> str:
    face = hb.Face(hb.Blob.from_file_path(plain_font(font.file.path, font.file.sha256)), font.face)
    return license_named_in((face.get_name(_LICENSE_ENTRY) or "").encode())
