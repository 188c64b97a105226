"""`checksums.txt`: a line for each sample, with the CRC-32 of its row, of each of its files, and of its boxes.

From format 3 on, the sum of `row_sums.py` follows. Lines are of one length, so a sample's is found without an index.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from deflate import crc32

from glyphmill.dataset import tables
from glyphmill.dataset.arrangement import file_endings
from glyphmill.dataset.stores.common import Cells

ROW_SUM = "row sum"
_LINES_A_READ = 64


class Checksums:
    def __init__(self, folder: Path, manifest: Mapping[str, Any], indices: range) -> None:
        self._manifest, self._path, self._indices = manifest, folder / tables.CHECKSUMS, indices
        recipe = {"extension": ""} | self._manifest.get("recipe", {})
        self.words = ["row", *file_endings(recipe), *(["boxes"] if recipe.get("output_boxes") else [])]
        self.words += [ROW_SUM] if self._manifest.get("format_version", 0) >= 3 else []
        self._last_read = -1, list[bytes]()

    @cached_property
    def usable(self) -> bool:
        """Whether the manifest of a finished folder vouches for them. Git on Windows may have changed the line ends."""
        if "checksums_sha256" not in self._manifest or not self._path.is_file():
            return False
        digest = hashlib.sha256()
        with self._path.open("rb") as file:
            for chunk in iter(partial(file.read, 2**20), b""):
                if chunk.translate(None, b"0123456789abcdef \r\n"):
                    return False
                digest.update(chunk.replace(b"\r", b""))
        return bool(digest.hexdigest() == self._manifest["checksums_sha256"])

    def lines(self, contents: Sequence[Sequence[bytes]], sums: Iterable[int]) -> bytes:
        """For some samples, from their rows, files and boxes, and from their `row_sums`."""
        words = [*(map(crc32, column) for column in contents), *([sums] if ROW_SUM in self.words else [])]
        line = b" ".join([b"%08x"] * len(words)) + b"\n"
        return b"".join(map(line.__mod__, zip(*words, strict=True)))

    def of(self, index: int | None) -> dict[str, bytes]:
        """A sample's checksums, by what each is of. Empty if there is no such sample."""
        if index is None or index not in self._indices:
            return {}
        number, at = divmod(index - self._indices.start, _LINES_A_READ)
        if (last_read := self._last_read)[0] != number:
            with self._path.open("rb") as file:
                size = _LINES_A_READ * len(file.readline(256))
                file.seek(number * size)
                last_read = self._last_read = number, file.read(size).splitlines()
        return dict(zip(self.words, b"".join(last_read[1][at : at + 1]).split(), strict=False))

    def differences(
        self,
        index: int | None,
        row: Cells | None,
        files: Mapping[str, bytes] | None = None,
        boxes: dict[str, Any] | None = None,
    ) -> list[str]:
        """Which of those given are not exactly as they were written: "row", the columns of files, "boxes"."""
        contents = dict(files or {})
        if row is not None:  # Without its number, and however the table was quoted.
            contents["row"] = tables.record(cell for name, cell in row.items() if name)
        if boxes is not None:
            contents["boxes"] = tables.boxes_line(boxes)
        recorded = self.of(index)
        return [name for name, data in contents.items() if b"%08x" % crc32(data) != recorded.get(name)]
