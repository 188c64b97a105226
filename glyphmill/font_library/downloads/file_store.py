"""A flat folder that holds each content once and never overwrites a file."""

import itertools
import os
import shutil
from collections import defaultdict
from collections.abc import Container
from pathlib import Path

from glyphmill.system.file_cache import sha256_of


class FileStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(exist_ok=True)
        self._name_by_digest: dict[str, str] = {}
        # Only a file of the same size can be a copy, so most are never read.
        self._unread_by_size: defaultdict[int, list[Path]] = defaultdict(list)
        for file in sorted(folder.iterdir()):
            if file.is_file():
                self._unread_by_size[file.stat().st_size].append(file)

    def add(self, file: Path, stem: str, suffix: str, reserved: Container[str]) -> str:
        """Moves the file in, unless its content is here already, and returns its name here."""
        for known in self._unread_by_size.pop(file.stat().st_size, []):
            self._name_by_digest.setdefault(sha256_of(known), known.name)
        digest = sha256_of(file)
        if digest not in self._name_by_digest:
            endings = itertools.chain(["", f"-{digest[:8]}"], (f"-{digest[:8]}-{n}" for n in itertools.count(2)))
            names = (stem + ending + suffix for ending in endings)
            name = next(n for n in names if n not in reserved and not os.path.lexists(self.folder / n))
            shutil.move(file, self.folder / name)
            self._name_by_digest[digest] = name
        return self._name_by_digest[digest]
