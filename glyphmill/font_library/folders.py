"""Fonts from files, from folders and from the bundled collection."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from glyphmill.errors import GlyphmillError, warn
from glyphmill.files import PACKAGE, Asset, files_under, named_assets
from glyphmill.font_library.font import Font
from glyphmill.font_library.opening import FONT_SUFFIXES

BUNDLED = PACKAGE / "fonts"
BUNDLED_FACTS = BUNDLED / "metadata" / "facts.json"


def font_files(folder: Path) -> list[Path]:
    if not (paths := files_under(folder, FONT_SUFFIXES)):
        raise GlyphmillError(f"{folder} holds no font file ({', '.join(sorted(FONT_SUFFIXES))}).")
    return paths


def load_fonts(paths: Sequence[Path]) -> list[Font]:
    """Every face of these files, in order. A file that cannot be read is named once and left out."""
    from glyphmill.file_cache import examine_once
    from glyphmill.font_library.inspection import INSPECTION, inspect_file

    examined = examine_once(paths, INSPECTION, lambda unseen: map(inspect_file, unseen))
    files = named_assets(paths, [digest for digest, _ in examined])
    fonts: dict[str, list[Font]] = {}
    problems = []
    for file, (digest, facts) in zip(files, examined, strict=True):
        if "problem" in facts:
            problems.append(f"{file.path} {facts['problem']}")
        else:
            fonts.setdefault(digest, [Font.from_facts(file, face) for face in facts["faces"]])
    if not fonts:
        raise GlyphmillError(" ".join(problems[:3]))
    for problem in problems:
        warn(f"{problem} It is left out.")
    return [font for faces in fonts.values() for font in faces]


@cache
def bundled_fonts() -> list[Font]:
    """Inspected when they were bundled, so that start-up is quick and writes no cache."""
    return [
        Font.from_facts(Asset(name, BUNDLED / "fonts" / name, facts["sha256"]), face)
        for name, facts in json.loads(BUNDLED_FACTS.read_bytes()).items()
        for face in facts["faces"]
    ]
