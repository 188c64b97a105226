"""npm's packages, pinned as name@version: through the user's own npm, or else from a CDN that serves their files."""

import re
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.downloads import limits
from glyphmill.font_library.downloads.registry import Registry, run_client

CDN = "https://cdn.jsdelivr.net/npm"


@dataclass(frozen=True)
class Npm(Registry):
    """It goes through the user's registry and proxy."""

    program: str = "npm"

    packages_a_call = 12  # Starting npm costs more than fetching most packages.
    root = "package"

    def archive_name(self, package: str) -> str:
        """What `npm pack` calls it: @scope/name@1.0.0 becomes scope-name-1.0.0.tgz."""
        return re.sub("[/@]", "-", package.removeprefix("@")) + ".tgz"

    def license_path(self, package: str) -> str:
        # Expo's LICENSE is that of its own code, not of the font.
        return "LICENSE_FONT" if package.startswith("@expo-google-fonts/") else "LICENSE"

    def _fetch_all(self, packages: Sequence[str], folder: Path) -> None:
        command = [
            self.program,
            "pack",
            *packages,
            "--ignore-scripts",
            "--loglevel=error",
            "--no-update-notifier",
            "--pack-destination=.",
            f"--fetch-timeout={round(self.fetcher.timeout * 1000)}",
            f"--fetch-retries={self.fetcher.retries}",
            "--fetch-retry-mintimeout=1000",
            "--fetch-retry-maxtimeout=4000",
        ]
        try:
            # With its usual cache, npm would keep a second copy of every package in the user's home folder.
            finished = run_client(command, folder, npm_config_cache=str(folder.absolute() / "npm-cache"))
            if finished.returncode:
                # Only the code: npm's messages quote the registry's URL, which may hold a token.
                code = re.search(rb"npm \S+ code (\w+)", finished.stderr)
                cause = code[1].decode() if code else f"exit status {finished.returncode}"
                raise GlyphmillError(f"npm failed with {cause}")
        except GlyphmillError as error:
            raise GlyphmillError(f"{error}; --no_npm does without it") from None


class NpmCdn(Npm):
    packages_a_call = 1

    def _fetch_all(self, packages: Sequence[str], folder: Path) -> None:
        """The CDN serves single files, so no archive is needed."""

    def files(self, package: str, paths: Collection[str], folder: Path) -> dict[str, Path]:
        scratch = Path(tempfile.mkdtemp(dir=folder))
        files = {path: scratch / str(number) for number, path in enumerate(paths)}
        for path, file in files.items():
            self.fetcher.fetch(f"{CDN}/{package}/{path}", file, limits.PACKAGE_BYTES)
        return files
