"""A download folder: fonts/, licenses/ and metadata/."""

import contextlib
import datetime
import itertools
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import filelock

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.descriptions import Description
from glyphmill.font_library.downloads.archives import suffix_by_content
from glyphmill.font_library.downloads.file_names import clean_stem, printable
from glyphmill.font_library.downloads.sources import SOURCES_FILE, SourceRow, read_sources, table_bytes
from glyphmill.font_library.opening import FONT_SUFFIXES
from glyphmill.system.file_cache import sha256_of

FAILURE_LOG = Path("metadata", "download_failures.tsv")
_SCRATCH_PREFIX = ".glyphmill-partial-"


@dataclass(frozen=True)
class FetchedFont:
    original_name: PurePosixPath
    file: Path
    description: Description


class _FileStore:
    """A flat folder that holds each content once and never overwrites a file."""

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


class DownloadFolder:
    """Files grow in the scratch folder and are renamed into place whole. For use by one thread."""

    def __init__(self, path: Path, scratch: Path) -> None:
        self.path = path
        self.scratch = scratch
        self.sources = read_sources(path)
        self._fonts = _FileStore(path / "fonts")
        self._licenses = _FileStore(path / "licenses")

    def has_all_from(self, source: str) -> bool:
        return source in self.sources and all(map(self.has_files_of, self.sources[source]))

    def has_files_of(self, row: SourceRow) -> bool:
        has_license = not row.license_file or (self._licenses.folder / row.license_file).is_file()
        return has_license and (self._fonts.folder / row.font_file).is_file()

    def add(self, source: str, fonts: list[FetchedFont]) -> None:
        """The source is recorded last, so that an interruption leaves it to be fetched again."""
        rows = {row.font_file: row for row in self.sources.get(source, []) if self.has_files_of(row)}
        reserved = self._names_kept_for_others(source)
        license_files: dict[Path | None, str] = {None: ""}
        for font in fonts:
            stem, suffix = _clean_name(font)
            font_file = self._fonts.add(font.file, stem, suffix, reserved)
            licence, text, category = font.description
            if text and text not in license_files:
                license_files[text] = self._licenses.add(text, stem, ".txt", reserved)
            original_name = printable(str(font.original_name))
            rows[font_file] = SourceRow(font_file, source, original_name, licence.name, license_files[text], category)
        self.sources[source] = list(rows.values())
        table = table_bytes([SourceRow._fields, *sorted(itertools.chain(*self.sources.values()))])
        (self.scratch / "sources").write_bytes(table)
        (self.scratch / "sources").replace(self.path / SOURCES_FILE)

    def log_failure(self, source: str, reason: str) -> None:
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
        with (self.path / FAILURE_LOG).open("ab") as file:
            if file.tell() == 0:
                file.write(table_bytes([["time", "source", "reason"]]))
            file.write(table_bytes([[now, source, reason]]))

    def _names_kept_for_others(self, source: str) -> set[str]:
        """If a deleted file's name went to a stranger, its rows would describe the wrong file."""
        everyone = itertools.chain(*self.sources.values())
        names = {name for row in everyone for name in (row.font_file, row.license_file)}
        return names - {name for row in self.sources.get(source, []) for name in (row.font_file, row.license_file)}


@contextlib.contextmanager
def open_folder(path: Path) -> Iterator[DownloadFolder]:
    try:
        (path / "metadata").mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(path / "metadata" / ".download.lock", blocking=False):
            for left_by_a_killed_run in path.glob(_SCRATCH_PREFIX + "*"):
                shutil.rmtree(left_by_a_killed_run, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX, dir=path.absolute()) as scratch:
                yield DownloadFolder(path, Path(scratch))
    except filelock.Timeout:
        raise GlyphmillError(f"Another download is writing to {path}. Wait for it to end.") from None
    except OSError as error:
        raise GlyphmillError(f"Cannot write to {path}: {error.strerror}.") from None


def _clean_name(font: FetchedFont) -> tuple[str, str]:
    stem, suffix = font.original_name.stem, font.original_name.suffix.lower()
    if suffix not in FONT_SUFFIXES:
        stem, suffix = font.original_name.name, suffix_by_content(font.file) or ".ttf"
    return clean_stem(stem), ".ttc" if suffix == ".otc" else suffix
