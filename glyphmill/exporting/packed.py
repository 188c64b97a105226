"""LMDB, Parquet and WebDataset. They hold any label, with the whole row, the masks and the stored boxes."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from glyphmill.dataset.column_types import TEXT, WHOLE, Types
from glyphmill.dataset.decoding import checked
from glyphmill.dataset.schema import types_of_dataset
from glyphmill.dataset.stores import common, formats
from glyphmill.dataset.stores.parquet_store import ParquetStore
from glyphmill.exporting import cutting
from glyphmill.exporting.options import UNCUT
from glyphmill.exporting.writer import Item, Writer
from glyphmill.text.label_order import LOGICAL, STORED, VISUAL, label_in
from glyphmill.values import WRITER


class Packed(Writer):
    OPTIONS: ClassVar[Mapping[str, Any]] = {"label_order": STORED, "cut": UNCUT}
    KEEPS_BOXES = True
    STORE: ClassVar[str]  # the packed format

    def __post_init__(self) -> None:
        super().__post_init__()
        formats.check_installed(self.STORE)
        self._stores: dict[str, common.Store] = {}

    def needs_boxes(self, row: Mapping[str, str]) -> bool:
        return bool(self.options["cut"] != UNCUT)

    def cuts(self, item: Item) -> str:
        return str(self.options["cut"]) if self.needs_boxes(item.row) else ""

    def refusal(self, item: Item) -> str:
        is_reordered = self.label_order == VISUAL and item.label != label_in(LOGICAL, item.row)
        return "its visual order depends on where it was wrapped" if is_reordered and item.row.get("wrap") else ""

    def add(self, item: Item, part: str) -> None:
        if part not in self._stores:
            self._stores[part] = self.files.enter_context(self._store(part))
        self._stores[part].add(self._packed(item))

    def _packed(self, item: Item) -> common.Item:
        row, order = {**item.row, "text": item.label}, self.label_order
        if order == VISUAL:
            row["logical_text"] = label_in(LOGICAL, item.row)
        elif order == LOGICAL:
            row.pop("logical_text", None)
        files = {"image_name": item.image.data} if item.image else self._stored_files(row)
        return common.Item(row, files, item.boxes)

    def _store(self, part: str) -> common.Store:
        return formats.PACKED[self.STORE](self.folder / part, part)

    def _stored_files(self, row: Mapping[str, str]) -> dict[str, bytes]:
        files = {column: self.dataset.file(row, column) for column in self.dataset.file_columns}
        for column, data in files.items():
            checked(data, row[column])
        return files


class WebDataset(Packed):
    STORE = "webdataset"


class Parquet(Packed):
    STORE = "parquet"

    @cached_property
    def types(self) -> Types:
        """Of every column that a row may have, in any part."""
        types = {**types_of_dataset(self.dataset), "logical_text": TEXT}
        if self.options["cut"] == UNCUT:
            return types
        numbers = {"source_start": WHOLE, "source_end": WHOLE, WRITER: types.get(WRITER, WHOLE)}
        return dict.fromkeys([*cutting.COLUMNS, "logical_text"], TEXT) | numbers

    def _store(self, part: str) -> common.Store:
        return ParquetStore(self.folder / part, part, types=self.types)


class Lmdb(Packed):
    STORE = "lmdb"

    def finish(self, parts: Sequence[str]) -> None:
        super().finish(parts)
        self.report_labels()
        if "\n" in self.characters:
            self.advice.append("Some labels have several lines. For a recogniser, export with --cut lines.")
        folder = "rename validation/ to val/" if "validation" in parts else "add an LMDB called val/"
        self.advice.append(
            f"For PARSeq, {folder}, and set data.train_dir to '.', model.max_label_length to {self.longest} "
            "or more, and model.charset_train and model.charset_test to the characters of export.json. Set "
            "data.normalize_unicode and data.remove_whitespace to false, or it strips spaces and all but ASCII."
        )
