"""A dataset may come from anyone, so no link in it may lead to the user's other files."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from glyphmill.errors import GlyphmillError


def check_inside(path: Path | str, folder: Path) -> None:
    """Whatever is at `path`, if anything, is a plain file or folder in `folder`."""
    if not Path(real := os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise GlyphmillError(
            f"{path} leads out of the dataset through a link, and is not read. "
            "If you made the link, put a copy in its place, as `cp -rL` does."
        )
    if os.path.exists(real) and not (os.path.isfile(real) or os.path.isdir(real)):
        raise GlyphmillError(f"{path} is a pipe or a device, and is not read.")


class Files:
    """The loose files under a dataset's `data/`. A folder is checked once, and a plain file with one call."""

    def __init__(self, dataset: Path) -> None:
        self._dataset, self._checked = dataset, set[str]()
        self.prefix = f"{dataset / 'data'}{os.sep}"

    def read(self, name: str) -> bytes:
        steps = name.replace("\\", "/").split("/")
        if ".." in steps or "" in steps or "\0" in name or os.path.splitdrive(name)[0]:
            raise GlyphmillError(f"The table of {self._dataset} names {name!r}, which is not a file inside data/.")
        path, parent = self.prefix + name, name[: -len(steps[-1])]
        if parent not in self._checked:
            check_inside(Path(self.prefix, parent), self._dataset)
            self._checked.add(parent)
        if not stat.S_ISREG(os.lstat(path).st_mode):
            check_inside(path, self._dataset)
        with open(path, "rb", buffering=0) as file:
            return file.read()


def check_writable(folder: Path) -> None:
    """Writing through a link would change what it leads to, inside the dataset or out."""
    for name, entry in entries_under(folder):
        if not entry.is_file(follow_symlinks=False):
            raise GlyphmillError(f"{folder / name} is a link or a device, and a run writes through none. Delete it.")


def entries_under(folder: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """All but the folders, each with its path from `folder`. No link is followed, and no whole listing held."""
    prefixes = [""]
    while prefixes:
        with os.scandir(folder / (prefix := prefixes.pop())) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    prefixes.append(f"{prefix}{entry.name}/")
                else:
                    yield prefix + entry.name, entry


def check_place(path: Path, dataset: Path, flag: str) -> None:
    """What is made from a dataset goes on this machine, and outside the dataset."""
    if re.match(r"\w\w+:/", path.as_posix()):
        raise GlyphmillError(f"{flag} takes a place on this machine, not a URL. Copy the result afterwards.")
    if path.resolve().is_relative_to(dataset.resolve()):
        raise GlyphmillError(f"{flag}: {path} lies inside the dataset, which is never changed. Name another place.")
