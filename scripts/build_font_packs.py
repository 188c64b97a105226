"""Rebuilds the pack manifests from their first four columns: package, path, category and since.

To add a font, write those cells and run this. It needs npm. A released row stays, since datasets name its file.
"""

import argparse
import csv
import hashlib
import shutil
import sys
import tempfile
from pathlib import Path

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.descriptions import CATEGORIES
from glyphmill.font_library.downloads.archives import suffix_by_first_bytes
from glyphmill.font_library.downloads.fetching import Fetcher
from glyphmill.font_library.downloads.npm import PACKAGES_A_CALL, fetch_tarballs, read_files, tarball_name
from glyphmill.font_library.downloads.packs import MANIFEST_FOLDER, PACK_NAMES, PackFont
from glyphmill.font_library.licences import license_named_in

Entry = tuple[str, str]  # category, since


def rebuild(manifest: Path, tarballs: Path) -> list[PackFont]:
    by_package: dict[str, dict[str, Entry]] = {}
    with manifest.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, dialect=csv.excel_tab):
            by_package.setdefault(row["package"], {})[row["path"]] = row["category"], row["since"]
    fetch_missing(list(by_package), tarballs)
    fonts = sorted(font for package, paths in by_package.items() for font in pin(package, paths, tarballs))
    with manifest.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, csv.excel_tab, lineterminator="\n").writerows([PackFont._fields, *fonts])
    return fonts


def fetch_missing(packages: list[str], tarballs: Path) -> None:
    missing = [package for package in packages if not (tarballs / tarball_name(package)).exists()]
    for at in range(0, len(missing), PACKAGES_A_CALL):
        batch = missing[at : at + PACKAGES_A_CALL]
        if failures := fetch_tarballs(shutil.which("npm") or "npm", batch, tarballs, Fetcher()):
            raise GlyphmillError("\n".join(f"{package}: {reason}" for package, reason in failures.items()))


def pin(package: str, entries: dict[str, Entry], tarballs: Path) -> list[PackFont]:
    # Expo's LICENSE is that of its own code, not of the font.
    license_path = "LICENSE_FONT" if package.startswith("@expo-google-fonts/") else "LICENSE"
    paths = {*entries, license_path}
    files = read_files(tarballs / tarball_name(package), paths)
    if absent := paths - files.keys():
        raise GlyphmillError(f"{package} lacks {', '.join(sorted(absent))}.")
    for path in entries:
        if not suffix_by_first_bytes(files[path]):
            raise GlyphmillError(f"{package}: {path} is not an OpenType font.")
    if not {category for category, _ in entries.values()} <= set(CATEGORIES):
        raise GlyphmillError(f"{package}: the category must be one of {', '.join(CATEGORIES)}.")
    license_name = license_named_in(files[license_path])
    if not license_name:
        raise GlyphmillError(f"{package}: {license_path} is not a known open licence.")
    sha256 = {path: hashlib.sha256(content).hexdigest() for path, content in files.items()}
    licensing = (license_name, license_path, sha256[license_path])
    return [
        PackFont(package, path, *entry, len(files[path]), sha256[path], *licensing) for path, entry in entries.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pack", nargs="+", choices=PACK_NAMES, default=PACK_NAMES)
    parser.add_argument("--tarballs", type=Path, help="keep the packages here, to fetch each only once")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tarballs = arguments.tarballs or Path(scratch)
        tarballs.mkdir(parents=True, exist_ok=True)
        for name in arguments.pack:
            fonts = rebuild(MANIFEST_FOLDER / f"{name}.tsv", tarballs)
            packages = {font.package for font in fonts}
            through_npm = sum((tarballs / tarball_name(package)).stat().st_size for package in packages)
            print(
                f"{name}: {len(fonts)} faces, {sum(font.size for font in fonts) / 1e6:.0f} MB, "
                f"from {len(packages)} packages of {through_npm / 1e6:.0f} MB"
            )


if __name__ == "__main__":
    try:
        main()
    except GlyphmillError as error:
        sys.exit(str(error))
