"""The font packs: what each holds, and where it lies once downloaded."""

import csv
from pathlib import Path
from typing import Any, NamedTuple

from glyphmill.errors import GlyphmillError, suggestion, warn
from glyphmill.font_library.downloads.sources import SourceRow, read_sources
from glyphmill.font_library.options import PACK_NAMES
from glyphmill.system.user_folders import data_folder

MANIFEST_FOLDER = Path(__file__).parent / "data"


class PackFont(NamedTuple):
    """A row of a manifest. The paths are inside the package."""

    registry: str  # npm or debian
    package: str  # with its version, as that registry's module describes
    path: str
    category: str
    since: str  # the release that added it
    size: int
    sha256: str
    license: str
    license_path: str
    license_sha256: str

    @property
    def source(self) -> str:
        return f"{self.registry}:{self.package}"

    def rows_in(self, sources: dict[str, list[SourceRow]]) -> list[SourceRow]:
        return [row for row in sources.get(self.source, []) if row.original_name == self.path]


def pack_folder(name: str) -> Path:
    return data_folder() / "packs" / name


def read_manifest(name: str) -> list[PackFont]:
    if name not in PACK_NAMES:
        raise GlyphmillError(
            f"There is no font pack called {name!r}.{suggestion(name, PACK_NAMES)} "
            f"The packs are {', '.join(PACK_NAMES)}."
        )
    with (MANIFEST_FOLDER / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        return [pinned(row) for row in csv.DictReader(file, dialect=csv.excel_tab)]


def pinned(row: dict[str, Any]) -> PackFont:
    return PackFont(**row)._replace(size=int(row["size"]))


def installed_pack(name: str) -> Path:
    """The folder of a pack that some release downloaded whole. Checks sizes, not checksums, since every run asks."""
    manifest, folder = read_manifest(name), pack_folder(name)
    sources = read_sources(folder)

    def is_there(font: PackFont) -> bool:
        files = (folder / "fonts" / row.font_file for row in font.rows_in(sources))
        return any(file.is_file() and file.stat().st_size == font.size for file in files)

    missing, advice = [font for font in manifest if not is_there(font)], f"Run: glyphmill fonts download {name}"
    lack = f"lacks {len(missing)} of {len(manifest)} fonts"
    first_release = min({font.since for font in manifest}, key=lambda since: list(map(int, since.split("."))))
    if any(font.since == first_release or font.rows_in(sources) for font in missing):
        raise GlyphmillError(f"The font pack {name} {lack if missing != manifest else 'is not downloaded'}. {advice}")
    if missing:
        warn(f"The font pack {name} {lack}, which a later release added. It is used without them. {advice}")
    return folder
