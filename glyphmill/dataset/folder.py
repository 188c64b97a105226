"""A dataset's folder: claimed by one run at a time, never overwritten, and taken up where a run stopped."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import repeat
from pathlib import Path
from typing import Any

from glyphmill.dataset import labels
from glyphmill.dataset.manifest import DRAFT, MANIFEST, Manifest, differences, read_manifest, write_manifest
from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.file_cache import sha256_of
from glyphmill.values import Row

_LOCK = ".lock"


def choose_folder(output_dir: str, name: str | None, resume: bool, recipe: dict[str, Any]) -> Path:
    """Without a name: a new one from the time or, to resume, the latest that such a run left."""
    parent = Path(output_dir).expanduser()
    if name is not None:
        if resume and not (parent / name).exists():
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
def claimed(folder: Path, manifest: Manifest, resume: bool) -> Iterator[None]:
    """Hold the folder for this run, and mark the dataset complete if the run ends well."""
    import filelock

    check_free(folder, resume)
    if (folder / MANIFEST).exists():
        _check_same(folder, manifest)
    folder.mkdir(parents=True, exist_ok=True)
    # The system frees this lock however the process dies.
    lock = filelock.FileLock(folder / _LOCK)
    try:
        # Workers of a run that was just killed take a moment to notice.
        lock.acquire(timeout=1)
    except filelock.Timeout:
        raise GlyphmillError(f"Another run is writing {folder}.") from None
    try:
        check_free(folder, resume)
        begun = _check_same(folder, manifest) if (folder / MANIFEST).exists() else manifest
        if begun["libraries"] != manifest["libraries"]:
            warn(f"{folder} was begun with {begun['libraries']}; with other versions a few pixels may differ.")
        if begun is manifest:
            write_manifest(folder, manifest)
        (folder / "data").mkdir(exist_ok=True)
        (folder / labels.LABELS).parent.mkdir(exist_ok=True)
        yield
        write_manifest(folder, manifest | {"complete": True} | _hashes(folder))
    except (KeyboardInterrupt, OSError) as error:
        error.add_note(f"The same command with --resume finishes {folder}.")
        raise
    finally:
        lock.release()
    with suppress(OSError):
        (folder / _LOCK).unlink()


def rows_done(folder: Path, header: bytes, names: Callable[[int], Row], with_boxes: bool) -> int:
    """Cut the labels back to the rows that are whole and have their files, and count them.

    A row is written only after its files and boxes, so whatever lies past the last row is simply made again.
    """
    path = folder / labels.LABELS
    done, size, boxes_size = 0, len(header), 0
    box_lines = _line_lengths(folder / labels.BOXES) if with_boxes else repeat(0)
    records = labels.whole_records(path) if path.exists() else iter(())
    if (first := next(records, None)) is None:
        path.write_bytes(header)
    elif first != header:
        raise GlyphmillError(f"{path} has other columns than this run writes. It was edited, so it is left as it is.")
    for record in records:
        if not record.startswith(b"%d\t" % done):
            raise GlyphmillError(f"{path} does not go on with row {done}. It was edited, so it is left as it is.")
        if not all(_holds_bytes(f"{folder}/data/{name}") for name in names(done).values()):
            break
        if (box_line := next(box_lines, None)) is None:
            break
        done, size, boxes_size = done + 1, size + len(record), boxes_size + box_line
    os.truncate(path, size)
    if with_boxes:
        os.truncate(folder / labels.BOXES, boxes_size)
    return done


def _line_lengths(path: Path) -> Iterator[int]:
    path.touch()
    return (len(line) for line in _lines(path) if line.endswith(b"\n"))


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from file


def _holds_bytes(path: str) -> bool:
    try:
        return os.stat(path).st_size > 0
    except FileNotFoundError:
        return False


def _check_same(folder: Path, manifest: Manifest) -> Manifest:
    old = read_manifest(folder)
    if changed := differences(old, manifest):
        raise GlyphmillError(f"Cannot resume {folder} with other settings: {some(changed)}. Repeat the first command.")
    if old["complete"] and _hashes(folder).get("labels_sha256") not in (None, old.get("labels_sha256")):
        raise GlyphmillError(f"{folder} is finished, and its labels were edited since, so it is left as it is.")
    return old


def _hashes(folder: Path) -> dict[str, str]:
    files = {"labels_sha256": folder / labels.LABELS, "boxes_sha256": folder / labels.BOXES}
    return {key: sha256_of(path) for key, path in files.items() if path.exists()}
