from functools import partial
from typing import Annotated

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.freetype_text_generator import rasterize
from glyphmill.options import Flag
from glyphmill.outline import Complex, Outline, Points, as_complex, as_points, paired
from glyphmill.randomness import Noise
from glyphmill.stages import Guard, Pixels, TextLost
from glyphmill.transforms._printing import COARSEST, density, keeps_shapes, ridges

PER_WRITER = True
EXAMPLES = ["--dot_matrix 0.1", "--dot_matrix 0.06 --dot_size 1.3 --dot_wear 0.8"]
FINEST, _FINER, _FEW = 0.025, 0.85, 0.065
_AMONG_MARKS = 0.048  # em. On a coarser grid, the vowel and tone marks of Thai come out alike.
_PIXELS_A_DOT = 4
_SLIGHT = 0.4  # of a dot
_ROUND_MARK, _ROUNDNESS = 2.2, 1.35  # its length at most: in dots, and in its own widths
Indices = NDArray[np.intp]
_FULL, _LEAST_RIDGE = 190, 36  # coverage of a cell
_CONTROLS = np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j]) / 2.06  # of a round dot of width 1, clockwise
_CONIC = b"\0"
_Setting = partial(Flag, dropped_by=["dot_matrix=off"], needs=("dot_matrix", None))


def transform(
    outline: Outline,
    *,
    dot_matrix: Annotated[float | None, Flag(least=FINEST, most=COARSEST)] = None,
    dot_size: Annotated[float, _Setting(least=0.7, most=1.5)] = 1,
    dot_wear: Annotated[float, _Setting(least=0, most=1)] = 0,
    noise: Noise,
    guard: Guard,
) -> Outline:
    """Print the text as a dot-matrix printer does. Each glyph is fitted to the grid, and so always has the same dots.

    dot_matrix: Print the text as a dot-matrix printer does, with dots this far apart, in em. About 0.1 suits 9 pins,
        and 0.05 suits 24. The dots get closer where a glyph needs that.
    dot_size: Set the width of a dot of --dot_matrix, as a multiple of the distance between dots.
    dot_wear: Let the dots of --dot_matrix differ in darkness, size and place, as worn pins make them. 0 is a new
        printer.
    """
    if dot_matrix is None:
        return outline
    pitch = min(dot_matrix, max(round(COARSEST / density(outline), 4), FINEST)) if guard.is_on else dot_matrix
    pitch = min(pitch, _AMONG_MARKS) if guard.minds_marks else pitch
    while (found := _dots(outline, pitch, guard)) is None:
        if pitch == FINEST or outline.traced:
            raise TextLost(dot_matrix=None, dot_size=None, dot_wear=None)
        pitch = max(round(pitch * _FINER, 4), FINEST)
    if pitch != dot_matrix:
        raise TextLost(dot_matrix=pitch)
    centres, pins, glyphs = found
    count, own = len(centres), noise.signed(3, len(centres), bound=dot_wear)
    widths = pitch * dot_size * (1 - 0.3 * abs(noise.signed(pins.max() + 1, bound=dot_wear))[pins] + 0.15 * own[0])
    corners = (centres + 0.16 * pitch * (own[1] + 1j * own[2]))[:, None] + widths[:, None] * _CONTROLS
    # Each new point stands for the first of its glyph, and the guides stay as they are.
    guides = np.arange(len(outline.tags), len(outline.points))
    sources = np.concatenate([np.take(outline.glyph_starts, glyphs.repeat(4)), guides])
    return outline._replace(
        points=np.concatenate([as_points(corners.ravel()), outline.points[guides]]),
        tags=_CONIC * (4 * count),
        contour_ends=np.arange(3, 4 * count, 4),
        glyph_starts=(4 * np.searchsorted(glyphs, np.arange(len(outline.glyph_starts)))).tolist(),
        glyph_size=_taken(outline.glyph_size, sources),
        baseline=_taken(outline.baseline, sources),
    )


def _taken(values: float | Points, sources: Indices) -> float | Points:
    return values[sources] if isinstance(values, np.ndarray) else values


