"""Finding the fonts, photos and transforms of a stored dataset again, by their content.

A dataset does not tell its maker's folders. The user's own cache knows where files with these hashes have been.
"""

import os
import shlex
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from glyphmill.errors import GlyphmillError, some
from glyphmill.recipes.kinds import KINDS
from glyphmill.recipes.transform_files import RESERVED, Pipeline
from glyphmill.system.assets import BUNDLED_PREFIX, PACKAGE, Asset, files_under, local
from glyphmill.system.file_cache import digests_of, places_of, sha256_of


def located(entries: Mapping[str, Any], hints: Mapping[str, str]) -> dict[str, Asset]:
    """A manifest's entries, by name. `hints` are places by hash. A file that is not found gets its likeliest place."""
    files = {name: Asset(name, local(entry["path"]), entry["sha256"]) for name, entry in entries.items()}
    sought = [file for name, file in files.items() if not _is_bundled(entries[name]["path"])]
    if not sought:
        return files
    from glyphmill.font_library.downloads.packs import PACK_NAMES, pack_folder

    known = places_of({file.sha256 for file in sought})
    usual = [*(pack_folder(name) / "fonts" for name in PACK_NAMES), PACKAGE / "fonts" / "fonts"]
    places = {}
    for file in sought:
        hinted = [local(hints[file.sha256])] if file.sha256 in hints else []
        # On Windows, to look at \\host\share is to connect to that host.
        hinted = [path for path in hinted if not path.as_posix().startswith(("//", "/??/"))]
        name = PureWindowsPath(file.path).name
        places[file] = [*known[file.sha256], *hinted, *(folder / name for folder in usual if _is_plain(folder / name))]
    there = list(filter(_is_plain, {path for paths in places.values() for path in paths}))
    digests = dict(zip(there, digests_of(there), strict=True))
    for file, paths in places.items():
        same = [path for path in paths if digests.get(path) == file.sha256]
        files[file.name] = file._replace(path=[*same, *paths, Path(file.path.name)][0].absolute())
    return files


def _is_bundled(spelling: str) -> bool:
    path = PureWindowsPath(spelling.removeprefix(BUNDLED_PREFIX))
    return spelling.startswith(BUNDLED_PREFIX) and not path.anchor and ".." not in path.parts


def _is_plain(path: Path) -> bool:
    """The kernel's files report no size, and some never end."""
    return os.path.isfile(path) and os.path.getsize(path) > 0 and os.access(path, os.R_OK)


def is_found(file: Asset) -> bool:
    return _is_plain(file.path) and sha256_of(file.path) == file.sha256


def found_and_lost(
    wanted: Iterable[Asset], folders: Sequence[str], suffixes: Collection[str]
) -> tuple[list[Asset], list[Asset]]:
    """Each file where it was located, or else anywhere in these folders."""
    found: list[Asset] = []
    lost: list[Asset] = []
    for file in wanted:
        (found if is_found(file) else lost).append(file)
    paths = [path for folder in folders for path in files_under(Path(folder).absolute(), suffixes)] if lost else []
    elsewhere = dict(zip(digests_of(paths), paths, strict=True))
    found += [file._replace(path=elsewhere[file.sha256]) for file in lost if file.sha256 in elsewhere]
    return sorted(found), [file for file in lost if file.sha256 not in elsewhere]


def find_again(wanted: Iterable[Asset], folders: Sequence[str], suffixes: Collection[str], flag: str) -> list[Asset]:
    """All that are lost are named at once."""
    found, lost = found_and_lost(wanted, folders, suffixes)
    if lost:
        named = [f"{f.name} has changed ({f.path})" if _is_plain(f.path) else f"{f.name} is missing" for f in lost]
        raise GlyphmillError(f"{some(named, 20)}. Name a folder that holds the originals with {flag}.")
    return found


def check_transforms(stored: Mapping[str, Any], pipeline: Pipeline, hints: Mapping[str, str]) -> None:
    """A dataset may come from anyone, so the code that it names runs only when the user has named or installed it."""
    given = {transform.path.name: transform for transform in pipeline if not transform.is_shipped}
    if unnamed := {name: entry for name, entry in stored.items() if name not in given}:
        files = located(unnamed, hints).values()
        paths = shlex.join(str(file.path) if is_found(file) else file.path.name for file in files)
        what, them = ("plug-in", "it") if len(unnamed) == 1 else ("plug-ins", "them")
        raise GlyphmillError(
            f"This dataset was made with the {what} {', '.join(unnamed)}. If you trust {them}, add: --plugin {paths}"
        )
    for name, entry in stored.items():
        if sha256_of(given[name].path) != entry["sha256"]:
            raise GlyphmillError(f"The transform {name} has changed since this dataset was made. Put the old one back.")


def renamed_columns(stored: Mapping[str, Any], pipeline: Pipeline) -> dict[str, str]:
    """By their stored names, today's names of the plug-ins' columns whose own glyphmill has taken since."""
    renamed: dict[str, str] = {}
    for transform in (own for own in pipeline if own.path.name in stored and not own.is_shipped):
        was, now = stored[transform.path.name].get("columns"), [option.column for option in transform.columns]
        if isinstance(was, list):
            renamed |= {old: new for old, new in zip(map(str, was), now, strict=False) if old in RESERVED}
        if not isinstance(was, list) or [renamed.get(str(old), old) for old in was] != now:
            raise GlyphmillError(f"Another transform now has a column of {transform.path.name}, one of {was}.")
    return renamed


def renamed_in(recipe: Mapping[str, Any], renamed: Mapping[str, str]) -> dict[str, Any]:
    """A stored recipe with the flags of those columns renamed, in its chances and its kinds too."""
    values = {renamed.get(name, name): value for name, value in recipe.items()}
    if renamed and isinstance(chance := values.get("chance"), Mapping):
        values["chance"] = renamed_in(chance, renamed)
    if renamed and isinstance(tables := values.get(KINDS.name), Mapping):
        values[KINDS.name] = {kind: renamed_in(own, renamed) for kind, own in tables.items()}
    return values


def recipe_today(manifest: Mapping[str, Any]) -> dict[str, Any]:
    """With the names that its plug-ins' flags now have, for a reader that does not run those plug-ins."""
    listed = {Path(file).stem: own.get("columns") for file, own in manifest["plugins"].items()}
    taken = ((stem, old) for stem, own in listed.items() if isinstance(own, list) for old in map(str, own))
    return renamed_in(manifest["recipe"], {old: f"{stem}_{old}" for stem, old in taken if old in RESERVED})
