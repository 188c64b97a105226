"""What a typed column needs to give back its cells exactly, as the checksums of rows ask.

Most cells are spelled as `str` spells their values. For the others, such as `0` among floats, a file lists each row
from which on a value is spelled in another way than before.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from glyphmill.dataset.column_types import ColumnType


class Spellings:
    """Of one column of one file, whose rows pass through it in order."""

    def __init__(self, kind: ColumnType, changes: Iterable[tuple[int, str]] = ()) -> None:
        self.type, self.changes = kind, dict(changes)
        self._current: dict[Any, str] = {None: ""}
        self._count = 0

    def values(self, cells: Sequence[str]) -> list[Any]:
        values = self.type.values(cells)
        if any(self._cell(value) != cell for cell, value in values.items()):
            for row, cell in enumerate(cells, self._count):
                if self._cell(values[cell]) != cell:
                    self._current[values[cell]] = self.changes[row] = cell
        self._count += len(cells)
        return list(map(values.__getitem__, cells))

    def cells(self, values: Sequence[Any]) -> list[str]:
        """The reverse of `values`. A list may come as a plain one."""
        cells, list_of = [], self.type.list_of
        for row, value in enumerate(values, self._count):
            if cell := self.changes.get(row):
                self._current[self.type.value(cell)] = cell
            cells.append(self._cell(list_of(value) if list_of and value is not None else value))
        self._count += len(values)
        return cells

    def _cell(self, value: Any) -> str:
        return self._current[value] if value in self._current else str(value)
