"""Which rows of a table no longer say what was written.

Saving a table again is no edit. Nor is deleting or sorting rows, or adding a column that drawing does not read.
"""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from glyphmill.dataset import tables
from glyphmill.dataset.arrangement import index_in
from glyphmill.dataset.checksums import ROW_SUM
from glyphmill.dataset.part import Part
from glyphmill.dataset.row_sums import agree, respelled, row_sums
from glyphmill.dataset.stores.common import Cells
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import load_pipeline

_BLOCK_ROWS, _TRIAL_ROWS = 1024, 32


class Edits:
    """Of a finished folder with a manifest."""

    def __init__(self, part: Part) -> None:
        self._part, self._checksums, self._manifest = part, part.checksums, part.manifest or {}
        written = self._manifest.get("columns") or self._likely_columns()
        self._columns = [name for name in written if name in part.header]
        self.lost_columns = [name for name in written if name not in part.header]
        added = {name for name in part.header if name and name not in written}
        self._drawn = added & column_options(load_pipeline()).keys()
        self.users_columns = added - self._drawn

    def __iter__(self) -> Iterator[tuple[Cells, bool]]:
        """Each row, and whether it was edited. Without checksums, an edit anywhere may be in any row."""
        all_same = not self._checksums.usable and self._gives_the_written_bytes()
        rows = self._part.numbered_rows()
        while block := list(islice(rows, _BLOCK_ROWS)):
            same = self._same(block, self._columns) if self._checksums.usable else [all_same] * len(block)
            for row, is_same in zip(block, same, strict=True):
                yield row, not is_same or any(map(row.get, self._drawn))

    def _same(self, rows: Sequence[Cells], columns: Sequence[str]) -> list[bool]:
        indices = [index_in(row["image_name"]) for row in rows]
        cells = [{name: respelled(name, row[name]) for name in columns} for row in rows]
        if ROW_SUM not in self._checksums.words:
            return [not self._checksums.differences(index, row) for index, row in zip(indices, cells, strict=True)]
        recorded = np.array([int(self._checksums.of(index).get(ROW_SUM, b"-1"), 16) for index in indices])
        found = row_sums({name: [row[name] for row in cells] for name in columns}, len(rows))
        return list(agree(found, recorded) & (recorded >= 0))

    def _likely_columns(self) -> list[str]:
        """Before format 3 a manifest does not list them. The checksums tell which of ours the user added."""
        known = self._part.known_columns
        known.update(name for plugin in self._manifest["plugins"].values() for name in plugin.get("columns", ()))
        ours = tables.ordered(known.intersection(self._part.header))
        if not self._checksums.usable:
            return ours
        guesses = [ours, tables.ordered(filter(None, self._part.header))]
        guesses += [[name for name in ours if name != added] for added in ours]
        rows = list(islice(self._part.numbered_rows(), _TRIAL_ROWS))
        return max(guesses, key=lambda columns: sum(self._same(rows, columns)))

    def _gives_the_written_bytes(self) -> bool:
        digest = hashlib.sha256(tables.header_line(self._columns))
        for index, row in enumerate(self._part.numbered_rows(), self._part.indices.start):
            digest.update(b"%d\t%b\n" % (index, tables.record(respelled(n, row[n]) for n in self._columns)))
        return bool(digest.hexdigest() == self._manifest.get("labels_sha256"))
