"""Parquet, with the image columns of Hugging Face's `datasets`."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, BinaryIO

from glyphmill.dataset.stores.common import FIELDS, Damaged, Item, Labels, Missing, NumberedFiles, extra, reading
from glyphmill.errors import GlyphmillError

# To read one image is to read its whole row group.
_ROWS_A_GROUP, _BYTES_A_GROUP = 200, 2**20
_OPEN_FILES = 64


class ParquetStore(NumberedFiles):
    needs, suffix = "pyarrow", ".parquet"

    def __init__(self, *place: Any) -> None:
        super().__init__(*place)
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
        arrow = extra("pyarrow")
        images = [FIELDS[column] for column in first.files]
        texts = [*first.row, *(["boxes"] if first.boxes is not None else [])]
        self.check_columns(list(first.row), first.boxes is not None)
        features = {name: {"_type": "Image"} for name in images}
        features |= {name: {"dtype": "string", "_type": "Value"} for name in texts}
        image = arrow.struct([("bytes", arrow.binary()), ("path", arrow.string())])
        self._schema = arrow.schema(
            [*((name, image) for name in images), *((name, arrow.string()) for name in texts)],
            {"huggingface": json.dumps({"info": {"features": features}})},
        )
        self._group: list[dict[str, Any]] = []
        self._group_bytes = 0
        self._writer = extra("pyarrow.parquet").ParquetWriter(
            file, self._schema, use_dictionary=texts, write_statistics=False
        )
        try:
            yield
            self._write_group()
            self._writer.close()
        finally:  # Left open, it would try to end the file when it is collected.
            with suppress(OSError):
                self._writer.close()
            self._writer.is_open = False

    def _write(self, item: Item) -> None:
        record: dict[str, Any] = dict(item.row)
        for column, data in item.files.items():
            record[FIELDS[column]] = {"bytes": data, "path": item.row.get(column)}
            self._group_bytes += len(data)
        if item.boxes is not None:
            record["boxes"] = json.dumps(item.boxes)
        self._group.append(record)
        if len(self._group) == _ROWS_A_GROUP or self._group_bytes > _BYTES_A_GROUP:
            self._write_group()

    def _write_group(self) -> None:
        if self._group:
            self._writer.write_table(extra("pyarrow").Table.from_pylist(self._group, self._schema))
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
            for group in range(file.num_row_groups):
                for row in file.read_row_group(group, names, use_threads=False).to_pylist():
                    boxes = json.loads(row.pop("boxes", "null"))
                    yield row["text"], row, boxes


def _reading(path: Path) -> AbstractContextManager[None]:
    return reading(path, extra("pyarrow").ArrowException, OSError, LookupError)


def _open(path: Path) -> tuple[Any, list[int]]:
    """The file, and the row at which each of its groups starts. Arrow's threads would not survive a fork."""
    file = extra("pyarrow.parquet").ParquetFile(extra("pyarrow").OSFile(bytes(path)), pre_buffer=False)
    sizes = (file.metadata.row_group(group).num_rows for group in range(file.num_row_groups))
    return file, list(accumulate(sizes, initial=0))
