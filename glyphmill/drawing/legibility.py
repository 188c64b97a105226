"""Easing the steps on the finished image that have hidden its text."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import cv2
import numpy as np

from glyphmill.drawing.attempts import Drawing, Unfit
from glyphmill.drawing.steps import Plan, Step, guarded, still_going
from glyphmill.pixels.measures import all_local_contrasts, clarities_of, contrast, local_contrasts
from glyphmill.pixels.painting import without_untoned_ground
from glyphmill.stages import GREY_FLOOR, Layers, Picture, Pixels
from glyphmill.text.labels import is_uncased
from glyphmill.values import Colour, Row

# These hold at the usual floor of contrast, and move with a row's own.
LEAST_CONTRAST = 20  # levels, between the heart of the strokes and the ground
LEAST_LOCAL_CONTRAST = 14  # grey levels, in each part of the text
LEAST_CLARITY, _OF_UNCASED = 6, 10  # of each piece. In a script without letter case, a dot can make another letter.
OF_THE_PAINTED = 0.6
_STRONG_ENOUGH_INK = 32
_HALVINGS = 4
_Test = Callable[[Picture], bool]


def keeping_visible(
    finished: dict[Drawing, Picture],
    painted: dict[Drawing, Picture],
    layers: dict[Drawing, Layers],
    inks: dict[Drawing, Pixels],
    plan: Plan,
) -> dict[Drawing, Picture]:
    """Where a step on the finished image has hidden the text, ease it. `inks` are the coverages before any paint."""
    peaks = {}
    for drawing, picture in guarded(finished).items():
        if _is_plain(own := layers[drawing]) and _plainly_visible(picture.pixels, own):
            continue
        if (peak := cv2.minMaxLoc(own.coverage)[1]) < _STRONG_ENOUGH_INK:
            drawing.outcome = Unfit("its strokes would be too faint to see. Raise --size or --font_weight.")
        else:
            peaks[drawing] = peak
    if doubtful := [d for d in peaks if finished[d] is not painted[d]]:
        pixels, coverages = [finished[d].pixels for d in doubtful], [layers[d].coverage for d in doubtful]
        contrasts, owners = all_local_contrasts(pixels, coverages, [peaks[d] for d in doubtful])
        least = LEAST_CONTRAST * np.array([strictness_of(layers[d]) for d in doubtful])
        faint = set(owners[contrasts < least[owners]].tolist())
        for at, d in enumerate(doubtful):
            text = d.row["text"]
            clarity = _OF_UNCASED if d.is_strict and is_uncased(text) else LEAST_CLARITY
            # A character alone is large, and its parts stand or fall with it.
            if at in faint or (len(text) > 1 and _faintest(finished[d].pixels, inks[d], layers[d]) < clarity):
                shows_the_text = _test_for(painted[d].pixels, inks[d], layers[d], clarity)
                if not shows_the_text(finished[d]):
                    ease_the_first_to_hide(plan.image, painted[d], d, shows_the_text)
    return still_going(finished)


def _faintest(pixels: Pixels, ink: Pixels, layers: Layers) -> float:
    return float(clarities_of(ink, layers.mask, strictness_of(layers))(pixels).min(initial=np.inf))


def ease_the_first_to_hide(steps: Sequence[Step], picture: Picture, drawing: Drawing, shows_the_text: _Test) -> None:
    for step in steps:
        if (after := step.run(picture, drawing)) is not picture and not shows_the_text(after):
            return step.ease(drawing, _strongest(step, picture, drawing, shows_the_text))
        picture = after


def _test_for(painted: Pixels, ink: Pixels, layers: Layers, clarity: float) -> _Test:
    """What the user's own colours leave is all that can be asked for. Most pictures pass without it."""
    painted, strictness = without_untoned_ground(painted, layers), strictness_of(layers)
    locally = strictness * LEAST_LOCAL_CONTRAST

    def test(measure: Callable[[Pixels], Any], least: float, unasked: float = 0) -> Callable[[Pixels], bool]:
        @cache
        def asked() -> Any:
            return np.where((own := measure(painted)) < unasked, 0, np.minimum(least, OF_THE_PAINTED * own))

        return lambda pixels: bool(np.all((own := measure(pixels)) >= least) or np.all(own >= asked()))

    tests = (
        test(clarities_of(ink, layers.mask, strictness), clarity),
        test(partial(local_contrasts, coverage=layers.coverage), locally, locally),
        test(partial(contrast, coverage=layers.coverage), strictness * LEAST_CONTRAST),
    )
    return lambda picture: all(own(without_untoned_ground(picture.pixels, layers)) for own in tests)


def _strongest(step: Step, picture: Picture, drawing: Drawing, shows_the_text: _Test) -> Row:
    """Values of the step, found by halving, that are little weaker than they must be."""
    fine, too_strong = 0.0, 1.0
    for _ in range(_HALVINGS):
        share = (fine + too_strong) / 2
        trial = Drawing(drawing.row | step.weakened(drawing.row, share), lettering=drawing.lettering)
        if shows_the_text(step.run(picture, trial)):
            fine = share
        else:
            too_strong = share
    return step.weakened(drawing.row, fine or too_strong / 2)


def strictness_of(layers: Layers) -> float:
    return layers.least_contrast / GREY_FLOOR


def _is_plain(layers: Layers) -> bool:
    """About one character, in one colour on another: if it shows as a whole, it shows everywhere."""
    height, width = layers.coverage.shape
    return type(layers.foreground) is type(layers.background) is Colour and width <= 1.5 * height


def _plainly_visible(pixels: Pixels, layers: Layers) -> bool:
    """A quick lower bound on `contrast`."""
    return abs(cv2.mean(pixels, layers.coverage)[1] - cv2.mean(pixels)[1]) >= strictness_of(layers) * LEAST_CONTRAST
