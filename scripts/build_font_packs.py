"""Rebuilds the pack manifests from their first five columns: registry, package, path, category and since.

To add a font, write those cells and run this. It needs npm. A released row stays, since datasets name its file.
A Debian package's copyright file often names several licences, so write the font's own under `license` too.
"""

import argparse
import csv
import re
import shutil
import sys
import tempfile
from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.descriptions import CATEGORIES
from glyphmill.font_library.downloads.archives import suffix_by_content
from glyphmill.font_library.downloads.debian import Debian
from glyphmill.font_library.downloads.fetching import Fetcher
from glyphmill.font_library.downloads.npm import Npm
from glyphmill.font_library.downloads.packs import MANIFEST_FOLDER, PACK_NAMES, PackFont, pinned
from glyphmill.font_library.downloads.registry import Registry
from glyphmill.font_library.licences import license_named_in
from glyphmill.system.file_cache import sha256_of

Row = dict[str, str]
# The licences that let anyone draw with a font for any purpose, by their SPDX names' starts, as Debian spells them.
OPEN_LICENCES = {
    "OFL": r"\bOFL|\bSIL\b",
    "GPL": r"\bGPL|(?<!Lesser )General\s+Public",
    "LGPL": r"\bLGPL|Lesser\s+General\s+Public",
    "Apache": r"\bApache",
    "BSD": r"\bBSD",
    "MIT": r"\bMIT\b|\bExpat",
    "Bitstream-Vera": r"Bitstream.?Vera",
    "CC-BY-SA": r"CC-BY-SA",
    "Unlicense": r"\bUnlicense\b",
    "LicenseRef-public-domain": r"public.domain",
}


def rebuild(manifest: Path, archives: Path, *, only_new: bool = False) -> list[PackFont]:
    fetcher = Fetcher()
    registries = {"npm": Npm(fetcher, shutil.which("npm") or "npm"), "debian": Debian(fetcher)}
    with manifest.open(encoding="utf-8", newline="") as file:
        rows = sorted(csv.DictReader(file, dialect=csv.excel_tab), key=itemgetter("registry", "package"))
    fonts = [pinned(row) for row in rows if only_new and row.get("sha256")]
    for kind, own in groupby((row for row in rows if not (only_new and row.get("sha256"))), itemgetter("registry")):
        by_package = {package: list(faces) for package, faces in groupby(own, itemgetter("package"))}
        fonts += pin_all(registries[kind], by_package, archives)
    with manifest.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, csv.excel_tab, lineterminator="\n").writerows([PackFont._fields, *sorted(fonts)])
    return fonts


def pin_all(registry: Registry, by_package: Mapping[str, list[Row]], archives: Path) -> list[PackFont]:
    missing = [package for package in by_package if not (archives / registry.archive_name(package)).exists()]
    for batch in registry.batches(missing):
        if failures := registry.fetch(batch, archives):
            raise GlyphmillError("\n".join(f"{package}: {reason}" for package, reason in failures.items()))
    fonts, size = [], 0
    for package, rows in by_package.items():
        try:
            license_path = registry.license_path(package)
            files = registry.files(package, {license_path, *(row["path"] for row in rows)}, archives)
            fonts += [pin(row, files[row["path"]], license_path, files[license_path]) for row in rows]
        except GlyphmillError as error:
            raise GlyphmillError(f"{package}: {error}.") from None
        shutil.rmtree(files[license_path].parent)
        size += (archives / registry.archive_name(package)).stat().st_size
    print(f"{type(registry).__name__}: {len(fonts)} faces from {len(by_package)} packages of {size / 1e6:.0f} MB")
    return fonts


def pin(row: Row, font: Path, license_path: str, license_file: Path) -> PackFont:
    if not suffix_by_content(font):
        raise GlyphmillError(f"{row['path']} is not an OpenType font")
    if row["category"] not in CATEGORIES:
        raise GlyphmillError(f"the category must be one of {', '.join(CATEGORIES)}")
    terms = license_file.read_bytes()
    name = confirmed(row.get("license") or "", terms) if row["registry"] == "debian" else license_named_in(terms)
    if not name:
        raise GlyphmillError(f"{license_path} is not a known open licence, or not the one that the row names")
    licensing = {"license": name, "license_path": license_path, "license_sha256": sha256_of(license_file)}
    return pinned(row | licensing | {"size": font.stat().st_size, "sha256": sha256_of(font)})


def confirmed(name: str, copyright_file: bytes) -> str:
    """The name if it is an open licence that the file mentions, or else ''."""
    spellings = (spelled for start, spelled in OPEN_LICENCES.items() if name.startswith(start))
    return name if any(re.search(own.encode(), copyright_file, re.IGNORECASE) for own in spellings) else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pack", nargs="+", choices=PACK_NAMES, default=PACK_NAMES)
    parser.add_argument("--archives", type=Path, help="keep the packages here, to fetch each only once")
    parser.add_argument("--only_new", action="store_true", help="leave the rows that have a checksum as they are")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        archives = arguments.archives or Path(scratch)
        archives.mkdir(parents=True, exist_ok=True)
        for name in arguments.pack:
            fonts = rebuild(MANIFEST_FOLDER / f"{name}.tsv", archives, only_new=arguments.only_new)
            print(f"{name}: {len(fonts)} faces, {sum(font.size for font in fonts) / 1e6:.0f} MB")


if __name__ == "__main__":
    try:
        main()
    except GlyphmillError as error:
        sys.exit(str(error))
