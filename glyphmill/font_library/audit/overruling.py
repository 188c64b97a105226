"""Applying verdicts to the fonts that they name."""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from glyphmill.errors import some, warn
from glyphmill.font_library.audit.verdict_files import VERDICT_FILE, Ruling, folded, read_rulings
from glyphmill.font_library.findings import BEYOND_APPEAL, WITHHOLDING, Finding
from glyphmill.font_library.font import Font
from glyphmill.font_library.ranges import among, toggled
from glyphmill.system.assets import Asset


def verdict_files_over(folder: Path) -> list[Path]:
    """Those in the folder and above it, the nearest last."""
    folder = Path(os.path.abspath(folder))
    places = (place / part for place in [*reversed(folder.parents), folder] for part in ("metadata", ""))
    return [place / VERDICT_FILE for place in places if os.path.isfile(place / VERDICT_FILE)]


def rulings_for(files: Sequence[Asset], named: Path | None) -> dict[str, list[Ruling]]:
    """By the hash of the font, so that a verdict holds for its copies too. The `named` file has the last word."""
    by_folder = defaultdict(list)
    for file in files:
        by_folder[os.path.dirname(file.path)].append(file)
    governed: dict[Path, list[Asset]] = defaultdict(list)
    for folder, inside in by_folder.items():
        for path in verdict_files_over(Path(folder)):
            governed[path] += inside
    order = [(path, governed[path]) for path in sorted(governed, key=lambda path: len(path.parts))]
    rulings = defaultdict(list)
    for path, inside in order + ([(named, list(files))] if named else []):
        hashes = defaultdict(set)
        for file in inside:
            for name in (file.name, file.path.name):
                hashes[folded(name)].add(file.sha256)
        read = read_rulings(path)
        _warn_of_typos(path, {ruling.file_name for ruling in read} - hashes.keys(), inside)
        for ruling in read:
            for sha256 in hashes[ruling.file_name]:
                rulings[sha256].append(ruling)
    return rulings


def _warn_of_typos(path: Path, unused: Collection[str], files: Sequence[Asset]) -> None:
    """A run may use only a few of a folder's fonts, so the others are looked for as well."""
    if unused:
        folders = {path.parent, *(file.path.parent for file in files)}
        nearby = (name for folder in folders for _, _, names in os.walk(folder) for name in names)
        missing = set(unused)
        for _, name in zip(range(100_000), nearby, strict=False):
            missing.discard(folded(name))
            if not missing:
                return
        warn(f"{path} names fonts that are not there: {some(sorted(missing))}.")


def overruled(font: Font, rulings: Sequence[Ruling]) -> Font:
    if not (rulings := [ruling for ruling in rulings if ruling.face in (None, font.face)]):
        return font
    drawn, findings = font.characters, {(finding.kind, finding.note): finding.characters for finding in font.findings}
    for ruling in rulings:
        if not ruling.keep:
            key = "seen" if ruling.seen else "user", ruling.seen
            rejected = among(drawn, ruling.characters)
            drawn, findings[key] = toggled(drawn, rejected), toggled(findings.get(key, []), rejected)
            continue
        # Nobody means a box unless they name it.
        standing = BEYOND_APPEAL | ({"box"} if ruling.characters is None else set())
        for (kind, note), found in findings.items():
            if kind not in standing:
                kept = among(found, ruling.characters)
                findings[kind, note] = toggled(found, kept)
                if kind not in WITHHOLDING:
                    drawn = toggled(drawn, kept - among(drawn, kept))
    left = tuple(Finding(kind, found, note) for (kind, note), found in findings.items() if found)
    return replace(font, characters=drawn, findings=left, overruled=not all(ruling.seen for ruling in rulings))
