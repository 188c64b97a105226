from typing import Annotated

from glyphmill.options import Flag, Risk
from glyphmill.outline import Outline
from glyphmill.randomness import Noise
from glyphmill.transforms import _hand

PER_WRITER = True
EXAMPLES = ["--hand_warp 0.1", "--hand_tremor 0.03"]
_WARP_LENGTH, _TREMOR_LENGTH = 3.0, 1.0  # in heights of the small letters


def transform(
    outline: Outline,
    *,
    hand_warp: Annotated[float, Flag(least=0, most=0.2, risk=Risk(0, 0.02, ("gaps", "height", "form")))] = 0,
    hand_tremor: Annotated[float, Flag(least=0, most=0.06, risk=Risk(0, 0.005, ("gaps", "form")))] = 0,
    noise: Noise,
) -> Outline:
    """Bend the writing smoothly, so that no two of its letters are alike and what touches stays together.

    hand_warp: Bend the letters smoothly, so that no two are alike. Their parts move by this much, in heights of the
        small letters.
    hand_tremor: Make the strokes wiggle by this much, in heights of the small letters.
    """
    points, body = outline.points, outline.body
    for amount, length in ((hand_warp, _WARP_LENGTH), (hand_tremor, _TREMOR_LENGTH)):
        if amount:
            points = points + _hand.fields(points, length * body, 2, noise) * (amount * body)
    return outline.moved(points)
