"""LMDB, Parquet and WebDataset. They hold any label, with the whole row, the masks and the stored boxes."""

from collections.abc import Sequence

from glyphmill.dataset.decoding import checked
from glyphmill.dataset.stores import common, formats
from glyphmill.exporting.writer import Item, Writer
from glyphmill.text.label_order import LOGICAL, VISUAL, label_in


class Packed(Writer):
    KEEPS_BOXES = True

    def __post_init__(self) -> None:
        super().__post_init__()
        formats.check_installed(self.format)
        self._stores: dict[str, common.Store] = {}

    def refusal(self, item: Item) -> str:
        is_reordered = self.options["label_order"] == VISUAL and item.label != label_in(LOGICAL, item.row)
        return "its visual order depends on where it was wrapped" if is_reordered and item.row.get("wrap") else ""

    def add(self, item: Item, part: str) -> None:
        if part not in self._stores:
            self._stores[part] = self.files.enter_context(formats.PACKED[self.format](self.folder / part, part))
        row, order = {**item.row, "text": item.label}, self.options["label_order"]
        if order == VISUAL:
            row["logical_text"] = label_in(LOGICAL, item.row)
        elif order == LOGICAL:
            row.pop("logical_text", None)
        files = {column: self.dataset.file(row, column) for column in self.dataset.file_columns}
        for column, data in files.items():
            checked(data, row[column])
        self._stores[part].add(common.Item(row, files, item.boxes))


class Lmdb(Packed):
    def finish(self, parts: Sequence[str]) -> None:
        super().finish(parts)
        self.report_labels()
        folder = "rename validation/ to val/" if "validation" in parts else "add an LMDB called val/"
        self.advice.append(
            f"For PARSeq, {folder}, and set data.train_dir to '.', model.max_label_length to {self.longest} "
            "or more, and model.charset_train and model.charset_test to the characters of export.json. Set "
            "data.normalize_unicode and data.remove_whitespace to false, or it strips spaces and all but ASCII."
        )
