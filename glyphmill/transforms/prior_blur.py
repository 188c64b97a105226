from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import Guard, Ink, Reach
from glyphmill.transforms._gaussian import gaussian

ANY_SCALE = True
EXAMPLES = ["--gaussian_prior_resizing 4"]
_HARMLESS_SIGMA = 1


def transform(ink: Ink, *, gaussian_prior_resizing: Annotated[float, Flag("-gpr", 0, 100)] = 0, guard: Guard) -> Ink:
    """Blur the ink alone, before it is painted.

    gaussian_prior_resizing: Blur the ink alone, and not the background, by this sigma in canvas pixels.
    """
    sigma = gaussian_prior_resizing * ink.scale
    blurred = gaussian(ink.coverage, sigma)
    if sigma > _HARMLESS_SIGMA and blurred.max() < ink.coverage.max() / 3:
        guard.text_lost()
    return Ink(blurred, ink.scale)


def reach(gaussian_prior_resizing: float) -> Reach:
    return Reach(0, 0, gaussian_prior_resizing)
