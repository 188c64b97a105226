"""Centre lines in the user's cache, so that neither another worker nor a later run traces a glyph again."""

import hashlib
import os
import struct
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import cv2
import freetype
import numpy as np

from glyphmill.outline import Outline
from glyphmill.system.user_folders import cache_folder
from glyphmill.typesetting.centre_lines.nibs import NIB
from glyphmill.version import __version__

_COUNTS = struct.Struct("2I")  # of points and contours; none for a glyph that has no centre line


def traced_once(trace: Callable[..., Outline | None], glyph: Outline, *arguments: float) -> Outline | None:
    """`trace(glyph, *arguments)`. A file is named by all that decides it, so none is ever stale."""
    given = repr((glyph.tags, glyph.contour_ends.tolist(), glyph.metrics.x_height, arguments))
    name = hashlib.sha256(glyph.points.tobytes() + given.encode()).hexdigest()[:32]
    path = os.path.join(cache_folder(), "centre-lines", _method(), name)
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        # Another worker may be writing it, or may have been killed while it did.
        if (data := file.read()) == _checked(data[:-4]) and data[:-4]:
            return _unpacked(data, glyph)
    line = trace(glyph, *arguments)
    with suppress(OSError):  # A read-only home or a full disk costs time, never the run.
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb", buffering=0) as file:
            file.write(_checked(_packed(line)))
    return line


@cache
def _method() -> str:
    code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    versions = __version__, cv2.__version__, np.__version__, freetype.version()
    return hashlib.sha256(code + repr(versions).encode()).hexdigest()[:16]


def _checked(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(4)


def _packed(line: Outline | None) -> bytes:
    if not line:
        return _COUNTS.pack(0, 0)
    arrays = line.points, line.notes["nibs"], line.contour_ends
    return _COUNTS.pack(len(line.points), len(line.contour_ends)) + b"".join(own.tobytes() for own in arrays)


def _unpacked(data: bytes, glyph: Outline) -> Outline | None:
    count, contours = _COUNTS.unpack_from(data)
    if not count:
        return None
    points = np.ndarray((count, 2), float, data, _COUNTS.size)
    nibs = np.ndarray(count, NIB, data, _COUNTS.size + points.nbytes)
    ends = np.ndarray(contours, np.int16, data, _COUNTS.size + points.nbytes + nibs.nbytes)
    return glyph._replace(points=points, tags=bytes(count), contour_ends=ends, traced=True, notes={"nibs": nibs})
