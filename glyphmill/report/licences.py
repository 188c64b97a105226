"""The licence of each font and photo that a dataset used, as far as the files at hand tell it."""

import csv
import io
from functools import cache
from pathlib import Path, PurePosixPath

from glyphmill.font_library.descriptions import Descriptions
from glyphmill.font_library.licences import FROM_ITS_DOWNLOAD, FROM_THE_FONT, Licence, licence_of
from glyphmill.system.assets import PACKAGE, Asset
from glyphmill.system.file_cache import sha256_of
from glyphmill.system.text_files import read_text

_MOST_CHARACTERS = 400
_PHOTOS = PACKAGE / "backgrounds"
_TABLES = {"sources.tsv": FROM_ITS_DOWNLOAD, "faces.tsv": "its library's faces.tsv"}


class Licences:
    def __init__(self) -> None:
        self._tables, self._texts = cache(_tables_in), cache(_texts_in)

    def of(self, font: Asset | None) -> dict[str, str | bool]:
        """From the font itself, else from its collection's tables, else from a text beside it."""
        if font is None or not font.path.is_file() or sha256_of(font.path) != font.sha256:
            name, origin, notice = Licence("", "", "The font file was not found, or has changed.")
        else:
            name, origin, notice = licence_of(font.path, self._guess(font.path))
        notice = notice[:_MOST_CHARACTERS] + "…" * (len(notice) > _MOST_CHARACTERS)
        return {"licence": name, "origin": origin, "guessed": origin not in ("", FROM_THE_FONT), "notice": notice}

    def _guess(self, font: Path) -> Licence:
        if font.parent.name == "fonts" and (listed := self._tables(font.parent.parent).get(font.name)):
            return listed
        return self._texts(font.parent).of(PurePosixPath(font.name)).licence


def photo_credit(photo: Asset | None) -> tuple[str, str] | None:
    """Its author and licence. Only those of the bundled photos are known."""
    if photo is None or not photo.path.is_relative_to(_PHOTOS):
        return None
    return _photo_credits().get(photo.path.name)


@cache
def _photo_credits() -> dict[str, tuple[str, str]]:
    rows = (line.split("|")[1:-1] for line in read_text(_PHOTOS / "LICENSES.md").splitlines() if line.startswith("| `"))
    return {file.strip(" `"): (author.strip(), licence.strip()) for file, _, author, _, licence in rows}


def _tables_in(collection: Path) -> dict[str, Licence]:
    """By font file, the licences that `fonts download` and `fonts build` recorded."""
    return {
        row.get("font_file", ""): Licence(row["license"], row.get("license_from") or origin)
        for name, origin in _TABLES.items()
        if (table := collection / "metadata" / name).is_file()
        for row in csv.DictReader(io.StringIO(read_text(table)), dialect=csv.excel_tab)
        if row.get("license")
    }


def _texts_in(folder: Path) -> Descriptions:
    return Descriptions({PurePosixPath(path.name): path for path in folder.iterdir()})
