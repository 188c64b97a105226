"""Formats with one class or number for each image: torchvision's ImageFolder, and OmniPrint's AutoML and AutoDL."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from glyphmill.dataset.columns import classes_of, is_number
from glyphmill.errors import GlyphmillError, counted, warn
from glyphmill.exporting.writer import Item, Writer

_LEVELS = [str(level) for level in range(256)]


class Classifier(Writer):
    OPTIONS: ClassVar[Mapping[str, Any]] = {"label_name": "text"}

    def __post_init__(self) -> None:
        super().__post_init__()
        self.column = self.options["label_name"]
        self.is_regression = self.options.get("is_regression", False)
        self.classes = [] if self.is_regression else classes_of(self.dataset, self.column)
        self.numbers = {name: number for number, name in enumerate(self.classes)}

    def refusal(self, item: Item) -> str:
        if not (value := item.row[self.column]):
            return f"it has no {self.column}"
        if self.is_regression:
            return "" if is_number(value) else f"its {self.column} is not a number"
        return "" if value in self.numbers else f"its {self.column} has several lines"

    def number(self, item: Item) -> int:
        return self.numbers[item.row[self.column]]


class ImageFolder(Classifier):
    def add(self, item: Item, part: str) -> None:
        self.seen[part].add(number := self.number(item))
        self.save_image(item, f"{part}/{self._name(number)}")

    def finish(self, parts: Sequence[str]) -> None:
        names = {self._name(number): name for name, number in self.numbers.items()}
        self.write("classes.json", json.dumps(names, indent=0).encode())
        everywhere = set().union(*self.seen.values())
        if sum(map(len, self.seen.values())) == len(everywhere):
            return  # No class is in two parts, so each part numbers its own.
        # ImageFolder numbers the folders that it finds, so a missing one would shift the labels of the rest.
        empty = [f"{part}/{self._name(n)}" for part, own in self.seen.items() for n in everywhere - own]
        for path in empty:
            (self.folder / path).mkdir()
        if empty:
            folders = counted(len(empty), "empty class folder")
            warn(
                f"To number the classes alike in all parts, the export has {folders}. "
                "Give torchvision's ImageFolder allow_empty=True."
            )

    def _name(self, number: int) -> str:
        return str(number).zfill(len(str(len(self.classes) - 1)))


class AutoDL(Classifier):
    OPTIONS: ClassVar[Mapping[str, Any]] = {"label_name": "unicode_code_point"}

    def add(self, item: Item, part: str) -> None:
        name, _ = self.save_image(item, self._under(part), flat=True)
        self.append(f"{self._under(part)}/labels.csv", f"{name},{self.number(item)}\n", "FileName,Labels\n")

    def finish(self, parts: Sequence[str]) -> None:
        for part in parts:
            self.write(f"{self._under(part)}/label.name", "\n".join(self.classes).encode())

    def _under(self, part: str) -> str:
        return part if self.is_split else "."


class AutoML(Classifier):
    OPTIONS: ClassVar[Mapping[str, Any]] = {"label_name": "unicode_code_point", "is_regression": False}

    _shape: tuple[int, int, int] | None = None

    def add(self, item: Item, part: str) -> None:
        image = self.stored_image(item)
        shape = (image.width, image.height, len(image.getbands()))
        if self._shape and shape != self._shape:
            raise GlyphmillError(
                f"AutoML needs images of one size, but {item.row['image_name']} is {_spelled(shape)} and those "
                f"before it are {_spelled(self._shape)}. Make them with --ensure_square_layout or --width."
            )
        self._shape = shape
        stem = self.name + (f"_{part.replace('validation', 'valid')}" if self.is_split else "")
        self.append(f"{stem}.data", " ".join([_LEVELS[level] for level in image.tobytes()]), between="\n")
        if self.is_regression:
            solution = item.row[self.column]
        else:
            solution = "0 " * self.number(item) + "1" + " 0" * (len(self.classes) - 1 - self.number(item))
        self.append(f"{stem}.solution", solution, between="\n")

    def finish(self, parts: Sequence[str]) -> None:
        assert self._shape
        name, features = self.name, self._shape[0] * self._shape[1] * self._shape[2]
        task: tuple[object, ...]
        task = ("'multiclass.classification'", "'Binary'", "'auc_metric'", len(self.classes), len(self.classes))
        if self.is_regression:
            task = ("'regression'", "'Numerical'", "'r2_metric'", 1, "NA")
        usage = " ".join(word[0].upper() + word[1:] if len(word) > 1 else word for word in name.split("_"))
        about = {"usage": f"'{usage}'", "name": f"'{name}'"}
        about |= zip(("task", "target_type", "metric", "target_num", "label_num"), map(str, task), strict=True)
        about |= {"feat_type": "'Numerical'", "feat_num": str(features), "is_sparse": "0", "time_budget": "500"}
        lists = {
            "feat.name": [f"value_{number}" for number in range(features)],
            "feat.type": ["Numerical"] * features,
            "label.name": self.classes,
            "public.info": [f"{key}={value}" for key, value in about.items()],
        }
        for ending, lines in lists.items():
            if lines:
                self.write(f"{name}_{ending}", "\n".join(lines).encode())


def _spelled(shape: Sequence[int]) -> str:
    return " x ".join(map(str, shape))
