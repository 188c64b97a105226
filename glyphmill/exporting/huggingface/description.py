"""What the card and the Croissant file both say of an export."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from glyphmill.dataset.stores.common import extra
from glyphmill.errors import counted, some


class Column(NamedTuple):
    """A column, or a key of a box."""

    name: str
    dtype: str  # as Arrow calls it, or image, or struct
    depth: int = 0  # how many lists lie round a value
    keys: Sequence["Column"] = ()  # of a struct
    classes: Sequence[str] = ()
    meaning: str = ""

    @classmethod
    def of(cls, field: Any) -> "Column":
        """Of a field of an Arrow schema."""
        types, own, depth = extra("pyarrow").types, field.type, 0
        while types.is_list(own):
            own, depth = own.value_type, depth + 1
        if not types.is_struct(own):
            return cls(field.name, str(own).replace("double", "float64"), depth)
        return cls(field.name, "struct", depth, list(map(cls.of, own))) if depth else cls(field.name, "image")


class Description(NamedTuple):
    name: str
    columns: Sequence[Column]
    parts: Mapping[str, int]  # images in each
    bytes_in: Mapping[str, int]  # of each part's images and masks
    classes_in: Mapping[str, int]  # for each part, how many classes of the label it has; empty without a label
    shown: str  # what an image shows, in the plural
    scripts: Sequence[str]
    languages: Sequence[str]
    licence: str | None  # its SPDX name

    @property
    def size(self) -> int:
        return sum(self.parts.values())

    @property
    def summary(self) -> str:
        scripts = f" in the scripts {some(self.scripts, 6)}" if self.scripts else ""
        scripts = f" in the {self.scripts[0]} script" if len(self.scripts) == 1 else scripts
        classes = next((f" There are {len(own.classes):,} classes." for own in self.columns if own.classes), "")
        return (
            f"{counted(self.size, 'synthetic image')} of {self.shown}{scripts}, made with glyphmill. "
            f"Each comes with the text that it was drawn from.{classes}"
        )

    @property
    def licence_address(self) -> str:
        return f"https://spdx.org/licenses/{self.licence}.html"

    @property
    def tasks(self) -> list[str]:
        """As the Hub names them."""
        holds = {
            "image-classification": any(own.classes for own in self.columns),
            "image-to-text": True,
            "object-detection": any(own.keys for own in self.columns),
            "image-segmentation": sum(own.dtype == "image" for own in self.columns) > 1,
        }
        return [task for task, is_held in holds.items() if is_held]


TAGS = ["synthetic", "ocr", "glyphmill"]


def files_of(part: str) -> str:
    return f"data/{part}-*.parquet"
