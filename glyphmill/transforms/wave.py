from typing import Annotated

import numpy as np

from glyphmill.options import Flag
from glyphmill.outline import Outline, Points
from glyphmill.randomness import Noise
from glyphmill.transforms._along_the_text import warped

EXAMPLES = ["--wave 0.15", "--wave 0.08 --wave_length 2"]


def transform(
    outline: Outline,
    *,
    wave: Annotated[float, Flag(least=0, most=2)] = 0,
    wave_length: Annotated[float, Flag(least=1, most=1000)] = 5,
    noise: Noise,
) -> Outline:
    """Let the text rise and fall along a sine wave, at a random phase.

    wave: Let the text rise and fall along a sine wave of this amplitude, in em.
    wave_length: Set the length of one period of --wave, in em.
    """
    (phase,) = noise.fractions(1)

    def warp(along: Points, above: Points, length: float, height: float) -> tuple[Points, Points]:
        return along, above + wave * np.sin(2 * np.pi * (along / wave_length + phase))

    return warped(outline, warp)
