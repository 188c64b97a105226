"""Debian's packages: from a mirror, or else from the snapshot archive, which keeps the versions that mirrors drop.

A package is pinned as DATE/pool/main/.../NAME_VERSION_ARCH.deb: a time when Debian held it, and its path on a mirror.
"""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.downloads import limits
from glyphmill.font_library.downloads.registry import Registry, run_client

SNAPSHOTS = "https://snapshot.debian.org/archive/debian"
APT_HELPER = "/usr/lib/apt/apt-helper"


@dataclass(frozen=True)
class Debian(Registry):
    mirror: str | None = None  # the one that the user names, in place of apt's

    def archive_name(self, package: str) -> str:
        return PurePosixPath(package).name

    def license_path(self, package: str) -> str:
        return f"usr/share/doc/{self.archive_name(package).partition('_')[0]}/copyright"

    def _fetch_all(self, packages: Sequence[str], folder: Path) -> None:
        (package,) = packages
        path, archive, earlier = package.partition("/")[2], folder.absolute() / self.archive_name(package), ""
        try:
            if self.mirror:
                self.fetcher.fetch(f"{self.mirror.rstrip('/')}/{path}", archive, limits.PACKAGE_BYTES)
                return
            if self._apts_mirror:
                self._through_apt(self._apts_mirror + path, archive)
                return
        except GlyphmillError as error:
            earlier = f"the mirror: {error}; "
        self.fetcher.check_not_stopped()
        try:
            self.fetcher.fetch(f"{SNAPSHOTS}/{package}", archive, limits.PACKAGE_BYTES)
        except GlyphmillError as error:
            raise GlyphmillError(f"{earlier}the snapshot archive: {error}; --debian_mirror names another") from None

    @cached_property
    def _apts_mirror(self) -> str:
        """Empty without apt, and where apt serves another distribution, whose packages have other checksums."""
        if apt := shutil.which("apt-get"):
            query = [apt, "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian"]
            with suppress(GlyphmillError):
                return run_client(query, Path.cwd()).stdout.decode(errors="replace").partition("\n")[0]
        return ""

    def _through_apt(self, url: str, archive: Path) -> None:
        """So with its proxy and passwords. This needs no root and installs nothing."""
        settings = [
            f"-oAcquire::Retries={self.fetcher.retries}",
            f"-oAcquire::http::Timeout={max(round(self.fetcher.timeout), 1)}",
        ]
        # Its messages are not passed on, since they quote the URL, which may hold a password.
        if run_client([APT_HELPER, *settings, "download-file", url, str(archive)], archive.parent).returncode:
            raise GlyphmillError("apt could not fetch it")
