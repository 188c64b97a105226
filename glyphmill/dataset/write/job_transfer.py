"""Sending a job to another machine, with the fonts, photos and plug-ins that it names. Its texts are in it."""

import hashlib
import io
import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any
from uuid import uuid4

from glyphmill.dataset.write.job import Job
from glyphmill.errors import GlyphmillError
from glyphmill.system.assets import PACKAGE
from glyphmill.system.file_cache import sha256_of
from glyphmill.system.replacing import drafted


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.digests: dict[Path, str] = {}

    def persistent_id(self, value: Any) -> tuple[str, str] | None:
        """A file's hash and name; for a bundled one, no hash and its place in the package."""
        if not isinstance(value, Path) or not value.is_file():
            return None
        if (path := Path(os.path.abspath(value))).is_relative_to(PACKAGE):
            return "", path.relative_to(PACKAGE).as_posix()
        if path not in self.digests:
            self.digests[path] = sha256_of(path)
        return self.digests[path], path.name


class Unpacker(pickle.Unpickler):
    """`load` gives the job. Files that `folder` does not hold yet are fetched by their hashes."""

    def __init__(self, pickled: bytes, fetch: Callable[[str], bytes], folder: Path) -> None:
        super().__init__(io.BytesIO(pickled))
        self._fetch, self._folder = fetch, folder

    def persistent_load(self, file: tuple[str, str]) -> Path:
        digest, name = file
        if not digest:
            return PACKAGE / name
        if not (path := self._folder / digest / name).exists():
            if hashlib.sha256(data := self._fetch(digest)).hexdigest() != digest:
                raise GlyphmillError(f"{name} changed while it was being sent.")
            path.parent.mkdir(parents=True, exist_ok=True)
            # Other workers of this machine may be fetching it too.
            with drafted(path, f".{uuid4()}.part") as draft:
                draft.write_bytes(data)
        return path


def pack(job: Job) -> tuple[bytes, dict[str, Path]]:
    """The job, and by their hashes the files that must go with it."""
    packer = _Packer(file := io.BytesIO())
    packer.dump(job)
    return file.getvalue(), {digest: path for path, digest in packer.digests.items()}
