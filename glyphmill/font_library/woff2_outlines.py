"""WOFF2's packed outlines back to glyf and loca tables, as in section 5.1 of its specification.

fontTools does this a point at a time, which takes half a minute for a Chinese font.
"""

import io
import struct
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

_WORD_ARGUMENTS, _MORE_COMPONENTS, _HAS_INSTRUCTIONS = 0x1, 0x20, 0x100
_SCALE_BYTES = {0x8: 2, 0x40: 4, 0x80: 8}


def unpack_outlines(table: bytes) -> tuple[bytes, bytes]:
    """The loca table has long offsets. Damage raises whatever error it leads to."""
    count, _, *sizes = struct.unpack_from(">HH7I", table, 4)
    contours, lengths, flags, moves, components, boxes, code = (
        table[start:stop] for start, stop in pairwise(accumulate(sizes, initial=36))
    )
    kinds = np.frombuffer(flags, np.uint8) & 127
    offsets = np.concatenate([[0], np.cumsum(np.searchsorted((84, 120, 124), kinds, "right") + 1)])
    length_stream, move_stream, component_stream, box_stream, code_stream = map(
        io.BytesIO, (lengths, moves, components, boxes, code)
    )
    has_box = np.unpackbits(np.frombuffer(box_stream.read((count + 31) // 32 * 4), np.uint8))

    def instructions() -> bytes:
        return (size := _short_number(move_stream)).to_bytes(2) + code_stream.read(size)

    glyphs, points, own_moves = [], 0, []
    for index, contour_count in enumerate(struct.unpack(f">{count}h", contours)):
        box, first, body = box_stream.read(8) if has_box[index] else b"", points, b""
        if contour_count < 0:
            body, has_code = _components(component_stream)
            body += instructions() if has_code else b""
        elif contour_count:
            ends = list(accumulate((_short_number(length_stream) for _ in range(contour_count)), initial=-1))[1:]
            points += ends[-1] + 1
            own_moves.append(move_stream.read(offsets[points] - offsets[first]))
            body = struct.pack(f">{contour_count}H", *ends) + instructions()
        glyphs.append((contour_count, box, body, slice(first, points)))

    steps = _steps(kinds[:points], b"".join(own_moves), offsets[:points])
    on_curve = (np.frombuffer(flags, np.uint8) < 128).tobytes()
    records = []
    for contour_count, box, body, own in glyphs:
        if contour_count > 0:
            places = steps[:, own].cumsum(1)
            box = box or np.concatenate([places.min(1), places.max(1)]).astype(">i2").tobytes()
            body += on_curve[own] + steps[:, own].tobytes()
        records.append(struct.pack(">h8s", contour_count, box) + body + bytes(len(body) % 2) if contour_count else b"")
    return b"".join(records), struct.pack(f">{count + 1}I", *accumulate(map(len, records), initial=0))


def _short_number(stream: io.BytesIO) -> int:
    """255UInt16."""
    first = stream.read(1)[0]
    if first < 253:
        return first
    return int.from_bytes(stream.read(2)) if first == 253 else stream.read(1)[0] + (506 if first == 254 else 253)


def _components(stream: io.BytesIO) -> tuple[bytes, bool]:
    parts, flags, has_code = [], _MORE_COMPONENTS, False
    while flags & _MORE_COMPONENTS:
        flags = int.from_bytes(start := stream.read(2))
        scale = next((size for flag, size in _SCALE_BYTES.items() if flags & flag), 0)
        parts.append(start + stream.read((6 if flags & _WORD_ARGUMENTS else 4) + scale))
        has_code |= bool(flags & _HAS_INSTRUCTIONS)
    return b"".join(parts), has_code


def _steps(kinds: NDArray[np.integer], moves: bytes, offsets: NDArray[np.int64]) -> NDArray[np.int16]:
    """Each point's step in x and in y, from the specification's table of triplet encodings."""
    data, k = np.frombuffer(moves + bytes(3), np.uint8), kinds.astype(np.int16)
    a, b, c, d = (data[offsets + n].astype(np.int16) for n in range(4))
    x: list[Any]
    y: list[Any]
    ranges = [k < 10, k < 20, k < 84, k < 120, k < 124]
    x = [0, ((k - 10 & 14) << 7) + a, 1 + (k - 20 & 48) + (a >> 4), 1 + ((k - 84) // 12 << 8) + a, (a << 4) + (b >> 4)]
    y = [((k & 14) << 7) + a, 0, 1 + ((k - 20 & 12) << 2) + (a & 15), 1 + ((k - 84) % 12 >> 2 << 8) + b]
    sizes = np.select(ranges, x, (a << 8) + b), np.select(ranges, [*y, ((b & 15) << 8) + c], (c << 8) + d)
    positive = k & 1, np.where(k < 10, k, k >> 1) & 1
    return np.array([size * (2 * sign - 1) for size, sign in zip(sizes, positive, strict=True)], ">i2")
