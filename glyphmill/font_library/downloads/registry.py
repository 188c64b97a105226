"""What npm and Debian have in common: a pinned package is an archive, from which a pack takes some files."""

import os
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import ClassVar

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.downloads.archives import unpack
from glyphmill.font_library.downloads.fetching import Fetcher

LONGEST_CALL_SECONDS = 3600


@dataclass(frozen=True)
class Registry(ABC):
    fetcher: Fetcher

    packages_a_call: ClassVar[int] = 1
    root: ClassVar[str] = ""  # the folder in an archive that holds the package's files

    @abstractmethod
    def archive_name(self, package: str) -> str: ...

    @abstractmethod
    def license_path(self, package: str) -> str: ...

    @abstractmethod
    def _fetch_all(self, packages: Sequence[str], folder: Path) -> None:
        """Leaves their archives in the folder, or raises."""

    def batches(self, packages: Sequence[str]) -> list[Sequence[str]]:
        return [packages[at : at + self.packages_a_call] for at in range(0, len(packages), self.packages_a_call)]

    def fetch(self, packages: Sequence[str], folder: Path) -> dict[str, str]:
        """Leaves the archives of a batch in the folder, and returns the reason for each package that failed."""
        try:
            self.fetcher.check_not_stopped()
            self._fetch_all(packages, folder)
        except GlyphmillError as error:
            if len(packages) == 1:
                return {packages[0]: str(error)}
            return {package: why for one in packages for package, why in self.fetch([one], folder).items()}
        return {}

    def files(self, package: str, paths: Collection[str], folder: Path) -> dict[str, Path]:
        """Where these files of a package that was fetched to the folder now lie."""
        names = {path: PurePosixPath(self.root, path) for path in paths}
        archive, scratch = folder / self.archive_name(package), Path(tempfile.mkdtemp(dir=folder))
        contents = unpack(archive, archive.name, scratch, self.fetcher.check_not_stopped, only=set(names.values()))
        found = dict(contents.fonts) | contents.texts
        if absent := sorted(path for path, name in names.items() if name not in found):
            raise GlyphmillError(f"the package lacks {', '.join(absent)}")
        return {path: found[name] for path, name in names.items()}


def run_client(command: Sequence[str], folder: Path, **defaults: str) -> subprocess.CompletedProcess[bytes]:
    """Runs a registry's own program. The user's environment wins over the `defaults`."""
    program = Path(command[0]).stem
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env={**defaults, **os.environ},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=LONGEST_CALL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise GlyphmillError(f"{program} timed out") from None
    except OSError as error:
        raise GlyphmillError(f"{program} cannot be started ({error.strerror})") from None
