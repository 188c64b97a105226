"""The folder of an export. Nothing in it is overwritten, and nothing appears in it until all is written."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from glyphmill.errors import GlyphmillError

# Inside the folder and not beside it, since the folder may be a mount point.
_UNFINISHED = ".unfinished"


def check_empty(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise GlyphmillError(f"{folder} exists and is not a folder. Choose another --output_dir.")
    if (folder / _UNFINISHED).exists():
        raise GlyphmillError(f"{folder} holds an export that is running or was killed. If it was killed, delete it.")
    with os.scandir(folder) as entries:
        if any(entries):
            raise GlyphmillError(f"{folder} is not empty. Choose another --output_dir.")


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Where to write. What is there moves into `folder` if all goes well, and is deleted otherwise."""
    check_empty(folder)
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    stage = folder / _UNFINISHED
    stage.mkdir(parents=True)
    try:
        yield stage
    except BaseException:
        shutil.rmtree(stage)
        with suppress(OSError):
            for path in made:
                path.rmdir()
        raise
    for images_only in (True, False):  # so that no list of labels is ever there without its images
        with os.scandir(stage) as entries:
            for entry in entries:
                if not images_only or entry.is_dir() or entry.name[0].isdigit():
                    os.rename(entry.path, folder / entry.name)
    stage.rmdir()
