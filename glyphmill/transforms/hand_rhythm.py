from typing import Annotated

from glyphmill.options import Flag, Risk
from glyphmill.outline import Outline, paired
from glyphmill.randomness import Noise
from glyphmill.transforms import _hand

PER_WRITER = True
EXAMPLES = ["--hand_letters 0.18", "--hand_baseline 0.25"]
_LETTERS_LENGTH, _BASELINE_LENGTH = 4.0, 14.0  # in heights of the small letters
_NEXT_LINE = 37.3  # how far along the fields a line starts, for each em that it is lower


def transform(
    outline: Outline,
    *,
    hand_letters: Annotated[float, Flag(least=0, most=0.2, risk=Risk(0, 0.02, ("height", "form")))] = 0,
    hand_baseline: Annotated[float, Flag(least=0, most=0.4, risk=Risk(0, 0.01, ("height",), only_on_pages=True))] = 0,
    noise: Noise,
) -> Outline:
    """Make the writing uneven. The changes flow from one letter into the next, so joined letters stay joined.

    hand_letters: Vary the size, width and slant from letter to letter by this share, as handwriting does.
    hand_baseline: Let the line wander up and down by this much, in heights of the small letters.
    """
    x, y = outline.points.T
    along, above = (-y, x) if outline.vertical else (x, y)
    body, height, place = outline.body, above - outline.baseline, along + _NEXT_LINE * outline.baseline
    if hand_letters:
        size, shift, slant = (_hand.fields(place, _LETTERS_LENGTH * body, 3, noise) * hand_letters).T
        # Kept within the small letters' reach, or ascenders would cross and an a outgrow an l.
        near = height.clip(-body, 1.5 * body)
        along, above = (
            along + 0.6 * (shift * body + slant * (near - body / 2)),
            above + 0.8 * size.clip(-0.35, 0.35) * near,
        )
    if hand_baseline:
        above = above + _hand.fields(place, _BASELINE_LENGTH * body, 1, noise)[:, 0] * (hand_baseline * body)
    return outline.moved(paired(above, -along) if outline.vertical else paired(along, above))
