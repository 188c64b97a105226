"""Files that a dataset depends on: finding them, naming them in rows, and finding them again."""

import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from glyphmill.errors import GlyphmillError

PACKAGE = Path(__file__).resolve().parents[1]
MAX_FILES_IN_FOLDER = 1_000_000
BUNDLED_PREFIX = "glyphmill:"
FOLDER = "FOLDER"
# As OmniPrint's commands spell them.
_BUNDLED_FOLDERS = frozenset({"alphabets", "fine", "coarse", "textfiles", "fonts", "images"})
_CLASS_ID = r"/[a-z]/\w+(?![\w/\\.])"  # such as /m/01g317, of Open Images
_FULL_PATH = rf"(?!{_CLASS_ID})(?:/+|\\\\+)[^/\\\s][^/\\]*[/\\][^\s,;)\]'\"]"
# A path that names a folder, or an address with a password or a query. /kæt/,/kat/, \alpha\beta and 1/2/3 are neither.
_PLACE = rf"(?:(?:~\w*|\.\.|[A-Za-z]:|file:)[/\\]|{_FULL_PATH}|[\w+]+://\S*[@?])"
_PLACES = re.compile(rf"^{_PLACE}.*|(?:(?<=[=,('\"])|(?<=[=,(] )){_PLACE}[^,)'\"]*", re.DOTALL)
_OF_AN_ADDRESS = re.compile(r"^[\w+]+://(?:.*@)?[^/]*|\?.*")  # all but its path


class Asset(NamedTuple):
    """A font, photo or plug-in file. Rows hold `name`. `path` is absolute, as the working folder may change."""

    name: str
    path: Path
    sha256: str


def files_under(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """Files with these endings in any letter case, in subfolders and linked ones too, but not hidden, sorted."""
    if not folder.is_dir():
        raise GlyphmillError(f"{folder} is not a folder." if folder.exists() else f"There is no folder {folder}.")
    found: list[Path] = []
    seen, visited = 0, {os.path.realpath(folder)}
    for parent, folders, names in os.walk(folder, followlinks=True):
        # Each folder once, since a link may lead in a circle.
        visible = (name for name in sorted(folders, reverse=True) if not name.startswith("."))
        real = {os.path.realpath(Path(parent, name)): name for name in visible}
        folders[:] = sorted(name for path, name in real.items() if path not in visited)
        visited.update(real)
        if (seen := seen + len(names)) > MAX_FILES_IN_FOLDER:
            raise GlyphmillError(f"{folder} holds more than {MAX_FILES_IN_FOLDER:,} files. Name a smaller folder.")
        paths = map(Path(parent).joinpath, (name for name in names if not name.startswith(".")))
        found += [path for path in paths if path.suffix.lower() in suffixes and path.is_file()]
    return sorted(found, key=lambda path: (path.name, path.parts))


def named_assets(paths: Sequence[Path], digests: Sequence[str]) -> list[Asset]:
    """Each file under its own name; where different files share one, with the start of its hash added."""
    contents = Counter(name for name, _ in {(path.name, d) for path, d in zip(paths, digests, strict=True)})
    assets = []
    for path, digest in zip(paths, digests, strict=True):
        name = path.name if contents[path.name] == 1 else name_with_hash(path, digest)
        assets.append(Asset(os.fsencode(name).decode(errors="backslashreplace"), path.absolute(), digest))
    return assets


def name_with_hash(path: Path, sha256: str) -> str:
    return f"{path.stem}-{sha256[:8]}{path.suffix}"


def portable(path: Path) -> str:
    """How a manifest spells the place of a file."""
    path = Path(os.path.abspath(path))
    return path.name if path.parent == Path.cwd() else without_folders(str(path))


def without_folders(spelling: str, is_folder: bool = False) -> str:
    """A path as a dataset may pass it on, with FOLDER for all folders of the user's own. Bundled names stay."""
    if Path(spelling).is_absolute() and (absolute := Path(os.path.normpath(spelling))).is_relative_to(PACKAGE):
        return BUNDLED_PREFIX + absolute.relative_to(PACKAGE).as_posix()
    path = PureWindowsPath(spelling)  # which takes either kind of slash
    if spelling.startswith(BUNDLED_PREFIX) or _BUNDLED_FOLDERS.issuperset(path.parts if is_folder else path.parts[:-1]):
        return spelling
    return FOLDER if is_folder else f"{FOLDER}/{path.name}"


def without_places(value: str) -> str:
    """A value that is not known to be a path, but may be or list one, as a plug-in's flag or a user's column may."""
    return _PLACES.sub(lambda place: f"{FOLDER}/{PureWindowsPath(_OF_AN_ADDRESS.sub('', place[0])).name}", value)


def local(spelling: str) -> Path:
    """The path that a manifest spells."""
    if spelling.startswith(BUNDLED_PREFIX):
        return PACKAGE / spelling.removeprefix(BUNDLED_PREFIX)
    return Path(os.path.expanduser(spelling))
