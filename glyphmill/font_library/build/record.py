"""metadata/library.json: the format's version, and which files are the build's own to replace."""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from glyphmill.errors import GlyphmillError, some
from glyphmill.system.file_cache import sha256_of
from glyphmill.system.replacing import drafted
from glyphmill.system.text_files import read_text

FORMAT = 1
RECORD = "metadata/library.json"
_FOLDERS = ("fonts", "licenses", "index", "metadata")

Content = bytes | Path  # or the file to copy


class Record:
    """Paths are relative to the library, with forward slashes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.originals: dict[str, str] = {}  # of the copies in fonts/
        self._written: dict[str, list[str]] = {}  # two hashes while a file is being replaced
        if os.path.lexists(path := folder / RECORD):
            text = read_text(path)
            try:
                stored = json.loads(text)
                if stored["format"] == FORMAT:
                    self.originals = {name: str(original) for name, original in stored["originals"].items()}
                    self._written = {name: list(hashes) for name, hashes in stored["written"].items()}
            except (ValueError, LookupError, TypeError, AttributeError):
                raise GlyphmillError(f"{path} is damaged or is not glyphmill's. Move it away.") from None
            if stored["format"] != FORMAT:
                raise GlyphmillError(f"{path} has format {stored['format']}, not {FORMAT}. Upgrade glyphmill.")

    def is_own(self, name: str) -> bool:
        """Written by a build, and unchanged since."""
        path, parts = self.folder / name, PurePosixPath(name).parts
        inside = len(parts) == 2 and parts[0] in _FOLDERS and "\\" not in name
        listed = inside and name in self._written and path.is_file() and not path.is_symlink()
        return listed and sha256_of(path) in self._written[name]

    def write(self, files: Mapping[str, Content], originals: Mapping[str, str]) -> None:
        """Makes these the build's files. Nothing is written if another's file is in the way."""
        hashes = {name: _hash(content) for name, content in files.items()}
        there = {name for name in files if os.path.lexists(self.folder / name)}
        same = {name for name in there if (self.folder / name).is_file() and _hash(self.folder / name) == hashes[name]}
        if foreign := sorted(name for name in there - same if not self.is_own(name)):
            raise GlyphmillError(
                f"The build would overwrite files in {self.folder} that it did not write, or that were edited "
                f"since: {some(foreign, 3)}. Move them away."
            )
        # A licence outlives the text that it was copied from, since the font may too.
        kept = {name: old for name, old in self._written.items() if name.startswith("licenses/")}
        final = kept | {name: [hashes[name]] for name in files if name not in same or name in self._written}
        stale = [name for name in self._written.keys() - final.keys() if self.is_own(name)]
        during = {name: sorted({*self._written.get(name, ()), *final.get(name, ())}) for name in self._written | final}
        self._save(during, {**self.originals, **originals})
        for name in stale:
            (self.folder / name).unlink()
        for name in files.keys() - same:
            self._put(name, files[name])
        self._save(final, originals)

    def _save(self, written: Mapping[str, list[str]], originals: Mapping[str, str]) -> None:
        stored = {"format": FORMAT, "originals": originals, "written": written}
        self._put(RECORD, json.dumps(stored, indent=1, sort_keys=True).encode())

    def _put(self, name: str, content: Content) -> None:
        with drafted(self.folder / name, ".glyphmill-partial") as draft:
            if isinstance(content, Path):
                shutil.copyfile(content, draft)
            else:
                draft.write_bytes(content)


def _hash(content: Content) -> str:
    return sha256_of(content) if isinstance(content, Path) else hashlib.sha256(content).hexdigest()
