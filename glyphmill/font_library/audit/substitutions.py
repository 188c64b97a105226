"""The glyphs that a GSUB table can put in a text. fontTools would take a second to read a large one."""

import struct
from collections.abc import Iterator

_SINGLE, _MULTIPLE, _ALTERNATE, _LIGATURE, _EXTENSION, _REVERSE = 1, 2, 3, 4, 7, 8


def substitutes(table: bytes) -> Iterator[int]:
    """Raises struct.error when an offset leads out of the table."""

    def number(at: int) -> int:
        return int(struct.unpack_from(">H", table, at)[0])

    def array(at: int) -> tuple[int, ...]:
        return struct.unpack_from(f">{number(at)}H", table, at + 2)

    def children(parent: int, skip: int) -> list[int]:
        return [parent + offset for offset in array(parent + skip) if offset]

    def covered(at: int) -> tuple[int, ...]:
        """Of ranges only the ends."""
        if number(at) == 1:
            return array(at + 2)
        return tuple(number(at + 4 + 6 * run + end) for run in range(number(at + 2)) for end in (0, 2))

    def of_subtable(kind: int, at: int) -> Iterator[int]:
        if kind == _EXTENSION:
            kind, at = number(at + 2), at + (number(at + 4) << 16) + number(at + 6)
        if kind == _SINGLE and number(at) == 1:
            yield from ((glyph + number(at + 4)) % 2**16 for glyph in covered(at + number(at + 2)))
        elif kind == _SINGLE:
            yield from array(at + 4)
        elif kind in (_MULTIPLE, _ALTERNATE):
            yield from (glyph for sequence in children(at, 4) for glyph in array(sequence))
        elif kind == _LIGATURE:
            yield from (number(ligature) for group in children(at, 4) for ligature in children(group, 0))
        elif kind == _REVERSE:
            ahead = at + 6 + 2 * number(at + 4)
            yield from array(ahead + 2 + 2 * number(ahead))

    if table and number(8):
        for lookup in children(number(8), 0):
            for subtable in children(lookup, 4):
                yield from of_subtable(number(lookup), subtable)
