"""Parquet, with typed label columns, and the image columns of Hugging Face's `datasets`."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, BinaryIO

from glyphmill.dataset.column_types import TEXT, names_of, types_named
from glyphmill.dataset.stores.common import FIELDS, Damaged, Item, Labels, Missing, NumberedFiles, extra, reading
from glyphmill.dataset.stores.spellings import Spellings
from glyphmill.errors import GlyphmillError

# To read one image is to read its whole row group.
_ROWS_A_GROUP, _BYTES_A_GROUP = 200, 2**20
_OPEN_FILES = 64
_TYPES, _SPELLINGS = b"glyphmill.column_types", b"glyphmill.spellings"  # in a file's metadata


class ParquetStore(NumberedFiles):
    """Without `types`, all cells are strings, even empty ones, as they were before format 4."""

    needs, suffix = "pyarrow", ".parquet"

    def __init__(self, *place: Any, **labels: Any) -> None:
        super().__init__(*place, **labels)
        self._open = lru_cache(_OPEN_FILES)(_open)
        self._groups: dict[str, tuple[int, Any]] = {}  # by column, the last group read and its first position

    @staticmethod
    def check_columns(columns: Sequence[str], has_boxes: bool) -> None:
        ours = [*(FIELDS[name] for name in columns if name in FIELDS), *["boxes"] * has_boxes]
        if taken := [name for name in ours if name in columns]:
            raise GlyphmillError(f"Parquet keeps the column {taken[0]} for itself. Give yours another title.")

    def _is_whole(self, path: Path) -> bool:
        with suppress(Missing, Damaged), _reading(path):
            return bool(extra("pyarrow.parquet").read_metadata(path).num_rows)
        return False

    @contextmanager
    def _writing(self, file: BinaryIO, first: Item) -> Iterator[None]:
        self.check_columns(list(first.row), first.boxes is not None)
        self._spellings = {name: Spellings(self.types[name]) for name in first.row} if self.types else {}
        self._schema = self._schema_of(first)
        self._group: list[Item] = []
        self._group_bytes = 0
        repeated = [f"{own.name}.list.element" if own.type.num_fields else own.name for own in self._schema]
        self._writer = extra("pyarrow.parquet").ParquetWriter(
            file, self._schema, use_dictionary=repeated, write_statistics=False
        )
        try:
            yield
            self._write_group()
            changes = {name: list(own.changes.items()) for name, own in self._spellings.items() if own.changes}
            self._writer.add_key_value_metadata({_SPELLINGS: json.dumps(changes)})
            self._writer.close()
        finally:  # Left open, it would try to end the file when it is collected.
            with suppress(OSError):
                self._writer.close()
            self._writer.is_open = False

    def _schema_of(self, first: Item) -> Any:
        """A list has no fixed size here, since older versions of Arrow cannot read such a one that is null."""
        arrow, types = extra("pyarrow"), {name: own.type for name, own in self._spellings.items()}
        image = arrow.struct([("bytes", arrow.binary()), ("path", arrow.string())])
        fields = {FIELDS[column]: image for column in first.files}
        features = {name: {"_type": "Image"} for name in fields}  # `datasets` infers those of other columns.
        for name in (*first.row, *["boxes"] * (first.boxes is not None)):
            item = arrow.type_for_alias((own := types.get(name, TEXT)).dtype)
            fields[name] = arrow.list_(item) if own.list_of else item
        metadata = {"huggingface": {"info": {"features": features}}, _TYPES: names_of(types)}
        return arrow.schema(fields.items(), {key: json.dumps(own) for key, own in metadata.items()})

    def _columns_of(self, items: Sequence[Item]) -> dict[str, list[Any]]:
        """The values of a row group, for each field of the schema."""
        columns: dict[str, list[Any]] = {
            FIELDS[column]: [{"bytes": item.files[column], "path": item.row.get(column)} for item in items]
            for column in items[0].files
        }
        for name in items[0].row:
            cells = [item.row[name] for item in items]
            try:
                columns[name] = self._spellings[name].values(cells) if self._spellings else cells
            except ValueError:
                own = self._spellings[name].type
                odd = next(cell for cell in cells if not own.holds([cell]))
                raise GlyphmillError(
                    f"Parquet holds the column {name} as {own.name}, but one of its cells is {odd[:80]!r}. "
                    "Have the plug-in give that column one type of value, or choose another --format."
                ) from None
        if items[0].boxes is not None:
            columns["boxes"] = [json.dumps(item.boxes) for item in items]
        return columns

    def _write(self, item: Item) -> None:
        self._group.append(item)
        self._group_bytes += sum(map(len, item.files.values()))
        if len(self._group) == _ROWS_A_GROUP or self._group_bytes > _BYTES_A_GROUP:
            self._write_group()

    def _write_group(self) -> None:
        if self._group:
            self._writer.write_table(extra("pyarrow").Table.from_pydict(self._columns_of(self._group), self._schema))
        self._group, self._group_bytes = [], 0

    def read(self, position: int, column: str) -> bytes:
        first, files = self._groups.get(column, (0, ()))
        if not first <= position < first + len(files):
            path, at = self.path(position), position % self.rows_a_file
            with _reading(path):
                file, starts = self._open(path)
                if at >= starts[-1]:
                    raise Missing(f"{path} has no row {at}.")
                group = bisect_right(starts, at) - 1
                table = file.read_row_group(group, [f"{FIELDS[column]}.bytes"], use_threads=False)
                first, files = position - at + starts[group], table.column(0).combine_chunks().field("bytes")
            self._groups[column] = first, files
        return files[position - first].as_py() or b""

    def labels(self, path: Path) -> Labels:
        with _reading(path):
            file = _open(path)[0]
            names = [name for name in file.schema_arrow.names if name not in FIELDS.values()]
            types, changes = (json.loads((file.metadata.metadata or {}).get(key, "{}")) for key in (_TYPES, _SPELLINGS))
            spellings = {name: Spellings(own, changes.get(name, ())) for name, own in types_named(types).items()}
            for group in range(file.num_row_groups):
                columns = file.read_row_group(group, names, use_threads=False).to_pydict()
                columns |= {name: own.cells(columns[name]) for name, own in spellings.items()}
                for cells in zip(*columns.values(), strict=True):
                    row = dict(zip(columns, cells, strict=True))
                    boxes = json.loads(row.pop("boxes", "null"))
                    yield row["text"], row, boxes


def _reading(path: Path) -> AbstractContextManager[None]:
    return reading(path, extra("pyarrow").ArrowException, OSError, LookupError, TypeError, ValueError)


def _open(path: Path) -> tuple[Any, list[int]]:
    """The file, and the row at which each of its groups starts. Arrow's threads would not survive a fork."""
    file = extra("pyarrow.parquet").ParquetFile(extra("pyarrow").OSFile(bytes(path)), pre_buffer=False)
    sizes = (file.metadata.row_group(group).num_rows for group in range(file.num_row_groups))
    return file, list(accumulate(sizes, initial=0))