def _dots(outline: Outline, pitch: float, guard: Guard) -> tuple[Complex, Indices, Indices] | None:
    """Each dot's centre, pin and glyph, in the order of the glyphs. None if the grid is too coarse for them."""
    starts, points = outline.glyph_starts, as_complex(outline.ink_points)
    counts = np.diff([*starts, len(points)])
    lows, highs = (as_complex(corners) / pitch for corners in outline.glyph_corners)
    # The grid runs through each glyph's left side, and through the baseline, along which joins must meet.
    baselines = np.broadcast_to(outline.baseline, len(outline.points))[starts] / pitch
    origins = lows if outline.vertical else lows.real + 1j * baselines
    wide, top, low = highs.real - lows.real, highs.imag - origins.imag, lows.imag - origins.imag
    columns = np.maximum(np.rint(wide), 1).astype(int)
    lefts, floor = np.cumsum(columns + 2) - columns - 1, int(min(low.min(), 0)) - 2
    x, y = as_points(points / pitch - origins.repeat(counts)).T
    x = x * _to_whole(wide).repeat(counts) + lefts.repeat(counts)
    # The overshoot of a round letter gets no dot, which would make Q of O.
    above, below = _to_whole(top), np.where((low > -_SLIGHT) & (top > 1), 0, _to_whole(-low))
    y = y * np.where(y > 0, above.repeat(counts), below.repeat(counts)) - floor
    size = _PIXELS_A_DOT * int(lefts[-1] + columns[-1] + 1), _PIXELS_A_DOT * (int(y.max()) + 2)
    strip = rasterize(outline.moved(paired(x, y) * _PIXELS_A_DOT), *size)
    struck = _struck(strip)
    printed = cv2.resize(cv2.dilate(struck, np.ones((1, 2), np.uint8)), size, interpolation=cv2.INTER_NEAREST)
    steps, pins = np.nonzero(_spaced(struck).T)
    glyphs = np.searchsorted(2 * (lefts - 1), steps, "right") - 1
    if len(np.unique(glyphs)) < len(starts):
        return None
    # Among few dots, one that is out of place makes 8 of 6.
    if guard.is_on and not keeps_shapes(strip, printed, _PIXELS_A_DOT / pitch, pitch > _FEW):
        return None
    shifts = origins + (wide - columns) / 2 - lefts + (0.5 + 1j * (floor + 0.5))
    return (shifts[glyphs] + steps / 2 + 1j * pins) * pitch, pins, glyphs


def _struck(strip: Pixels) -> Pixels:
    """Where a pin lands on a stroke. The head moves by half dots, so there are two columns to a dot."""
    height, width = strip.shape
    strokes, round_marks = strip.copy(), []
    # Such a mark is one dot, since two would make ي of ب.
    for contour in cv2.findContours(strip >> 6, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), sides, _ = cv2.minAreaRect(contour)
        if max(sides) + 1 <= min(_ROUND_MARK * _PIXELS_A_DOT, _ROUNDNESS * (min(sides) + 1)):
            cv2.drawContours(strokes, [contour], 0, 0, cv2.FILLED)
            round_marks.append((int((y + 0.5) / _PIXELS_A_DOT), round((2 * x + 1) / _PIXELS_A_DOT) - 1))
    halves = cv2.resize(strokes, (2 * width // _PIXELS_A_DOT, height // _PIXELS_A_DOT), interpolation=cv2.INTER_AREA)
    covered = cv2.addWeighted(halves, 0.5, np.roll(halves, -1, axis=1), 0.5, 0)
    struck = cv2.threshold(covered, _FULL, 255, cv2.THRESH_BINARY)[1] | ridges(covered, _LEAST_RIDGE)
    for place in round_marks:
        struck[place] = 255
    return struck


def _spaced(struck: Pixels) -> Pixels:
    """A pin cannot strike at two steps in a row."""
    steps = np.arange(struck.shape[1])
    return np.asarray(struck * ((steps - np.maximum.accumulate(np.where(struck, 0, steps), axis=1)) % 2))


def _to_whole(lengths: Points) -> Points:
    """The factors that make them whole numbers of dots. What is far less than one stays so."""
    return np.where(lengths > _SLIGHT, np.maximum(np.rint(lengths), 1) / np.maximum(lengths, _SLIGHT), 1)
