"""What the texts in an archive say about its fonts: licence and category."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

CATEGORIES = ("sans-serif", "serif", "handwriting", "display", "monospace")

_GOOGLE_METADATA = "METADATA.pb"
_GOOGLE_LICENSES = {"OFL": "OFL-1.1", "APACHE2": "Apache-2.0", "UFL": "UFL-1.0"}
_LICENSE_NAME = re.compile(r"licen[cs]e|copying|eula|(?<![a-z])[ou]fl(?![a-z])", re.IGNORECASE)
_LICENSE_BY_WORDING = {
    r"open font license,? (version |v)?1\.1": "OFL-1.1",
    r"apache license,? version 2\.0": "Apache-2.0",
    r"ubuntu font licence,? version 1\.0": "UFL-1.0",
    r"bitstream vera fonts copyright": "Bitstream-Vera",
    r"permission is hereby granted, free of charge, to any person obtaining a copy of this software": "MIT",
    r"cc0 1\.0 universal": "CC0-1.0",
    r"free and unencumbered software released into the public domain": "Unlicense",
}


@dataclass(frozen=True)
class Description:
    license: str = ""
    license_text: Path | None = None
    category: str = ""


def describes_fonts(name: PurePosixPath) -> bool:
    return name.name == _GOOGLE_METADATA or _is_license(name)


def license_named_in(text: bytes) -> str:
    """The SPDX name of a well-known licence, or ''."""
    words = " ".join(text.decode(errors="replace").lower().split())
    return next((name for wording, name in _LICENSE_BY_WORDING.items() if re.search(wording, words)), "")


class Descriptions:
    """A text applies to the fonts in its own folder and below, the nearest one winning."""

    def __init__(self, texts: dict[PurePosixPath, Path]) -> None:
        self._metadata = {name.parent: file for name, file in texts.items() if name.name == _GOOGLE_METADATA}
        self._licenses: dict[PurePosixPath, Path] = {}
        # The shortest name wins: LICENSE.txt over LICENSE-for-the-website.txt.
        for name in sorted(filter(_is_license, texts), key=lambda name: (len(name.name), name)):
            # With fonts/a.ttf beside licenses/OFL.txt, the text is meant for the folder above.
            set_apart = re.fullmatch("licen[cs]es?", name.parent.name, re.IGNORECASE)
            self._licenses.setdefault(name.parent.parent if set_apart else name.parent, texts[name])

    def of(self, font: PurePosixPath) -> Description:
        license_text = _nearest(self._licenses, font)
        metadata = _nearest(self._metadata, font)
        fields = _top_level_fields(metadata) if metadata else {}
        license_name = _GOOGLE_LICENSES.get(fields.get("license", ""), "")
        if license_text and not license_name:
            license_name = license_named_in(license_text.read_bytes())
        category = fields.get("category", "").lower().replace("_", "-")
        return Description(license_name, license_text, category if category in CATEGORIES else "")


def _is_license(name: PurePosixPath) -> bool:
    is_text = name.suffix.lower() in ("", ".txt", ".md")
    return is_text and bool(_LICENSE_NAME.search(name.name)) and "faq" not in name.name.lower()


def _nearest(by_folder: dict[PurePosixPath, Path], font: PurePosixPath) -> Path | None:
    return next((by_folder[folder] for folder in font.parents if folder in by_folder), None)


def _top_level_fields(metadata: Path) -> dict[str, str]:
    """Of a repeated field the last counts: a family that is SANS_SERIF, then MONOSPACE, is monospace."""
    text = metadata.read_text(encoding="utf-8", errors="replace")
    return dict(re.findall(r'^(\w+): *"(.*)"', text, re.MULTILINE))
