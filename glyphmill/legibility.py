"""Cheap measures of whether the text is still there."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.errors import DoesNotFit
from glyphmill.stacks import in_stacks
from glyphmill.stages import Layers, Picture, Pixels
from glyphmill.steps import Drawing, Step
from glyphmill.values import Colour, Row

LEAST_CONTRAST = 20  # levels, between the heart of the strokes and the ground
LEAST_LOCAL_CONTRAST = 14  # grey levels, in each part of the text
LEAST_CLARITY = 6  # of each piece
LEAST_INK_KEPT = 0.05
_STRONG_ENOUGH_INK = 32
_A_TRACE = 0.2  # of the strongest ink: no more than this does not join two pieces
_AROUND, _LEAST_GRAIN, _A_SPECK = (9, 9), 3, 0.04  # pixels, grey levels, and pixels of full ink
_HALVINGS = 4
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def keep_visible(
    inks: Sequence[Pixels],
    layers: Sequence[Layers],
    painted: Sequence[Picture],
    finished: Sequence[Picture],
    steps: Sequence[Step],
    drawings: Sequence[Drawing],
) -> None:
    """Where a step on the finished image has hidden the text, ease it. `inks` are the coverages before any paint."""
    doubtful = [
        at
        for at, (own, last, drawing) in enumerate(zip(layers, finished, drawings, strict=True))
        if not (drawing.easing or (_is_plain(own) and _plainly_visible(last.pixels, own.coverage)))
    ]
    peaks = [cv2.minMaxLoc(layers[at].coverage)[1] for at in doubtful]
    if min(peaks, default=255) < _STRONG_ENOUGH_INK:
        raise DoesNotFit("its strokes would be too faint to see. Raise --size or --font_weight.")
    if not (steps and doubtful):
        return
    cells = in_stacks(_moments, [finished[at].pixels for at in doubtful], [layers[at].coverage for at in doubtful])
    contrasts, owners = _contrasts(cells, peaks)
    faint = {doubtful[owner] for owner in owners[contrasts < LEAST_CONTRAST].tolist()}
    # A character alone is large, and its parts stand or fall with it.
    words = [at for at in doubtful if len(drawings[at].row["text"]) > 1 and at not in faint]
    faint.update(
        at
        for at in words
        if clarities(finished[at].pixels, inks[at], layers[at].mask).min(initial=np.inf) < LEAST_CLARITY
    )
    for at in faint:
        picture, drawing = painted[at], drawings[at]
        shows_the_text = _test_for(picture.pixels, inks[at], layers[at])
        for step in () if shows_the_text(finished[at].pixels) else steps:
            (after,) = step([picture], [drawing])
            if not shows_the_text(after.pixels):
                step.ease(drawing, _strongest(step, picture, drawing, shows_the_text))
                break
            picture = after


def _test_for(painted: Pixels, ink: Pixels, layers: Layers) -> Callable[[Pixels], bool]:
    """What the user's own colours leave is all that can be asked for."""
    coverage = layers.coverage
    least, local = min(LEAST_CONTRAST, 0.6 * contrast(painted, coverage)), local_contrasts(painted, coverage)
    local = np.where(local < LEAST_LOCAL_CONTRAST, 0, np.minimum(LEAST_LOCAL_CONTRAST, 0.6 * local))
    clear = np.minimum(LEAST_CLARITY, 0.6 * clarities(painted, ink, layers.mask))
    return lambda pixels: bool(
        contrast(pixels, coverage) >= least
        and (local_contrasts(pixels, coverage) >= local).all()
        and (clarities(pixels, ink, layers.mask) >= clear).all()
    )


def _strongest(step: Step, picture: Picture, drawing: Drawing, shows_the_text: Callable[[Pixels], bool]) -> Row:
    """Values of the step, found by halving, that are little weaker than they must be."""
    fine, too_strong = 0.0, 1.0
    for _ in range(_HALVINGS):
        share = (fine + too_strong) / 2
        trial = Drawing(drawing.row | step.weakened(drawing.row, share), lettering=drawing.lettering)
        if shows_the_text(step([picture], [trial])[0].pixels):
            fine = share
        else:
            too_strong = share
    return step.weakened(drawing.row, fine or too_strong / 2)


def clarities(pixels: Pixels, ink: Pixels, mask: Pixels) -> NDArray[Any]:
    """For each piece of ink, down to a dot: how far it stands out from the ground near it, in units of the grain there.

    A piece is seen by all its pixels together, so a long stroke may be fainter than a full stop.
    """
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    bare = cv2.threshold(cv2.dilate(mask, _NEIGHBOURS), 0, 255, cv2.THRESH_BINARY_INV)[1]
    around = cv2.blur(bare, _AROUND)
    ground = cv2.divide(cv2.blur(cv2.min(grey, bare), _AROUND), around, scale=255)
    difference = cv2.subtract(grey, ground, dtype=cv2.CV_16S)
    grain = math.hypot(cv2.mean(cv2.absdiff(grey, ground), bare)[0] * 1.25, _LEAST_GRAIN)
    # Where too little ground is near to tell, the ink is dense, and so no lone dot.
    inked = cv2.threshold(ink, _A_TRACE * cv2.minMaxLoc(ink)[1], 255, cv2.THRESH_BINARY)[1]
    places = np.flatnonzero(cv2.min(inked, around) > 32)
    pieces = cv2.connectedComponents(inked)[1].ravel()[places]
    weights = ink.ravel()[places] / 255
    signal, size = np.bincount(pieces, weights * difference.ravel()[places]), np.bincount(pieces, weights * weights)
    return np.asarray(abs(signal[size > _A_SPECK]) / (np.sqrt(size[size > _A_SPECK]) * grain))


