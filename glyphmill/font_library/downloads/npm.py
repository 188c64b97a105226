"""Getting package tarballs through the user's own npm, and so through their registry and proxy."""

import os
import re
import subprocess
import tarfile
import zlib
from collections.abc import Collection, Sequence
from pathlib import Path

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.downloads import limits
from glyphmill.font_library.downloads.fetching import Fetcher

# Starting npm costs more than fetching most packages.
PACKAGES_A_CALL = 12
LONGEST_CALL_SECONDS = 3600


def tarball_name(package: str) -> str:
    """What `npm pack` calls it: @scope/name@1.0.0 becomes scope-name-1.0.0.tgz."""
    return re.sub("[/@]", "-", package.removeprefix("@")) + ".tgz"


def fetch_tarballs(npm: str, packages: Sequence[str], folder: Path, fetcher: Fetcher) -> dict[str, str]:
    """Leaves the tarballs in the folder, and returns the reason for each package that failed."""
    reason = "interrupted" if fetcher.stopped.is_set() else _npm_pack(npm, packages, folder, fetcher)
    if reason is None:
        return {}
    if len(packages) == 1:
        return {packages[0]: reason}
    # npm gives up on all of them when one fails.
    failures = {}
    for package in packages:
        failures.update(fetch_tarballs(npm, [package], folder, fetcher))
    return failures


def read_files(tarball: Path, paths: Collection[str]) -> dict[str, bytes]:
    """Those of the paths that the package has."""
    files = {}
    try:
        with tarfile.open(tarball) as archive:
            for member in archive:
                path = member.name.partition("/")[2]
                if path in paths and member.isfile() and (stream := archive.extractfile(member)):
                    limits.check_size(path, member.size, limits.FONT_BYTES)
                    files[path] = stream.read()
    except (tarfile.TarError, zlib.error, EOFError):
        raise GlyphmillError("the package is damaged") from None
    return files


def _npm_pack(npm: str, packages: Sequence[str], folder: Path, fetcher: Fetcher) -> str | None:
    command = [
        npm,
        "pack",
        *packages,
        "--ignore-scripts",
        "--loglevel=error",
        "--no-update-notifier",
        "--pack-destination=.",
        f"--fetch-timeout={round(fetcher.timeout * 1000)}",
        f"--fetch-retries={fetcher.retries}",
        "--fetch-retry-mintimeout=1000",
        "--fetch-retry-maxtimeout=4000",
    ]
    # Or npm would keep a second copy of every package in the user's home folder.
    environment = {"npm_config_cache": str(folder.absolute() / "npm-cache"), **os.environ}
    try:
        finished = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=LONGEST_CALL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return "npm timed out"
    except OSError as error:
        return f"npm cannot be started ({error.strerror}); --no_npm does without it"
    if finished.returncode == 0:
        return None
    # Only the code: npm's messages quote the registry's URL, which may hold a token.
    code = re.search(rb"npm \S+ code (\w+)", finished.stderr)
    cause = code[1].decode() if code else f"exit status {finished.returncode}"
    return f"npm failed with {cause}; --no_npm does without it"
