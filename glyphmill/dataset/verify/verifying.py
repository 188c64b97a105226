"""Finding what is missing, extra, damaged or mismatched in a stored dataset."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from glyphmill.dataset.manifest import versions
from glyphmill.dataset.part import Part
from glyphmill.dataset.reading import find_parts, missing_shards
from glyphmill.dataset.verify.comparing import differing
from glyphmill.dataset.verify.part_check import PartCheck, Problem
from glyphmill.errors import GlyphmillError, warn
from glyphmill.version import __version__


class Verification:
    """Iterate over it for the problems. `rows` and `methods` then say what was checked."""

    def __init__(self, folder: Path, redraw: bool | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Rows are drawn again if `redraw` says so or, without it, where checksums cannot vouch for them."""
        self._folder, self._parts = folder, find_parts(folder)
        self._redraw, self._options = redraw, options or {}
        self.rows, self.methods = 0, set[str]()

    def __iter__(self) -> Iterator[Problem]:
        if self._parts[0].folder != self._folder.absolute():
            yield from (
                Problem("missing", f"{self._folder / name} is missing.") for name in missing_shards(self._parts)
            )
        for part in self._parts:
            if part.manifest and not part.manifest["complete"]:
                yield Problem("unfinished", f"{part.folder} is unfinished. Run its command again with --resume.")
                continue
            check = PartCheck(part)
            yield from check.problems()
            self.rows += check.rows
            self.methods.add("checksums" if part.checksums.usable else "decoding")
            doubted = part.manifest and (part.manifest.get("edited") or not part.checksums.usable)
            if check.rows and (doubted if self._redraw is None else self._redraw):
                self.methods.add("drawing again")
                try:
                    yield from self._drawn_again(part)
                except GlyphmillError as error:
                    yield Problem("unchecked", f"{part.folder} cannot be drawn again. {error}")

    def _drawn_again(self, part: Part) -> Iterator[Problem]:
        """Another version's images may rightly differ from what this one draws, so they fail only on request."""
        others = " and ".join(sorted(versions(part.manifest) - {__version__})) if part.manifest else ""
        found = differing(part, self._options)
        if not others or self._redraw:
            note = f" It was made with glyphmill {others}, which may have drawn it otherwise." * bool(others)
            yield from (Problem("mismatched", message + note) for message in found)
        elif count := sum(1 for _ in found):
            warn(
                f"{count:,} files of {part.folder} are not what their rows draw today, perhaps only because glyphmill "
                f"{others} made them. --redraw lists them."
            )
