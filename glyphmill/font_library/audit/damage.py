"""Damage that leaves every glyph readable."""

import struct
import unicodedata
from collections import defaultdict
from itertools import product
from string import ascii_letters

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.audit.glyphs import Subject
from glyphmill.font_library.audit.lone import shaped
from glyphmill.font_library.audit.substitutions import substitutes

_TABLES_THAT_DRAW = (b"glyf", b"loca", b"CFF ", b"CFF2", b"cmap", b"hmtx", b"gvar", b"GSUB", b"GPOS")
_SUM_OF_A_FILE = 0xB1B0AFBA
_LONGEST_STEP = 100  # em


def has_wrong_checksum(subject: Subject) -> bool:
    """A flipped bit in an outline or in the character map draws the wrong thing without any error."""
    data = np.memmap(subject.face.path, np.uint8, "r").data
    start = struct.unpack_from(">I", data, 12 + 4 * subject.face.index)[0] if bytes(data[:4]) == b"ttcf" else 0
    errors = {}
    for number in range(struct.unpack_from(">H", data, start + 4)[0]):
        tag, checksum, offset, length = struct.unpack_from(">4sIII", data, start + 12 + 16 * number)
        if offset + length > len(data):
            raise GlyphmillError("is damaged: the file is cut short.")
        if checksum:
            errors[tag] = _checksum(data[offset : offset + length]) - checksum
    # Some tools write no checksums, or get them all wrong.
    if all(errors.values()) or not any(map(errors.get, _TABLES_THAT_DRAW)):
        return False
    # The file has a checksum too. If that holds, as it is or with the tables' set right, only theirs are stale.
    mended = sum(error for tag, error in errors.items() if tag != b"head")
    return (_SUM_OF_A_FILE - _checksum(data)) % 2**32 not in (0, mended % 2**32)


def _checksum(data: memoryview) -> int:
    return int(np.pad(np.frombuffer(data, np.uint8), (0, -len(data) % 4)).view(">u4").sum(dtype=np.uint32))


def _has_its_parts(subject: Subject, character: str) -> bool:
    return all(part in subject.glyph_of for part in unicodedata.normalize("NFKD", character))


def has_broken_shaping(subject: Subject) -> bool:
    """Whether its rules can make HarfBuzz give up, lead to a glyph that does not exist, or put one far off the page."""
    try:
        if max(substitutes(subject.tables.reference_table("GSUB").data), default=0) >= len(subject.shapes):
            return True
    except struct.error:
        return True
    by_block = defaultdict(list)
    for character in subject.glyph_of:
        # HarfBuzz takes some letters apart, such as Thai ำ. A part that the font lacks is no fault of its rules.
        if character < "\u2e80" and character.isalnum() and _has_its_parts(subject, character):
            by_block[ord(character) >> 7].append(character)
    pairs = product([c for c in ascii_letters if c in subject.glyph_of], repeat=2)
    for text in filter(None, ["".join(map("".join, pairs)), *map("".join, by_block.values())]):
        if (glyphs := shaped(subject.face, text)) is None:
            return True
        for glyph, _, *steps in glyphs:
            if sum(map(abs, steps)) > _LONGEST_STEP or not 0 < glyph < len(subject.shapes):
                return True
    return False
