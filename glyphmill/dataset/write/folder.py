"""A dataset's folder: claimed by one run at a time, never overwritten, and taken up where a run stopped."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from glyphmill.dataset.links import check_writable
from glyphmill.dataset.manifest import (
    DRAFT,
    MANIFEST,
    Manifest,
    differences,
    hashes,
    other_makers,
    read_manifest,
    write_manifest,
)
from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.system.user_folders import expanded
from glyphmill.system.workers import WorkerLost

_LOCK = ".lock"
_AS_BEGUN = ("format_version", "column_types", "glyphmill_version", "libraries")


class Busy(GlyphmillError):
    """Another process holds the folder."""


def choose_folder(output_dir: str, name: str | None, resume: bool, recipe: dict[str, Any]) -> Path:
    """Without a name: a new one from the time or, to resume, the latest that such a run left."""
    parent = expanded(output_dir)
    if name is not None:
        if resume and "://" not in output_dir and not (parent / name).exists():
            warn(f"There is no {parent / name} to resume, so it is begun.")
        return parent / name
    if resume:
        timed = (path.parent for path in parent.glob(f"*/{MANIFEST}"))
        runs = {folder: read_manifest(folder) for folder in timed if re.fullmatch(r"\d{8}_\d{6}_\d{6}", folder.name)}
        ranked = [(run["recipe"] == recipe, not run["complete"], folder) for folder, run in runs.items()]
        if ranked and any(max(ranked)[:2]):
            return max(ranked)[2]
    return parent / datetime.now(UTC).strftime("%Y%m%d_%H%M%S_%f")


def check_free(folder: Path, resume: bool) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise GlyphmillError(f"{folder} exists and is not a folder. Choose another --output_subdir.")
    if (folder / MANIFEST).exists():
        if not resume:
            advice = "" if read_manifest(folder)["complete"] else "Add --resume to finish it, or choose another name."
            raise GlyphmillError(f"{folder} already holds a dataset. {advice or 'Choose another --output_subdir.'}")
    elif any(path.name not in (_LOCK, DRAFT) for path in folder.iterdir()):
        raise GlyphmillError(f"{folder} already holds other files. Choose another --output_subdir.")


@contextmanager
def claimed(folder: Path, manifest: Manifest, resume: bool) -> Iterator[Callable[[], None]]:
    """Hold the folder for this run, and mark the dataset complete if the run ends well.

    It gives a function that marks it unfinished, to call before anything of an earlier run is changed.
    """
    import filelock

    check_free(folder, resume)
    folder.mkdir(parents=True, exist_ok=True)
    check_writable(folder)
    if (folder / MANIFEST).exists():
        _check_same(folder, manifest)
    # The system frees this lock however the process dies.
    lock = filelock.FileLock(folder / _LOCK)
    try:
        # Workers of a run that was just killed take a moment to notice.
        lock.acquire(timeout=1)
    except filelock.Timeout:
        raise Busy(f"Another run is writing {folder}.") from None
    try:
        check_free(folder, resume)
        begun = _check_same(folder, manifest) if (folder / MANIFEST).exists() else manifest
        if begun is manifest:
            write_manifest(folder, manifest)
        elif other := other_makers(begun):
            warn(f"{folder} holds images made with {other}, which may have drawn other pixels than this one does.")
        # A run goes on in the format that it began in, and names the versions that drew its first images.
        manifest = {
            key: begun[key] if key in _AS_BEGUN else value
            for key, value in manifest.items()
            if key in begun or key not in _AS_BEGUN
        }
        yield lambda: write_manifest(folder, manifest)
        write_manifest(folder, manifest | {"complete": True} | hashes(folder))
    except (KeyboardInterrupt, OSError) as error:
        error.add_note(f"The same command with --resume finishes {folder}.")
        raise
    except WorkerLost as error:
        raise WorkerLost(f"{error} The same command with --resume finishes {folder}.") from None
    finally:
        lock.release()
    with suppress(OSError):
        (folder / _LOCK).unlink()


def _check_same(folder: Path, manifest: Manifest) -> Manifest:
    check_same(folder, old := read_manifest(folder), manifest)
    if old["complete"] and hashes(folder).get("labels_sha256") not in (None, old.get("labels_sha256")):
        raise GlyphmillError(f"{folder} is finished, and its labels were edited since, so it is left as it is.")
    return old


def check_same(place: Path | str, old: Manifest, new: Manifest) -> None:
    if changed := differences(old, new):
        maker = old["glyphmill_version"]
        advice = "" if maker == new["glyphmill_version"] else f" with glyphmill {maker}, or choose another name"
        raise GlyphmillError(
            f"Cannot resume {place} with other settings: {some(changed)}. Repeat the first command{advice}."
        )
