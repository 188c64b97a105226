"""`--to huggingface`. The folder is meant to be published, so nothing in it tells the folders of its maker."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from glyphmill.dataset.column_types import WHOLE
from glyphmill.dataset.stores import common
from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.exporting.huggingface.card import card
from glyphmill.exporting.huggingface.classes import class_columns
from glyphmill.exporting.huggingface.credits import Credits
from glyphmill.exporting.huggingface.croissant import croissant
from glyphmill.exporting.huggingface.description import Column, Description
from glyphmill.exporting.huggingface.markup import plain
from glyphmill.exporting.huggingface.meanings import meanings
from glyphmill.exporting.huggingface.pictures import Pictures
from glyphmill.exporting.huggingface.remaking import origins, remaking
from glyphmill.exporting.huggingface.shards import Shards, box_column, levels_in
from glyphmill.exporting.options import UNCUT
from glyphmill.exporting.packed import Parquet
from glyphmill.exporting.splits import NONE
from glyphmill.exporting.writer import Item
from glyphmill.page import BLOCKS, TEXTS, is_page
from glyphmill.recipes.design_options import factors_of
from glyphmill.system.assets import FOLDER, without_places
from glyphmill.text.label_order import label_in
from glyphmill.text.unicode import NEUTRAL_SCRIPTS, grapheme_count, script_name, script_of

_HOLD_LABELS = ("text", "logical_text", "look_alikes", TEXTS, BLOCKS)  # where /usr/bin is what the image shows
_PARTINGS = {
    NONE: "",
    "image": "The images were split at random, so the splits may share texts and fonts.",
    "font": "No two splits share a font family.",
    "text": "No two splits share a text.",
    "class": "No two splits share a class.",
    "document": "The splits hold different documents, or different stretches of one.",
    "image_split": "Each image was given its split when it was made.",
    "split": "The column split decides the splits.",
}


class HuggingFace(Parquet):
    OPTIONS: ClassVar[Mapping[str, Any]] = {**Parquet.OPTIONS, "label_name": None, "licence": None}

    def __post_init__(self) -> None:
        super().__post_init__()
        columns, is_cut = self.dataset.columns, self.options["cut"] != UNCUT
        if is_cut and self.options["label_name"]:
            raise GlyphmillError("--label_name does not go with --cut, since a cut has a row of its own.")
        self._levels = [] if is_cut else levels_in(self.dataset)
        if taken := [name for name in map(box_column, self._levels) if name in columns]:
            raise GlyphmillError(f"huggingface keeps the column {taken[0]} for itself. Give yours another title.")
        self._with_places, self._labels = set[str](), {*_HOLD_LABELS, self.options["label_name"]}
        self._classes = {} if is_cut else class_columns(self._rows, columns, self.options["label_name"])
        self._names = {name: list(own.numbers) for name, own in self._classes.items()}
        self._credits, self._pictures = Credits(self.dataset, self.given.get("font_dir") or ()), Pictures()
        for row in self.dataset.rows():
            self._credits.add(self._public(row))
        self._shards: dict[str, Shards] = {}
        self._shown = Counter[str]()

    def _rows(self) -> Iterator[Mapping[str, str]]:
        return (self._public(row | {"text": label_in(self.label_order, row)}) for row in self.dataset.rows())

    def _public(self, row: dict[str, str]) -> dict[str, str]:
        """A plug-in's or a table's column may hold paths. Labels stay exact, or two classes could become one."""
        for name, cell in row.items():
            if ("/" in cell or "\\" in cell) and name not in self._labels and (own := without_places(cell)) != cell:
                row[name] = own
                self._with_places.add(name)
        return row

    def _store(self, part: str) -> common.Store:
        types = {**self.types, **dict.fromkeys(self._classes, WHOLE)}
        return self._shards.setdefault(part, Shards(self.folder / "data", part, types, self._names, self._levels))

    def _packed(self, item: Item) -> common.Item:
        row, files, boxes = super()._packed(item)
        row = self._public(row)
        self._pictures.offer(files["image_name"], row["image_name"], item.label)
        self._shown[_kind_of(item)] += 1
        labels = {name: str(own.numbers.get(row[own.of], "")) for name, own in self._classes.items()}
        return common.Item({"text": item.label, **labels, **row}, files, boxes)

    def finish(self, parts: Sequence[str]) -> None:
        super().finish(parts)
        about = self._description(parts)
        pictures, of_pictures = self._pictures.written()
        making, recipes = remaking(self.dataset, self.given, self.name)
        credits, notices, unknown = self._credits.written()
        parting = _PARTINGS.get(self.split_by, f"No two splits share a value of {plain(self.split_by)}.")
        files = {"README.md": card(about, pictures, parting, making, credits), "croissant.json": croissant(about)}
        for path, data in (files | of_pictures | recipes | notices).items():
            self.write(path, data)
        if self._with_places:
            warn(f"Paths in the column {some(sorted(self._with_places))} have {FOLDER} in place of their folders.")
        if unknown:
            self.advice.append(f"The card says that these have no known licence: {some(unknown)}.")
        if not about.licence:
            self.advice.append("The card names no licence for the dataset. Choose one with --licence.")
        self.advice.append("Nothing was uploaded. Read README.md before you publish the folder.")

    def _description(self, parts: Sequence[str]) -> Description:
        columns = [Column.of(field) for field in self._shards[parts[0]].schema]
        factors = [name for own in origins(self.dataset) for name in factors_of(own["recipe"])]
        known = meanings((own.name for own in columns), factors, self.options["cut"] != UNCUT)
        known |= {name: f"The class of the column {own.of}, as a number." for name, own in self._classes.items()}
        scripts = Counter(script for script in map(script_of, sorted(self.characters)) if script not in NEUTRAL_SCRIPTS)
        return Description(
            self.name,
            [own._replace(meaning=known[own.name], classes=self._names.get(own.name, ())) for own in columns],
            {part: self._shards[part].count for part in parts},
            {part: self._shards[part].image_bytes for part in parts},
            {part: len(self._shards[part].present[label]) for label in list(self._classes)[:1] for part in parts},
            " and ".join(kind for kind, count in self._shown.most_common() if count * 5 >= self.count),
            [script_name(script) for script, _ in scripts.most_common()],
            self._credits.languages,
            self.options["licence"],
        )


def _kind_of(item: Item) -> str:
    if is_page(item.row):
        return "pages"
    return "characters" if grapheme_count(item.label) == 1 else "lines" if len(item.label.split()) > 1 else "words"
