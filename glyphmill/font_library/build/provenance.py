"""Where each font of a library came from, its licence and its category."""

from collections import defaultdict
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from glyphmill.font_library.descriptions import Descriptions
from glyphmill.font_library.downloads.file_names import clean_stem
from glyphmill.font_library.downloads.sources import read_sources
from glyphmill.font_library.font import Font
from glyphmill.font_library.licences import FROM_ITS_DOWNLOAD, Licence, licence_of
from glyphmill.system.assets import files_under
from glyphmill.system.file_cache import sha256_of


class Provenance(NamedTuple):
    category: str
    license: str
    license_file: str
    sources: str
    license_from: str


class Provenances:
    """From the table of a download, else from the texts beside the original. On the licence, the font comes first."""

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
        self._beside = Descriptions(texts)

    def of(self, font: Font, original: str) -> Provenance:
        if rows := self._downloads.get(font.file.name):
            row = max(rows, key=lambda row: (bool(row.license_file), bool(row.category)))
            guess = Licence(row.license, FROM_ITS_DOWNLOAD if row.license else "")
            licence = licence_of(font.file.path, guess, font.face)
            license_file = row.license_file if licence.admits(guess) else ""
            sources = " ".join(row.source for row in rows)
            return Provenance(row.category, licence.name, license_file, sources, licence.origin)
        licence, text, category = self._beside.of(PurePosixPath(original)).held_against(font.file.path, font.face)
        license_file = f"{clean_stem(text.stem)}-{sha256_of(text)[:8]}.txt" if text else ""
        if text:
            self.license_copies[f"licenses/{license_file}"] = text
        return Provenance(category, licence.name, license_file, original, licence.origin)
