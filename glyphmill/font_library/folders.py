"""Fonts from files, from folders and from the bundled collection, audited."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.files import PACKAGE, Asset, files_under, named_assets
from glyphmill.font_library.font import Font
from glyphmill.font_library.opening import FONT_SUFFIXES
from glyphmill.font_library.overruling import overruled, rulings_for
from glyphmill.font_library.verdict_files import HOW_TO_OVERRULE

BUNDLED = PACKAGE / "fonts"
BUNDLED_FACTS = BUNDLED / "metadata" / "facts.json"
# Names the audit in the cache: change it when a check or the letter reader changes.
INSPECTION = "font-draft2"
_NAMED_ONE_BY_ONE = 3


class FontFile(NamedTuple):
    file: Asset
    faces: list[Font]
    problem: str = ""  # why it cannot be read, to follow its name
    duplicate_of: Asset | None = None


def font_files(folder: Path) -> list[Path]:
    if not (paths := files_under(folder, FONT_SUFFIXES)):
        raise GlyphmillError(f"{folder} holds no font file ({', '.join(sorted(FONT_SUFFIXES))}).")
    return paths


def load_fonts(paths: Sequence[Path], verdicts: Path | None = None) -> list[Font]:
    """Every face of these files that draws something, in order, without duplicates. Warns of the others.

    `verdicts` is a verdict file, besides any that lie beside the fonts.
    """
    examined = examine_fonts(paths, verdicts)
    faces = [font for file in examined if not file.duplicate_of for font in file.faces]
    unreadable = {file.file.sha256: f"{file.file.path} {file.problem}" for file in examined if file.problem}
    liars = [font for font in faces if font.is_left_out]
    notes = [*unreadable.values(), *(f"{font.name} fails the audit: {font.main_reason}." for font in liars)]
    advice = f" {HOW_TO_OVERRULE}." if liars else ""
    if len(liars) == len(faces):
        more = f" {len(notes) - _NAMED_ONE_BY_ONE:,} more are of no use either." * (len(notes) > _NAMED_ONE_BY_ONE)
        raise GlyphmillError(" ".join(notes[:_NAMED_ONE_BY_ONE]) + more + advice)
    if len(notes) <= _NAMED_ONE_BY_ONE:
        for note in notes:
            warn(f"{note} It is left out.")
    else:
        names = [*{f.file.sha256: f.file.name for f in examined if f.problem}.values(), *(f.name for f in liars)]
        counts = Counter({"damaged or unreadable": len(unreadable), "failing the audit": len(liars)})
        kinds = " and ".join(f"{count:,} {kind}" for kind, count in (+counts).items())
        warn(f"Left out {len(names):,} fonts, {kinds}: {some(names)}. `glyphmill fonts audit` gives the reasons.")
    return [font for font in faces if not font.is_left_out]


def examine_fonts(paths: Sequence[Path], verdicts: Path | None = None) -> list[FontFile]:
    """What the audit and the user say of each file."""
    from glyphmill.file_cache import examine_once

    readable = [path for path in paths if os.access(path, os.R_OK)]
    known = dict(zip(readable, examine_once(readable, INSPECTION, _inspect), strict=True))
    examined = [known.get(path) or (str(path), {"problem": "cannot be opened."}) for path in paths]
    files = named_assets(paths, [digest for digest, _ in examined])
    return _judged(files, [facts for _, facts in examined], verdicts)


@cache
def bundled_fonts(verdicts: Path | None = None) -> list[Font]:
    """Inspected when they were bundled, so that start-up is quick and writes no cache."""
    bundled = _bundled_facts()
    files = [Asset(name, BUNDLED / "fonts" / name, facts["sha256"]) for name, facts in bundled.items()]
    judged = _judged(files, list(bundled.values()), verdicts)
    return [font for file in judged for font in file.faces if not font.is_left_out]


def _bundled_facts() -> dict[str, Any]:
    return dict(json.loads(BUNDLED_FACTS.read_bytes()))


def _inspect(paths: list[Path]) -> Iterator[dict[str, Any]]:
    from glyphmill.font_library.inspection_pool import inspect_files

    return inspect_files(paths)


def _judged(files: Sequence[Asset], facts: Sequence[dict[str, Any]], verdicts: Path | None) -> list[FontFile]:
    rulings = rulings_for(files, verdicts)
    first: dict[tuple[Any, ...], Asset] = {}
    judged = []
    for file, known in zip(files, facts, strict=True):
        if "problem" in known:
            judged.append(FontFile(file, [], known["problem"]))
            continue
        faces = [overruled(Font.from_facts(file, face), rulings.get(file.sha256, ())) for face in known["faces"]]
        # A copy that draws less, being damaged or rejected, must not stand in for a whole one.
        original = first.setdefault(tuple((font.design, hash(tuple(font.characters))) for font in faces), file)
        is_copy = original is not file and (original.sha256 == file.sha256 or not faces[0].is_left_out)
        judged.append(FontFile(file, faces, duplicate_of=original if is_copy else None))
    return judged
