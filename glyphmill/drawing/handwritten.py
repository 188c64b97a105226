"""Print beside handwriting: the hand and the pen are given each handwritten piece of a text as if it stood alone."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.outline import Complex, Outline, as_complex, as_points
from glyphmill.typesetting.layout import PIECES, Piece


def on_the_handwriting(call: Callable[..., Outline], keeps_gaps: bool, outline: Outline, **arguments: Any) -> Outline:
    """With `keeps_gaps`, what follows a piece on its line makes way as the piece grows."""
    if not (pieces := outline.notes.get(PIECES)):
        return call(outline, **arguments)
    forward = -1j if outline.vertical else 1
    guides = as_complex(outline.points[len(outline.tags) :].copy())
    parts = _parts(outline, pieces)
    owners = _nearest(guides, parts)
    written, moved, shift = [], [], 0.0
    for at, (piece, part) in enumerate(zip(pieces, parts, strict=True)):
        origin, own = complex(piece.start, piece.baseline) * forward, owners == at
        shift *= at > 0 and piece.baseline == pieces[at - 1].baseline
        part = before = part.moved(as_points(np.concatenate([as_complex(part.points), guides[own]]) - origin))
        if not piece.is_printed:
            sizes = np.concatenate([np.asarray(part.glyph_size), np.zeros((own.sum(), 1))])
            part = call(part._replace(glyph_size=sizes), **arguments)
        (was_first, was_last), (first, last) = (_extent(one, forward) for one in (before, part))
        points = as_complex(part.points) + origin + forward * (shift + was_first - first) * keeps_gaps
        shift += last - first - (was_last - was_first)
        guides[own] = points[len(part.tags) :]
        moved.append(part.moved(as_points(points[: len(part.tags)])))
        written.append(piece._replace(outline=part.moved(part.ink_points)))
    return _whole(outline, moved, written, guides)


def _parts(outline: Outline, pieces: Sequence[Piece]) -> list[Outline]:
    """Each piece's contours as they are now, with its own notes."""
    cuts, sizes, parts, first = [*outline.glyph_starts, len(outline.tags)], np.asarray(outline.glyph_size), [], 0
    for piece in pieces:
        starts = cuts[first : (first := first + len(piece.glyphs)) + 1]
        start, stop = starts[0], starts[-1]
        ends = outline.contour_ends[slice(*np.searchsorted(outline.contour_ends, (start, stop)))] - start
        glyph_starts = [own - start for own in starts[:-1]]
        part = Outline(
            outline.points[start:stop],
            outline.tags[start:stop],
            ends,
            glyph_starts,
            sizes[start:stop],
            *piece.outline[5:],
        )
        # Another step has made other contours of the centre lines.
        parts.append(part if part.tags == piece.outline.tags else part._replace(traced=False, notes={}))
    return parts


def _nearest(guides: Complex, parts: Sequence[Outline]) -> NDArray[np.intp]:
    points = as_points(guides)
    boxes = ((part.points.min(axis=0), part.points.max(axis=0)) for part in parts)
    return np.asarray(np.argmin([np.hypot(*(points - points.clip(*box)).T) for box in boxes], axis=0))


def _extent(part: Outline, forward: complex) -> tuple[float, float]:
    along = (as_complex(part.ink_points) / forward).real
    return along.min(), along.max()


def _whole(outline: Outline, parts: Sequence[Outline], pieces: Sequence[Piece], guides: Complex) -> Outline:
    lengths = [len(part.tags) for part in parts]
    starts, count = np.cumsum([0, *lengths[:-1]]).tolist(), len(outline.tags)
    baselines = np.broadcast_to(outline.baseline, len(outline.points))
    return outline._replace(
        points=np.concatenate([*(part.points for part in parts), as_points(guides)]),
        tags=b"".join(part.tags for part in parts),
        contour_ends=np.concatenate([part.contour_ends + at for part, at in zip(parts, starts, strict=True)]),
        glyph_starts=[at + own for part, at in zip(parts, starts, strict=True) for own in part.glyph_starts],
        glyph_size=np.concatenate(
            [*(np.asarray(part.glyph_size)[: len(part.tags)] for part in parts), np.zeros((len(guides), 1))]
        ),
        baseline=np.concatenate([np.repeat([piece.baseline for piece in pieces], lengths), baselines[count:]]),
        notes={**outline.notes, PIECES: pieces},
    )
