"""What the texts in an archive say about its fonts: licence and category."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from glyphmill.font_library.licences import license_named_in

CATEGORIES = ("sans-serif", "serif", "handwriting", "display", "monospace")

_GOOGLE_METADATA = "METADATA.pb"
_GOOGLE_LICENSES = {"OFL": "OFL-1.1", "APACHE2": "Apache-2.0", "UFL": "UFL-1.0"}
_GOOGLE_FOLDERS = ("ofl", "apache", "ufl")
_LICENSE_NAME = re.compile(r"licen[cs]e|copying|eula|(?<![a-z])[ou]fl(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Description:
    license: str = ""
    license_text: Path | None = None
    category: str = ""
    license_from: str = ""  # which text names the licence


def describes_fonts(name: PurePosixPath) -> bool:
    return name.name == _GOOGLE_METADATA or _is_license(name)


class Descriptions:
    """A text applies to the fonts in its own folder and below, the nearest one winning."""

    def __init__(self, texts: dict[PurePosixPath, Path]) -> None:
        self._texts = texts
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
        return Description(
            license_name,
            self._texts[text] if text else None,
            category if category in CATEGORIES else "",
            f"the {told_by} near it" if license_name else "",
        )


def _is_license(name: PurePosixPath) -> bool:
    is_text = name.suffix.lower() in ("", ".txt", ".md")
    return is_text and bool(_LICENSE_NAME.search(name.name)) and "faq" not in name.name.lower()


def _nearest(by_folder: dict[PurePosixPath, PurePosixPath], font: PurePosixPath) -> PurePosixPath | None:
    return next((by_folder[folder] for folder in font.parents if folder in by_folder), None)


def _top_level_fields(metadata: Path) -> dict[str, str]:
    """Of a repeated field the last counts: a family that is SANS_SERIF, then MONOSPACE, is monospace."""
    text = metadata.read_text(encoding="utf-8", errors="replace")
    return dict(re.findall(r'^(\w+): *"(.*)"', text, re.MULTILINE))
