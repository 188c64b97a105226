"""Easing the steps on the finished image that have hidden its text."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from glyphmill.drawing.steps import Drawing, Step
from glyphmill.errors import DoesNotFit
from glyphmill.pixels.measures import cell_contrasts, clarities, contrast, local_contrasts, moments
from glyphmill.pixels.stacks import in_stacks
from glyphmill.stages import Layers, Picture, Pixels
from glyphmill.values import Colour, Row

LEAST_CONTRAST = 20  # levels, between the heart of the strokes and the ground
LEAST_LOCAL_CONTRAST = 14  # grey levels, in each part of the text
LEAST_CLARITY = 6  # of each piece
_STRONG_ENOUGH_INK = 32
_HALVINGS = 4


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
    cells = in_stacks(moments, [finished[at].pixels for at in doubtful], [layers[at].coverage for at in doubtful])
    contrasts, owners = cell_contrasts(cells, peaks)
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


def _is_plain(layers: Layers) -> bool:
    """About one character, in one colour on another: if it shows as a whole, it shows everywhere."""
    height, width = layers.coverage.shape
    return type(layers.foreground) is type(layers.background) is Colour and width <= 1.5 * height


def _plainly_visible(pixels: Pixels, coverage: Pixels) -> bool:
    """A quick lower bound on `contrast`."""
    return abs(cv2.mean(pixels, coverage)[1] - cv2.mean(pixels)[1]) >= LEAST_CONTRAST
