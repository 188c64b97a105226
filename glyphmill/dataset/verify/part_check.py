"""Checking one folder's files against its table, its checksums and its manifest."""

from array import array
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np

from glyphmill.dataset import tables
from glyphmill.dataset.arrangement import index_in
from glyphmill.dataset.decoding import if_whole
from glyphmill.dataset.edited_rows import Edits
from glyphmill.dataset.links import check_inside, entries_under
from glyphmill.dataset.manifest import HASHED, hashes
from glyphmill.dataset.part import Part
from glyphmill.dataset.stores.common import Cells, Damaged, Missing
from glyphmill.dataset.stores.formats import check_installed
from glyphmill.errors import GlyphmillError

_BATCH = 10_000


class Problem(NamedTuple):
    kind: str  # missing, extra, damaged, mismatched, unfinished or unchecked
    message: str


class PartCheck:
    def __init__(self, part: Part) -> None:
        check_installed(part.arrangement.format)
        self._part, self.rows = part, 0
        self._manifest, self._hashes = part.manifest or {}, hashes(part.folder)
        self._names = array("q")  # The hashes of the loose files' names take far less room than the names.
        self._unreadable: set[int] = set()  # the numbers of packed files

    def problems(self) -> Iterator[Problem]:
        part = self._part
        for key in (key for key in HASHED if key in self._manifest):
            if key not in self._hashes:
                yield Problem("missing", f"{part.folder / HASHED[key]} is missing.")
            elif self._manifest[key] != self._hashes[key] and not self._is_only_saved_again(key):
                yield Problem("mismatched", f"{part.folder / HASHED[key]} has changed since it was written.")
        if "labels_sha256" not in self._hashes:
            return
        try:
            yield from self._packed_files() if part.is_packed else ()
            yield from self._rows()
            yield from self._extra_files()
        except GlyphmillError as error:
            yield Problem("damaged", str(error))

    def _is_only_saved_again(self, key: str) -> bool:
        part = self._part
        with suppress(GlyphmillError):  # What cannot be read has changed.
            if key == "labels_sha256":
                return not any(is_edited for _, is_edited in Edits(part))
            if key == "boxes_sha256" and part.checksums.usable:
                found = ((index_in(row["image_name"]), boxes) for row, boxes in part.with_boxes(part.numbered_rows()))
                return not any(part.checksums.differences(index, None, None, boxes) for index, boxes in found)
        return key == "checksums_sha256" and part.checksums.usable

    def _packed_files(self) -> Iterator[Problem]:
        """They hold their own copy of the labels, which is the one that trainers read."""
        part, count = self._part, len(self._part.indices)
        size = part.arrangement.rows_a_file or count
        for number, path in enumerate(part.store.paths(count)):
            self._names.append(hash(path.name))
            first, found = number * size, 0
            try:
                for found, (label, row, boxes) in enumerate(part.store.labels(path), 1):
                    index = part.indices.start + first + found - 1
                    renamed = part.as_written and list(row) != part.header[1:]
                    changed = part.checksums.usable and part.checksums.differences(index, row, {}, boxes)
                    if renamed or changed or label != row.get("text"):
                        yield Problem("mismatched", f"{path} holds other labels for sample {index} than were written.")
            except (Missing, Damaged) as error:
                self._unreadable.add(number)
                yield Problem("missing" if isinstance(error, Missing) else "damaged", str(error))
                continue
            if found != (expected := min(size, count - first)):
                kind = "missing" if found < expected else "extra"
                yield Problem(kind, f"{path} holds {found:,} samples, not {expected:,}.")

    def _rows(self) -> Iterator[Problem]:
        part, table = self._part, self._part.folder / tables.LABELS
        listed = np.zeros(len(part.indices), bool)
        may_differ = part.checksums.usable and not part.as_written
        for row, is_edited in Edits(part) if may_differ else zip(part.numbered_rows(), repeat(False)):
            self.rows += 1
            index = index_in(name := row["image_name"])
            if index is not None and index in part.indices:
                if listed[index - part.indices.start]:
                    yield Problem("extra", f"{table} has another row for {name}.")
                listed[index - part.indices.start] = True
            if is_edited:
                yield Problem("mismatched", f"The row of {name} is not the one that was written.")
            position = (index or 0) - part.indices.start
            if position // (part.arrangement.rows_a_file or len(part.indices) or 1) not in self._unreadable:
                for column in part.file_columns:
                    yield from self._file(row, column, index)
        for position in map(int, np.flatnonzero(~listed)):
            yield Problem("missing", f"{table} has no row for sample {part.indices[position]}.")
        if not self.rows and not part.manifest:
            yield Problem("missing", f"{table} has no rows.")

    def _file(self, row: Cells, column: str, index: int | None) -> Iterator[Problem]:
        part = self._part
        if not (name := row[column]) and column != "image_name" and not part.manifest:
            return  # OmniPrint merges datasets with masks and without.
        if not part.is_packed:
            self._names.append(hash(name))
        try:
            data = part.file(name, column)
        except (GlyphmillError, OSError) as error:
            yield Problem("missing" if isinstance(error, Missing) else "damaged", str(error))
            return
        if part.checksums.usable and not part.checksums.differences(index, None, {column: data}):
            return
        where = f"{name} in {part.store.path((index or 0) - part.indices.start) if part.is_packed else part.folder}"
        if (image := if_whole(data)) is None:
            yield Problem("damaged", f"{where} is not a whole image.")
        elif part.checksums.usable:
            yield Problem("mismatched", f"{where} is not the image that was written for its row.")
        elif not part.manifest:
            size = [row.get(f"image_{side}_resolution", "") for side in ("width", "height")]
            if all(size) and [side.removesuffix(".0") for side in size] != list(map(str, image.size)):
                yield Problem("mismatched", f"{where} is {image.width} x {image.height}, not {' x '.join(size)}.")

    def _extra_files(self) -> Iterator[Problem]:
        known, data = np.frombuffer(self._names, np.int64), self._part.folder / "data"
        known.sort()
        if not self._part.manifest and (twice := np.count_nonzero(known[1:] == known[:-1])):
            yield Problem("extra", f"{self._part.folder / tables.LABELS} names {twice:,} of its files twice.")
        check_inside(data, self._part.folder)
        found = entries_under(data) if data.is_dir() else ()
        names = (name for name, _ in found if "/." not in f"/{name}")
        while batch := list(islice(names, _BATCH)):
            hashed = np.fromiter(map(hash, batch), np.int64)
            for at in np.flatnonzero(known.searchsorted(hashed) == known.searchsorted(hashed, "right")):
                if (batch[at], self._part.arrangement.format) != ("lock.mdb", "lmdb"):  # Readers leave that.
                    yield Problem("extra", f"{data / batch[at]} belongs to no row.")
