"""Loading fonts from files, folders and the bundled collection, with the audit's findings and verdicts applied."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.font_library.audit.overruling import overruled, rulings_for
from glyphmill.font_library.audit.verdict_files import HOW_TO_OVERRULE, Ruling, shipped_rulings
from glyphmill.font_library.findings import INSPECTION
from glyphmill.font_library.font import Font
from glyphmill.font_library.opening import FONT_SUFFIXES
from glyphmill.system.assets import PACKAGE, Asset, files_under, named_assets
from glyphmill.system.file_cache import examine_once, sha256_of

BUNDLED = PACKAGE / "fonts"
BUNDLED_FACTS = BUNDLED / "metadata" / "facts.json"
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
        warn(
            f"Left out {len(names):,} fonts that cannot be read or that fail the audit: {some(names)}. "
            "`glyphmill fonts audit` gives the reasons."
        )
    return [font for font in faces if not font.is_left_out]


def examine_fonts(paths: Sequence[Path], verdicts: Path | None = None) -> list[FontFile]:
    """What the audit and the verdicts say of each file."""
    readable = [path for path in paths if os.access(path, os.R_OK)]
    known = {path: (facts["sha256"], facts) for path in readable if (facts := _as_bundled(path))}
    if others := [path for path in readable if path not in known]:
        known.update(zip(others, examine_once(others, INSPECTION, _inspect), strict=True))
    examined = [known.get(path) or (str(path), {"problem": "cannot be opened."}) for path in paths]
    files = named_assets(paths, [digest for digest, _ in examined])
    return _judged(files, [facts for _, facts in examined], verdicts)


@cache
def bundled_fonts(verdicts: Path | None = None) -> list[Font]:
    bundled = _bundled_facts()
    files = [Asset(name, BUNDLED / "fonts" / name, facts["sha256"]) for name, facts in bundled.items()]
    judged = _judged(files, list(bundled.values()), verdicts)
    return [font for file in judged for font in file.faces if not font.is_left_out]


@cache
def _bundled_facts() -> dict[str, dict[str, Any]]:
    """Found when the fonts were bundled, so that start-up is quick and writes no cache."""
    return dict(json.loads(BUNDLED_FACTS.read_bytes()))


def _as_bundled(path: Path) -> dict[str, Any] | None:
    """The facts of a bundled font that lies unchanged in its place."""
    facts = _bundled_facts().get(path.name) if path.parent == BUNDLED / "fonts" else None
    return facts if facts and facts["sha256"] == sha256_of(path) else None


def _inspect(paths: list[Path]) -> Iterator[dict[str, Any]]:
    from glyphmill.font_library.audit.inspection_pool import inspect_files

    return inspect_files(paths)


def _judged(files: Sequence[Asset], facts: Sequence[dict[str, Any]], verdicts: Path | None) -> list[FontFile]:
    by_hash = rulings_for(files, verdicts)
    first: dict[object, Asset] = {}
    originals = [first.setdefault(_look(file, known), file) for file, known in zip(files, facts, strict=True)]
    rulings: dict[str, list[Ruling]] = defaultdict(list)  # A verdict on a font holds for its duplicates too.
    for own, original in {file.sha256: original for file, original in zip(files, originals, strict=True)}.items():
        # The user's come last, and so win.
        rulings[original.sha256] = [*shipped_rulings(own), *rulings[original.sha256], *by_hash.get(own, ())]
    judged = []
    for file, original, known in zip(files, originals, facts, strict=True):
        if "problem" in known:
            judged.append(FontFile(file, [], known["problem"]))
        else:
            faces = [overruled(Font.from_facts(file, face), rulings[original.sha256]) for face in known["faces"]]
            judged.append(FontFile(file, faces, duplicate_of=None if original is file else original))
    return judged


def _look(file: Asset, facts: dict[str, Any]) -> object:
    """A copy that is damaged, or has lost its shaping rules, never stands in for a whole one."""
    faces = facts.get("faces", ())
    looks = ((f["design"], hash(tuple(f["characters"])), *f["findings"], *f["layout_scripts"]) for f in faces)
    return tuple(looks) or file.sha256
