"""Finding an image's row by whatever a program has called it."""

import re
import unicodedata
from collections.abc import Sequence

from glyphmill.errors import GlyphmillError
from glyphmill.pixels.images import SUFFIXES

_TEXT_SUFFIXES = re.compile(r"(\.gt)?\.txt$")  # A reader's output is often named after its image.
_EXPORTED = re.compile(r"(image-)?(\d{9})")  # by its row from 0, or as LMDB's key from 1


class Names:
    """Folders, the suffix and letter case make no difference."""

    def __init__(self, image_names: Sequence[str]) -> None:
        self.in_order, self.example = image_names, image_names[0]
        self._rows: dict[str, int] = {}
        for row, name in enumerate(image_names):
            if self._rows.setdefault(_stem(name), row) != row:
                raise GlyphmillError(
                    f"The dataset has two images called {name}. Score its parts one by one, or `glyphmill merge` them."
                )

    def __len__(self) -> int:
        return len(self._rows)

    def row_of(self, name: str) -> int | None:
        if (row := self._rows.get(stem := _stem(name))) is None and (found := _EXPORTED.fullmatch(stem)):
            return row if 0 <= (row := int(found[2]) - bool(found[1])) < len(self._rows) else None
        return row


def is_a_key(name: str) -> bool:
    """Of a packed format. Keys count the samples of one store, which may hold only a part of the dataset."""
    return bool(_EXPORTED.fullmatch(_base(name)))


def looks_like_a_name(cell: str) -> bool:
    """Of any dataset's image."""
    return _stem(cell) != _base(cell) or bool(re.search(r"_\d+$", cell))


def _base(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip().replace("\\", "/").rpartition("/")[2]).casefold()


def _stem(name: str) -> str:
    stem, dot, suffix = (base := _TEXT_SUFFIXES.sub("", _base(name))).rpartition(".")
    return stem if dot + suffix in SUFFIXES else base
