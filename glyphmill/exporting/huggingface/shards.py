"""The Parquet files of one part. Beside the typed row they hold class labels, and boxes as nested values."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from glyphmill.dataset.column_types import Types
from glyphmill.dataset.reading import StoredDataset
from glyphmill.dataset.stores.common import Item, extra
from glyphmill.dataset.stores.parquet_store import ParquetStore
from glyphmill.page import BLOCKS

# A file's footer is held in memory until its end, and grows with its rows.
MOST_BYTES, MOST_ROWS = 250 * 2**20, 50_000
_OF_A_TEXT = ("text", "start", "end", "polygon", "ignore")
_KEYS = {
    "lines": (*_OF_A_TEXT, "baseline", "block"),
    "words": _OF_A_TEXT,
    "clusters": _OF_A_TEXT,
    "spans": (*_OF_A_TEXT, "styles", "size"),
    "blocks": ("kind", "polygon", "parent", "field", "value", "row", "column", "row_span", "column_span"),
}
_UNSAID = {"ignore": False, "row_span": 1, "column_span": 1}  # boxes.jsonl leaves these out


def levels_in(dataset: StoredDataset) -> list[str]:
    """The kinds of box that its images can have."""
    stored = {*dataset.box_levels, "blocks"} if dataset.has_boxes else set()
    if BLOCKS not in dataset.columns:
        stored -= {"blocks"} if "spans" in dataset.columns else {"blocks", "spans"}
    return [level for level in _KEYS if level in stored]


def box_column(level: str) -> str:
    return f"{level.removesuffix('s')}_boxes"


class Shards(ParquetStore):
    def __init__(
        self, folder: Path, name: str, types: Types, classes: Mapping[str, Sequence[str]], levels: Sequence[str]
    ) -> None:
        """`classes` has the names for each column of class numbers, and `levels` the kinds of box."""
        super().__init__(folder, name, types=types)
        self._classes, self._levels = classes, levels
        self.files: list[Path] = []
        self.present: dict[str, set[str]] = {name: set() for name in classes}  # the class numbers that occur
        self.image_bytes = 0  # in all files
        self._rows = self._bytes = 0

    @property
    def schema(self) -> Any:
        return self._schema

    def add(self, item: Item) -> None:
        """Files end by their size too, since a page is a thousand times as large as a character."""
        if not self._rows:
            self.files.append(self.folder / f"{self.name}-{len(self.files):05d}{self.suffix}")
            self._unfinished.enter_context(self._drafting(self.files[-1], item._replace(boxes=None)))
        self._write(item)
        for name, numbers in self.present.items():
            numbers.update(filter(None, [item.row[name]]))
        self.count, self._rows = self.count + 1, self._rows + 1
        self._bytes += (size := sum(map(len, item.files.values())))
        self.image_bytes += size
        if self._rows == MOST_ROWS or self._bytes >= MOST_BYTES:
            self._unfinished.close()
            self._rows = self._bytes = 0

    def _schema_of(self, first: Item) -> Any:
        schema, arrow = super()._schema_of(first), extra("pyarrow")
        points = arrow.list_(arrow.list_(arrow.float64()))
        types = dict.fromkeys(["text", "kind", "field", "value"], arrow.string()) | {"ignore": arrow.bool_()}
        types |= {"polygon": points, "baseline": points, "styles": arrow.list_(arrow.string()), "size": arrow.float64()}
        for level in self._levels:
            box = arrow.struct([(key, types.get(key, arrow.int64())) for key in _KEYS[level]])
            schema = schema.append(arrow.field(box_column(level), arrow.list_(box)))
        about = json.loads(schema.metadata[b"huggingface"])
        about["info"]["features"] |= {
            name: {"_type": "ClassLabel", "names": own} for name, own in self._classes.items()
        }
        return schema.with_metadata(schema.metadata | {b"huggingface": json.dumps(about)})

    def _columns_of(self, items: Sequence[Item]) -> dict[str, list[Any]]:
        columns = super()._columns_of([item._replace(boxes=None) for item in items])
        columns["text"] = [item.row["text"] for item in items]  # That of a blank page is empty, and not unknown.
        for level in self._levels:
            of_each = ((item.boxes or {}).get(level, ()) for item in items)
            columns[box_column(level)] = [[_UNSAID | box for box in boxes] for boxes in of_each]
        return columns
