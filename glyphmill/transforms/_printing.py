"""What the ways of printing share: ink that swells or starves, a grid of dots, and the check that letters survive."""

from collections import Counter
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.outline import Outline
from glyphmill.pixels.large import by_bands
from glyphmill.randomness import Noise
from glyphmill.stages import Layers, Lettering, Pixels
from glyphmill.transforms._fields import MIDDLE, SIGMA, smooth
from glyphmill.transforms._gaussian import gaussian

SQUEEZE = 0.022  # em: the sigma of the blur whose level lines are the edges of swollen or starved strokes
COARSEST = 0.11  # em: the largest dots in which Latin letters can be told apart
_DRY = 20  # blurred coverage that stays bare, which ends the ink within two sigmas
_INKED = 80  # coverage. The finest line of a book face is unbroken at this.
_MARK = 0.65  # em: the way round the largest dot or accent
_LOOP = 0.01  # square ems: the smallest loop that must stay
_OVERLOOKED = 0.05  # In a long line, or in Han, a reader misses this share of the pieces and loops.
_ACROSS, _DOWN = np.ones((1, 3), np.uint8), np.ones((3, 1), np.uint8)
_RAGGED_CELL, _EDGES_OF_AN_M = 0.05, 6  # em


def density(outline: Outline, em: float = 1) -> float:
    """How many times finer than a Latin M its busiest glyph is, as 警 is: 1 or more. `em` is in the outline's units."""
    lows, highs = outline.glyph_corners
    edges = np.add.reduceat(outline.edges, outline.glyph_starts) / np.maximum((highs - lows).max(axis=1), em)
    return max(float(edges.max()) / _EDGES_OF_AN_M, 1)


def fine_em(lettering: Lettering) -> float:
    """The em by which to swell strokes, so that those of dense glyphs stay apart."""
    return lettering.em / density(lettering.outline, lettering.em)


def ridges(coverage: Pixels, least: float) -> Pixels:
    """255 along the middle of each stroke that has this much ink. Of two equal cells, it takes one."""
    padded = cv2.copyMakeBorder(coverage, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    across = (coverage > padded[1:-1, :-2]) & (coverage >= padded[1:-1, 2:])
    down = (coverage > padded[:-2, 1:-1]) & (coverage >= padded[2:, 1:-1])
    # Along a stroke's edge, too, some cell is the fullest, but there the ink does not fall off on both sides.
    across &= cv2.morphologyEx(coverage, cv2.MORPH_TOPHAT, _ACROSS) > coverage >> 3
    down &= cv2.morphologyEx(coverage, cv2.MORPH_TOPHAT, _DOWN) > coverage >> 3
    return ((across | down) & (coverage >= least)).view(np.uint8) * np.uint8(255)


def reinked(coverage: Pixels, em: float, level: Pixels, ragged: float, noise: Noise) -> Pixels:
    """Strokes with rounded corners and rough edges: fuller where `level` is under MIDDLE, and leaner where it is over.

    `ragged` is the deviation of the level from speck to speck. Lean strokes keep their middles.
    """
    sigma = SQUEEZE * em
    soft, gain = gaussian(coverage, sigma), ragged / SIGMA
    level = cv2.addWeighted(level, 1, smooth(noise, coverage.shape, _RAGGED_CELL * em), gain, -MIDDLE * gain)
    steepness = 1 + 2 * sigma  # An edge is about a pixel wide again.
    ink = cv2.addWeighted(soft, steepness, level, -steepness, MIDDLE)
    ink = cv2.min(ink, cv2.addWeighted(soft, 8, soft, 0, -8 * _DRY))
    return cv2.max(ink, cv2.min(coverage, ridges(soft, 1)))


def strikes(lettering: Lettering) -> NDArray[np.int32]:
    """For each pixel on or near a glyph, that glyph's number."""
    owners, boxes = np.zeros(lettering.coverage.shape, np.int32), np.hstack(lettering.outline.glyph_corners)
    for rim in (1 + 0.1 * lettering.em, 0):
        corners = np.maximum(np.add(boxes, (-rim, -rim, rim + 1, rim + 1)), 0).astype(int).tolist()
        for number, (left, top, right, bottom) in enumerate(corners):
            owners[top:bottom, left:right] = number
    return owners


def of_each_strike(values: Pixels, owners: NDArray[np.int32]) -> Pixels:
    """An image of the values that the glyphs have."""
    return by_bands(owners.shape, lambda rows: values.take(owners[rows], axis=0))


def print_on(layers: Layers, shape: Pixels, darkness: Pixels | None = None) -> Layers:
    """The mask holds the whole shape, however pale its ink is."""
    layers.mask = shape
    layers.coverage = shape if darkness is None else cv2.multiply(shape, darkness, scale=1 / 255)
    return layers


class _Parts(NamedTuple):
    """Each is listed by the number of the blot that it lies in."""

    strokes: list[int]
    marks: list[int]  # the pieces that are as small as a dot
    loops: list[int]
    large_loops: list[int]


def keeps_shapes(plain: Pixels, printed: Pixels, em: float, strict: bool = False) -> bool:
    """False if the print loses a piece, fuses a dot with a stroke, fills a loop, or closes a gap to a new one."""
    was, now = (cv2.threshold(own, _INKED, 1, cv2.THRESH_BINARY)[1] for own in (plain, printed))
    blots = cv2.connectedComponents(cv2.max(was, now))[1]
    old, new = _parts(was, blots, em), _parts(now, blots, em)
    pieces, strokes = Counter(old.strokes + old.marks), set(old.strokes)
    if pieces.keys() - new.strokes - set(new.marks):
        return False
    faults = sum(blot in strokes for blot in old.marks) + (Counter(old.large_loops) - Counter(new.loops)).total()
    # Two letters that touch may enclose some paper between them.
    faults += sum(count for blot, count in (Counter(new.large_loops) - Counter(old.loops)).items() if pieces[blot] == 1)
    return faults <= (0 if strict else _OVERLOOKED * (pieces.total() + len(old.loops)))


def _parts(inked: Pixels, blots: Pixels, em: float) -> _Parts:
    contours, tree = cv2.findContours(inked, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    parts = _Parts([], [], [], [])
    for contour, parent in zip(contours, tree[0, :, 3].tolist() if contours else (), strict=True):
        blot = blots.item(int(contour.item(1)), int(contour.item(0)))
        if parent < 0:
            (parts.marks if len(contour) < _MARK * em else parts.strokes).append(blot)
        else:
            parts.loops.append(blot)
            # A contour runs through the outermost pixels of the ink.
            if cv2.contourArea(contour) - len(contour) / 2 + 1 >= _LOOP * em**2:
                parts.large_loops.append(blot)
    return parts
