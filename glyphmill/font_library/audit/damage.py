"""Damage that leaves every glyph readable."""

import struct
from collections import defaultdict
from itertools import product
from string import ascii_letters

import numpy as np
import uharfbuzz as hb

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.audit.glyphs import Subject
from glyphmill.font_library.audit.substitutions import substitutes

_TABLES_THAT_DRAW = (b"glyf", b"loca", b"CFF ", b"CFF2", b"cmap", b"hmtx", b"gvar", b"GSUB", b"GPOS")
_LONGEST_STEP = 100  # em


def has_wrong_checksum(subject: Subject) -> bool:
    """A flipped bit in an outline or in the character map draws the wrong thing without any error."""
    data = np.memmap(subject.face.path, np.uint8, "r").data
    start = struct.unpack_from(">I", data, 12 + 4 * subject.face.index)[0] if bytes(data[:4]) == b"ttcf" else 0
    right, wrong = set[bytes](), set[bytes]()
    for number in range(struct.unpack_from(">H", data, start + 4)[0]):
        tag, checksum, offset, length = struct.unpack_from(">4sIII", data, start + 12 + 16 * number)
        if offset + length > len(data):
            raise GlyphmillError("is damaged: the file is cut short.")
        if checksum:
            words = np.pad(np.frombuffer(data, np.uint8, length, offset), (0, -length % 4)).view(">u4")
            (right if words.sum(dtype=np.uint32) == checksum else wrong).add(tag)
    # Some tools write no checksums, or get them all wrong.
    return bool(right and wrong.intersection(_TABLES_THAT_DRAW))


def has_broken_shaping(subject: Subject) -> bool:
    """Whether its rules can lead to a glyph that does not exist, or put one far off the page."""
    try:
        if max(substitutes(subject.tables.reference_table("GSUB").data), default=0) >= len(subject.shapes):
            return True
    except struct.error:
        return True
    by_block = defaultdict(list)
    for character in subject.glyph_of:
        if character < "\u2e80" and character.isalnum():
            by_block[ord(character) >> 7].append(character)
    pairs = product([c for c in ascii_letters if c in subject.glyph_of], repeat=2)
    font = hb.Font(subject.tables)
    for text in filter(None, ["".join(map("".join, pairs)), *map("".join, by_block.values())]):
        buffer = shaped(font, text)
        steps = (abs(at.x_advance) + abs(at.x_offset) + abs(at.y_offset) for at in buffer.glyph_positions or ())
        if max(steps, default=0) > _LONGEST_STEP * subject.tables.upem:
            return True
        if not all(0 < info.codepoint < len(subject.shapes) for info in buffer.glyph_infos):
            return True
    return False


def shaped(font: hb.Font, text: str, language: str = "und") -> hb.Buffer:
    buffer = hb.Buffer()
    buffer.add_codepoints(list(map(ord, text)))
    buffer.language, buffer.flags = language, hb.BufferFlags.DO_NOT_INSERT_DOTTED_CIRCLE
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    return buffer