def contrast(pixels: Pixels, coverage: Pixels) -> float:
    """The largest difference in any channel between the heart of the strokes and all that is not ink."""
    heart, ground = _heart_and_ground(coverage)
    inside, outside = cv2.mean(pixels, heart), cv2.mean(pixels, ground)
    return max(abs(a - b) for a, b in zip(inside, outside, strict=True)) if ground.any() else 255


def local_contrasts(pixels: Pixels, coverage: Pixels) -> NDArray[Any]:
    """The grey levels that the strongest ink makes, by regression, in each cell that holds both ink and ground.

    A cell is half the image's shorter side.
    """
    return _contrasts(list(_moments(pixels[None], coverage[None])), [cv2.minMaxLoc(coverage)[1]])[0]


def _moments(pixels: Pixels, coverage: Pixels) -> NDArray[Any]:
    """For stacks: the means of grey, ink, their product and the ink's square, shaped (images, 4, cells)."""
    count, height, width = coverage.shape
    side = max(min(height, width) // 2, 2)
    planes = np.empty((4, count * height, width), np.float32)
    planes[0], planes[1] = cv2.cvtColor(pixels.reshape(-1, width, 3), cv2.COLOR_RGB2GRAY), coverage.reshape(-1, width)
    np.multiply(planes[:2], planes[1], planes[2:])
    bands = (_shares(height, max(height // side, 1)) @ planes.reshape(-1, height, width)).reshape(-1, width)
    cells = cv2.resize(bands, (max(width // side, 1), len(bands)), interpolation=cv2.INTER_AREA)
    return cells.reshape(4, count, -1).swapaxes(0, 1)


@lru_cache(maxsize=64)
def _shares(length: int, parts: int) -> NDArray[np.float32]:
    """The weight of each row in the mean of each of these equal parts."""
    reached = (np.linspace(0, length, parts + 1)[:, None] - np.arange(length)).clip(0, 1)
    return (np.diff(reached, axis=0) * (parts / length)).astype(np.float32)


def _contrasts(cells: Sequence[NDArray[Any]], peaks: Sequence[float]) -> tuple[NDArray[Any], NDArray[Any]]:
    """From the moments of several images: the contrast in each cell that counts, and the image that it is in."""
    counts = np.array([own.shape[1] for own in cells])
    mean_grey, mean_ink, both, square = np.concatenate(cells, axis=1)
    variance, owners = square - mean_ink * mean_ink, np.arange(len(cells)).repeat(counts)
    mixed = variance > np.maximum(0.25 * np.maximum.reduceat(variance, counts.cumsum() - counts), 1)[owners]
    return abs(both - mean_grey * mean_ink)[mixed] * (np.take(peaks, owners[mixed]) / variance[mixed]), owners[mixed]


def stroke_width(mask: Pixels) -> float:
    """Twice the area over the perimeter."""
    edges = cv2.norm(mask[1:], mask[:-1], cv2.NORM_L1) + cv2.norm(mask[:, 1:], mask[:, :-1], cv2.NORM_L1)
    return 2 * cv2.norm(mask, cv2.NORM_L1) / max(edges, 1)


def keeps_some_text(before: Pixels, after: Pixels) -> bool:
    """False when the ink is all but gone, or has flooded the image."""
    was, now = cv2.mean(before)[0], cv2.mean(after)[0]
    return now >= LEAST_INK_KEPT * was and 255 - now >= LEAST_INK_KEPT * (255 - was)


def black_and_white(grey: Pixels, coverage: Pixels) -> Pixels:
    """Cut between the text and its ground, nearer the ground so that thin strokes stay. Dithering would bury both."""
    heart, ground = _heart_and_ground(coverage)
    text = cv2.mean(grey, heart)[0]
    around = grey[ground > 0] if ground.any() else np.array([255 - text])
    closest = np.percentile(around, 25 if text < around.mean() else 75)
    return grey > text + 0.65 * (closest - text)


def _heart_and_ground(coverage: Pixels) -> tuple[Pixels, Pixels]:
    peak = int(coverage.max())
    return (coverage > peak * 0.75).view(np.uint8), (coverage <= peak * 0.1).view(np.uint8)


def _is_plain(layers: Layers) -> bool:
    """About one character, in one colour on another: if it shows as a whole, it shows everywhere."""
    height, width = layers.coverage.shape
    return type(layers.foreground) is type(layers.background) is Colour and width <= 1.5 * height


def _plainly_visible(pixels: Pixels, coverage: Pixels) -> bool:
    """A quick lower bound on `contrast`."""
    return abs(cv2.mean(pixels, coverage)[1] - cv2.mean(pixels)[1]) >= LEAST_CONTRAST
