"""Telling a font's licence. What the font itself says outweighs a text or table, which may be meant for another."""

import re
from pathlib import Path
from typing import NamedTuple

import uharfbuzz as hb

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.opening import plain_font
from glyphmill.system.file_cache import sha256_of

FROM_THE_FONT, FROM_ITS_DOWNLOAD = "the font itself", "what came with its download"
_COPYRIGHT_ENTRY, _TERMS_ENTRY, _ADDRESS_ENTRY = 0, 13, 14
_GNU = r"(?:general )?public licen[cs]e"
# Names, abbreviations and web addresses. A version that follows closely is added to the name.
_FAMILIES = {
    "OFL": r"open ?font ?licen[cs]e|\bofl(?![a-z])",
    "Apache": r"apache licen[cs]e|apache\.org/licenses/license|\bapache(?=[ -]v?2)",
    "UFL": r"ubuntu font licen[cs]e",
    "AGPL": rf"affero {_GNU}|\bagpl",
    "LGPL": rf"(?:lesser|library) {_GNU}|\blgpl",
    "GPL": rf"(?<!affero )(?<!lesser )(?<!library )general public licen[cs]e|gnu {_GNU}|\bgpl",
}
_VERSION = r"(?:.{0,70}?\bversion |[ ,(-]*v?\.? ?)([1-3](?:\.[01])?)(?![.,]?\d)"
_WORDINGS = {
    "Bitstream-Vera": r"bitstream vera fonts copyright",
    "MIT": r"permission is hereby granted, free of charge, to any person obtaining a copy of this software"
    r"|\bmit licen[cs]e",
    "CC0-1.0": r"cc0 1\.0|publicdomain/zero",
    "Unlicense": r"free and unencumbered software released into the public domain",
}
# Other licences mention the GNU ones further down, to allow or to forbid a mixture.
_GNU_WITHIN = 500  # characters
_SPEAKS_OF_TERMS = re.compile(r"licen[cs]e|\beula\b|(personal|commercial) use|freeware|public domain", re.IGNORECASE)


class Licence(NamedTuple):
    name: str  # empty if it is not known, or if the font's terms are no well-known licence
    origin: str  # who says so, or empty
    notice: str = ""  # the font's own words

    def admits(self, guess: "Licence") -> bool:
        """Whether the text behind the guess may be this font's."""
        return not guess.name or guess.name in self.name.split(", ")


def license_named_in(text: bytes) -> str:
    """The SPDX name of a well-known licence, or ''. A licence's text names itself before it mentions others."""
    return next(iter(_named_in(text.decode(errors="replace"))), "")


def licence_of(font: Path, guess: Licence, face: int = 0) -> Licence:
    """The `guess` counts only where the font is silent, or names the same licence without its version."""
    try:
        names = hb.Face(hb.Blob.from_file_path(plain_font(font, sha256_of(font))), face)
    except GlyphmillError:
        return guess
    owner, terms, address = (
        " ".join((names.get_name(entry) or "").split()) for entry in (_COPYRIGHT_ENTRY, _TERMS_ENTRY, _ADDRESS_ENTRY)
    )
    in_copyright = owner if _named_in(owner) or _SPEAKS_OF_TERMS.search(owner) else ""
    if not (statement := terms or in_copyright or address):
        return guess._replace(notice=owner)
    name = ", ".join(_named_in(statement))
    if name in _FAMILIES:
        name = next((n for n in (*_named_in(address), guess.name) if n.startswith(f"{name}-")), name)
    return Licence(name, FROM_THE_FONT, " ".join(dict.fromkeys(filter(None, (owner, statement)))))


def _named_in(text: str) -> list[str]:
    """In the order in which they are mentioned."""
    words, found = " ".join(text.lower().split()), {}
    for name, wording in (_FAMILIES | _WORDINGS).items():
        if mention := re.search(wording, words[:_GNU_WITHIN] if name.endswith("GPL") else words):
            numbered = name in _FAMILIES and re.search(f"(?:{wording}){_VERSION}", words)
            found[f"{name}-{float(numbered[1])}" if numbered else name] = mention.start()
    return sorted(found, key=found.__getitem__)
