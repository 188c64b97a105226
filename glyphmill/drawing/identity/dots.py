"""A letter's one dot must stay a dot, since in Arabic a dash stands for two. Lengths are in pixels of a strip."""

from typing import NamedTuple

import cv2

from glyphmill.stages import Pixels

_INKED, _LONGEST = 60, 20
_ROUND, _A_DASH = 1.5, 1.8  # lengths, in widths
_LONGER = 1.4  # than the font's own dot


class _Piece(NamedTuple):
    length: float
    width: float
    is_steep: bool


def lone_dot(plain: Pixels) -> float:
    """Its length, if the smallest piece of the cluster is the only round dot. Else 0."""
    pieces = _pieces(plain)
    dots = [own for own in pieces if own.length < min(_ROUND * own.width, _LONGEST)]
    return dots[0].length if len(pieces) > 1 and dots == pieces[:1] else 0


def has_become_a_dash(cell: Pixels, dot: float) -> bool:
    """A steep tick still reads as one dot."""
    return any(own.length > max(_A_DASH * own.width, _LONGER * dot) and not own.is_steep for own in _pieces(cell)[:1])


def _pieces(coverage: Pixels) -> list[_Piece]:
    """The shortest first."""
    inked, pieces = cv2.threshold(coverage, _INKED, 1, cv2.THRESH_BINARY)[1], []
    for contour in cv2.findContours(inked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        sides, (*_, wide, high) = cv2.minAreaRect(contour)[1], cv2.boundingRect(contour)
        pieces.append(_Piece(max(sides) + 1, min(sides) + 1, high > 1.2 * wide))
    return sorted(pieces)
