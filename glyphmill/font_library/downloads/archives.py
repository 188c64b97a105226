"""Taking the fonts, and the texts that describe them, out of a download.

Members are copied to numbered files. Their own names are never used as paths, and links are never
made, so no archive can write outside the scratch folder.
"""

import bz2
import errno
import gzip
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Container
from pathlib import Path, PurePosixPath
from typing import IO, Any

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.descriptions import describes_fonts
from glyphmill.font_library.downloads import limits
from glyphmill.font_library.downloads.file_names import repaired
from glyphmill.font_library.opening import FONT_SUFFIXES

_ARCHIVE_SUFFIXES = {".zip", ".tar", ".tgz", ".tbz2", ".txz", ".gz", ".bz2", ".xz"}
_DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DEB_SIGNATURE = b"!<arch>\ndebian-binary"
_AR_START, _AR_HEADER_BYTES, _AR_SIZE = 8, 60, slice(48, 58)
_ZIP_ENCRYPTED, _ZIP_NAME_IS_UTF8 = 0x1, 0x800
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    lzma.LZMAError,
    zlib.error,
    OSError,
    EOFError,
    NotImplementedError,
    UnicodeError,
)
_SUFFIX_BY_SIGNATURE = {
    b"\x00\x01\x00\x00": ".ttf",
    b"true": ".ttf",
    b"OTTO": ".otf",
    b"ttcf": ".ttc",
    b"wOFF": ".woff",
    b"wOF2": ".woff2",
}


def unpack(
    download: Path,
    name: str,
    scratch: Path,
    check_not_stopped: Callable[[], None],
    only: Container[PurePosixPath] | None = None,
) -> "Contents":
    """The content decides what a download is: URLs often have no suffix, or lead to an error page.

    With `only`, those members are taken and no others. An archive in the scratch folder is deleted once it is read.
    """
    contents = Contents(scratch, limits.unpacked_bytes(download.stat().st_size), check_not_stopped, only)
    try:
        recognised = contents.open(download, PurePosixPath(_as_path(name).name or "font"), PurePosixPath(), 0)
    except _DAMAGE as error:
        # Bad gzip or bzip2 data is an OSError with no number, and a bad offset in a zip is a failed seek.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise GlyphmillError("the archive is damaged") from None
    if not recognised:
        raise GlyphmillError("not a font, zip or tar archive (a web page, perhaps)")
    if not contents.fonts:
        raise GlyphmillError("the archive holds no font")
    return contents


def suffix_by_content(file: Path) -> str | None:
    with file.open("rb") as stream:
        return suffix_by_first_bytes(stream.read(512))


def suffix_by_first_bytes(head: bytes) -> str | None:
    # A tar archive starts with the name of its first member, which may be "truetype/".
    return None if head[257:262] == b"ustar" else _SUFFIX_BY_SIGNATURE.get(head[:4])


