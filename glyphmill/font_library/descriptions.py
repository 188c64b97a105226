"""What the texts near fonts, in an archive or a folder, say about them: licence and category."""

import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from glyphmill.font_library.downloads.limits import TEXT_BYTES
from glyphmill.font_library.licences import Licence, licence_of, license_named_in
from glyphmill.font_library.options import CATEGORIES

_GOOGLE_METADATA = "METADATA.pb"
_GOOGLE_LICENSES = {"OFL": "OFL-1.1", "APACHE2": "Apache-2.0", "UFL": "UFL-1.0"}
_GOOGLE_FOLDERS = ("ofl", "apache", "ufl")
_LICENSE_NAME = re.compile(r"licen[cs]e|copying|eula|(?<![a-z])[ou]fl(?![a-z])", re.IGNORECASE)


class Description(NamedTuple):
    licence: Licence
    licence_text: Path | None
    category: str

    def held_against(self, font: Path, face: int = 0) -> "Description":
        """The font's own words come first, since a text may be meant for the other fonts near it."""
        licence = licence_of(font, self.licence, face)
        return Description(licence, self.licence_text if licence.admits(self.licence) else None, self.category)


def describes_fonts(name: PurePosixPath) -> bool:
    return name.name == _GOOGLE_METADATA or _is_license(name)


class Descriptions:
    """A text applies to the fonts in its own folder and below, the nearest one winning."""

    def __init__(self, files: dict[PurePosixPath, Path]) -> None:
        named = {name: path for name, path in files.items() if describes_fonts(name) and path.is_file()}
        self._texts = texts = {name: path for name, path in named.items() if path.stat().st_size <= TEXT_BYTES}
        self._metadata = {name.parent: name for name in texts if name.name == _GOOGLE_METADATA}
        self._google_roots = {f.parent.parent for f in self._metadata if f.parent.name in _GOOGLE_FOLDERS}
        self._licenses: dict[PurePosixPath, PurePosixPath] = {}
        # The shortest name wins: LICENSE.txt over LICENSE-for-the-website.txt.
        for name in sorted(filter(_is_license, texts), key=lambda name: (len(name.name), name)):
            # With fonts/a.ttf beside licenses/OFL.txt, the text is meant for the folder above.
            set_apart = re.fullmatch("licen[cs]es?", name.parent.name, re.IGNORECASE)
            self._licenses.setdefault(name.parent.parent if set_apart else name.parent, name)

    def is_test_data(self, font: PurePosixPath) -> bool:
        """Google Fonts keeps its families in a folder for each licence. Its other fonts test its tools."""
        return any(f.parent in self._google_roots and f.name not in _GOOGLE_FOLDERS for f in font.parents[:-1])

    def of(self, font: PurePosixPath) -> Description:
        text, metadata = _nearest(self._licenses, font), _nearest(self._metadata, font)
        fields = _top_level_fields(self._texts[metadata]) if metadata else {}
        license_name, told_by = _GOOGLE_LICENSES.get(fields.get("license", ""), ""), _GOOGLE_METADATA
        if text and not license_name:
            license_name, told_by = license_named_in(self._texts[text].read_bytes()), text.name
        category = fields.get("category", "").lower().replace("_", "-")
        licence = Licence(license_name, f"the {told_by} near it" if license_name else "")
        return Description(licence, self._texts[text] if text else None, category if category in CATEGORIES else "")


def _is_license(name: PurePosixPath) -> bool:
    is_text = name.suffix.lower() in ("", ".txt", ".md")
    return is_text and bool(_LICENSE_NAME.search(name.name)) and "faq" not in name.name.lower()


def _nearest(by_folder: dict[PurePosixPath, PurePosixPath], font: PurePosixPath) -> PurePosixPath | None:
    return next((by_folder[folder] for folder in font.parents if folder in by_folder), None)


def _top_level_fields(metadata: Path) -> dict[str, str]:
    """Of a repeated field the last counts: a family that is SANS_SERIF, then MONOSPACE, is monospace."""
    text = metadata.read_text(encoding="utf-8", errors="replace")
    return dict(re.findall(r'^(\w+): *"(.*)"', text, re.MULTILINE))
