"""What every format is given, and what it must do."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TextIO

from PIL import Image

from glyphmill.dataset.decoding import ImageFile, as_png, decoded, plain_file
from glyphmill.dataset.reading import StoredDataset
from glyphmill.exporting.covering import covered
from glyphmill.exporting.splits import NONE
from glyphmill.text.label_order import LOGICAL, STORED

Boxes = dict[str, Any]  # a line of boxes.jsonl
_MOST_IN_ONE_FOLDER, _IN_A_SUBFOLDER = 100_000, 10_000
_CUTS_AN_IMAGE = 100  # roughly


class Item(NamedTuple):
    number: int  # of its row
    row: Mapping[str, str]
    label: str  # in the order asked for
    boxes: Boxes | None
    cut: int | None = None  # its position among the lines or words that are cut from that row's image
    image: ImageFile | None = None  # in place of the stored one
    flaw: str = ""  # why no format can have it


def stem_of(number: int, cut: int | None) -> str:
    """No text of the user's is ever part of a file's name."""
    return f"{number:09d}" if cut is None else f"{number:09d}_{cut:04d}"


@dataclass
class Writer:
    """One format. It is told of each image in turn, with its part."""

    # The options that it takes, and their defaults.
    OPTIONS: ClassVar[Mapping[str, Any]] = {"label_order": STORED}
    EXTENSIONS: ClassVar[Sequence[str]] = ("png", "jpg")
    KEEPS_BOXES: ClassVar[bool] = False  # if they are stored

    format: str
    dataset: StoredDataset
    options: Mapping[str, Any]  # those that the format takes, with its defaults
    given: Mapping[str, Any]  # all that the user gave
    name: str  # of the folder that the user asked for
    split_by: str
    folder: Path
    files: ExitStack

    def __post_init__(self) -> None:
        self.label_order: str = self.options.get("label_order", LOGICAL)
        self.facts: dict[str, Any] = {}  # for export.json
        self.advice: list[str] = []  # settings without which the trainer would lose labels
        self.characters, self.longest, self.count = set[str](), 0, 0  # of the labels that were added
        self.seen = defaultdict[str, set[Any]](set)  # by part, the kinds of label that a format checks at its finish
        self.counts = Counter[str]()  # of whatever a format numbers or warns of
        self._open: dict[str, TextIO] = {}
        self._endings: dict[TextIO, str] = {}
        self._folders: set[str] = set()

    @property
    def is_split(self) -> bool:
        return self.split_by != NONE

    def needs_boxes(self, row: Mapping[str, str]) -> bool:
        """If they are not stored, the row is drawn again."""
        return False

    def cuts(self, item: Item) -> str:
        """Into lines or words, or ''."""
        return ""

    def refusal(self, item: Item) -> str:
        """Why the format cannot hold it, or ''."""
        return ""

    def add(self, item: Item, part: str) -> None:
        raise NotImplementedError

    def finish(self, parts: Sequence[str]) -> None:
        for file, ending in self._endings.items():
            file.write(ending)

    def survey(self, label: str) -> None:
        self.characters.update(label)
        self.longest, self.count = max(self.longest, len(label)), self.count + 1

    def report_labels(self) -> None:
        """What a trainer's settings must allow for, if it is to keep every label."""
        self.facts |= {"longest_label": self.longest, "characters": "".join(sorted(self.characters))}

    def append(self, path: str, text: str, start: str = "", between: str = "", end: str = "") -> None:
        """Add an entry to a list of labels, which is never held in memory."""
        if file := self._open.get(path):
            file.write(between + text)
            return
        file = self._open[path] = self.files.enter_context(self._made(path).open("x", encoding="utf-8", newline=""))
        self._endings[file] = end
        file.write(start + text)

    def append_json(self, path: str, entry: Any, start: str, end: str, key: str | None = None) -> None:
        """In ASCII, since several readers open the file in the locale's encoding."""
        text = json.dumps(entry) if key is None else f"{json.dumps(key)}: {json.dumps(entry)}"
        self.append(path, text, f"{start}\n", ",\n", f"\n{end}\n")

    def write(self, path: str, data: bytes) -> None:
        self._made(path).write_bytes(data)

    def image_file(self, item: Item) -> ImageFile:
        return item.image or plain_file(self.dataset.file(item.row), item.row["image_name"], self.EXTENSIONS)

    def stored_image(self, item: Item) -> Image.Image:
        return decoded(self.dataset.file(item.row), item.row["image_name"])

    def painted_out(self, item: Item, hidden: Sequence[Boxes], among: Sequence[Boxes]) -> Item:
        """With an image that does not show these boxes, and still shows the others."""
        if not hidden:
            return item
        gone = set(map(id, hidden))
        kept = [box["polygon"] for box in among if id(box) not in gone]
        self.facts["painted_out"] = self.facts.get("painted_out", 0) + len(hidden)
        return item._replace(image=as_png(covered(self.stored_image(item), [box["polygon"] for box in hidden], kept)))

    def save_image(self, item: Item, under: str, *, flat: bool = False) -> tuple[str, ImageFile]:
        """Its name in that folder. Unless the reader wants them `flat`, very many go into subfolders."""
        image, files = self.image_file(item), 1 if item.cut is None else _CUTS_AN_IMAGE
        name = f"{stem_of(item.number, item.cut)}.{image.extension}"
        if not flat and len(self.dataset) * files > _MOST_IN_ONE_FOLDER:
            name = f"{item.number * files // _IN_A_SUBFOLDER:05d}/{name}"
        self.write(f"{under}/{name}", image.data)
        return name, image

    def _made(self, path: str) -> Path:
        if (parent := path.rpartition("/")[0]) not in self._folders:
            (self.folder / parent).mkdir(parents=True, exist_ok=True)
            self._folders.add(parent)
        return self.folder / path
