"""The pictures of a dataset card: a sheet of images from all through the export, and a few with their labels."""

import random

from PIL import Image

from glyphmill.dataset.decoding import as_png, decoded
from glyphmill.exporting.huggingface.markup import plain, table
from glyphmill.showing.contact_sheet import GAP, contact_sheet

_KEPT, _LABELLED, _MOST_LINES, _MOST_CHARACTERS = 60, 4, 6, 160
_WIDTH, _HEIGHT, _LEAST_HEIGHT, _MOST_HEIGHT = 880, 420, 64, 400
_SHEET = "pictures/sheet.png"


class Pictures:
    def __init__(self) -> None:
        self._kept: list[tuple[Image.Image, str]] = []
        self._seen, self._chooser = 0, random.Random(0)

    def offer(self, file: bytes, name: str, label: str) -> None:
        """Each is as likely as the next to stay."""
        self._seen += 1
        if (at := self._chooser.randrange(self._seen)) < _KEPT:
            self._kept.insert(at, (_fitted(decoded(file, name)), label))
            del self._kept[at + 1 : at + 1 + (len(self._kept) > _KEPT)]

    def written(self) -> tuple[list[str], dict[str, bytes]]:
        """The card's paragraphs, and the files that they show."""
        cells, room = [], _WIDTH * _HEIGHT
        for picture, _ in self._kept:
            if room > 0:
                cells.append((picture, None))
            room -= (picture.width + GAP) * (picture.height + GAP)
        files, rows = {_SHEET: as_png(contact_sheet(cells, _WIDTH)).data}, []
        for number, (picture, label) in enumerate(self._kept[-_LABELLED:], 1):
            (small := picture.copy()).thumbnail((_WIDTH // 2, _MOST_HEIGHT // 2))
            files[path := f"pictures/{number}.png"] = as_png(small).data
            cut = "\n".join(label.split("\n")[:_MOST_LINES])[:_MOST_CHARACTERS]
            rows.append([f"![Example {number}]({path})", plain(cut) + "…" * (cut != label)])
        return [f"![Images from the dataset]({_SHEET})", table(["Image", "Text"], rows)], files


def _fitted(image: Image.Image) -> Image.Image:
    """A small one is enlarged by whole pixels, so that the sheet shows what a model sees."""
    zoom = max(1, _LEAST_HEIGHT // image.height)
    image = image.convert("RGB").resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
    image.thumbnail((_WIDTH - 2 * GAP, _MOST_HEIGHT))
    return image