class Contents:
    """Files on disk, each with the name it had in the download."""

    def __init__(
        self,
        scratch: Path,
        most_bytes: int,
        check_not_stopped: Callable[[], None],
        only: Container[PurePosixPath] | None,
    ) -> None:
        self.fonts: list[tuple[PurePosixPath, Path]] = []
        self.texts: dict[PurePosixPath, Path] = {}
        self._scratch = scratch
        self._most_bytes = most_bytes
        self._check_not_stopped = check_not_stopped
        self._only = only
        self._bytes = self._members = self._copies = 0

    def open(self, file: Path, name: PurePosixPath, members_under: PurePosixPath, layers: int) -> bool:
        """False if the file is neither a font nor an archive."""
        if suffix_by_content(file):
            limits.check_size("a font", file.stat().st_size, limits.FONT_BYTES)
            self.fonts.append((name, file))
            return True
        if layers >= limits.ARCHIVE_LAYERS:
            raise GlyphmillError(f"archives are nested deeper than the limit of {limits.ARCHIVE_LAYERS}")
        with file.open("rb") as stream:
            head = stream.read(512)
        decompressor = next((use for magic, use in _DECOMPRESSORS.items() if head.startswith(magic)), None)
        recognised = True
        if head[257:262] == b"ustar":
            self._open_tar(file, members_under, layers + 1)
        elif head.startswith(b"PK"):
            self._open_zip(file, members_under, layers + 1)
        elif head.startswith(_DEB_SIGNATURE):
            recognised = self.open(self._data_of_deb(file), name, members_under, layers + 1)
        elif decompressor:
            # Not left to tarfile, which would check neither the size nor the checksum of the stream.
            with decompressor(file) as stream:
                plain = self._copy(stream)
            inner = name.parent / name.stem if name.suffix.lower() in _ARCHIVE_SUFFIXES else name
            recognised = self.open(plain, inner, members_under, layers + 1)
        else:
            recognised = False
        if file.parent == self._scratch:
            file.unlink()
        return recognised

    def _data_of_deb(self, file: Path) -> Path:
        """A .deb is an ar archive. Its member data.tar holds the files, and each member is padded to an even size."""
        with file.open("rb") as stream:
            stream.seek(_AR_START)
            while (size := (header := stream.read(_AR_HEADER_BYTES))[_AR_SIZE].strip()).isdigit():
                self._count_member()
                if header.startswith(b"data.tar"):
                    data = self._copy(stream)
                    os.truncate(data, min(int(size), data.stat().st_size))
                    return data
                stream.seek(int(size) + int(size) % 2, os.SEEK_CUR)
        raise EOFError

    def _open_zip(self, file: Path, under: PurePosixPath, layers: int) -> None:
        with zipfile.ZipFile(file) as archive:
            wanted = []
            for member in archive.infolist():
                declared = member.flag_bits & _ZIP_NAME_IS_UTF8
                name = under / _as_path(member.filename if declared else repaired(member.filename, "cp437"))
                if self._wants(name, member.file_size) and not member.is_dir():
                    wanted.append((name, member))
            self._check_room(sum(member.file_size for _, member in wanted))
            for name, member in wanted:
                if member.flag_bits & _ZIP_ENCRYPTED:
                    raise GlyphmillError("the archive needs a password")
                # zipfile cannot bound the memory that its other methods take.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise GlyphmillError("the zip archive is compressed by a method other than deflate")
                with archive.open(member) as stream:
                    self._keep(name, stream, layers)

    def _open_tar(self, file: Path, under: PurePosixPath, layers: int) -> None:
        with tarfile.open(file, "r:", encoding="utf-8") as archive:
            for member in archive:
                name = under / _as_path(member.name)
                wanted = self._wants(name, member.size) and member.isfile()
                if wanted and (stream := archive.extractfile(member)):
                    self._keep(name, stream, layers)

    def _count_member(self) -> None:
        self._members += 1
        if self._members > limits.ARCHIVE_MEMBERS:
            raise GlyphmillError(f"the archive has more members than the limit of {limits.ARCHIVE_MEMBERS:,}")

    def _wants(self, name: PurePosixPath, size: int) -> bool:
        self._count_member()
        if self._only is not None and name not in self._only:
            return False
        if name.name.startswith("._"):  # The resource fork that macOS stores beside each file.
            return False
        if name.suffix.lower() in FONT_SUFFIXES:
            limits.check_size("a font", size, limits.FONT_BYTES)
            return True
        is_wanted_text = self._only is not None or describes_fonts(name)
        return name.suffix.lower() in _ARCHIVE_SUFFIXES or (is_wanted_text and size <= limits.TEXT_BYTES)

    def _keep(self, name: PurePosixPath, stream: IO[bytes], layers: int) -> None:
        file = self._copy(stream)
        if name.suffix.lower() in FONT_SUFFIXES:
            # Even if corrupt: `fonts build` sets those aside, with the reason.
            self.fonts.append((name, file))
        elif name.suffix.lower() in _ARCHIVE_SUFFIXES:
            self.open(file, name, name, layers)
        else:
            self.texts[name] = file

    def _copy(self, stream: IO[bytes]) -> Path:
        self._copies += 1
        path = self._scratch / f"member{self._copies}"
        with path.open("xb") as file:
            while block := stream.read(2**20):
                self._check_not_stopped()
                self._check_room(len(block))
                self._bytes += file.write(block)
        return path

    def _check_room(self, more_bytes: int) -> None:
        limits.check_size("the unpacked archive", self._bytes + more_bytes, self._most_bytes)


def _as_path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/").lstrip("/"))
