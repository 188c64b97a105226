"""Why a text that has been placed cannot be shown in its image."""

import math

from glyphmill.drawing.attempts import Unfit
from glyphmill.drawing.standards import DENSEST, LEAST_EM, SMALLEST
from glyphmill.outline import Outline
from glyphmill.stages import Frame

MAX_WIDTH, MAX_PIXELS = 65_000, 64_000_000
_A_PERIMETER = 4  # of a Latin letter, in em
_LEAST_OFFERED, _NO_SIZE = 0.5, 0.01  # pixels an em
_WHOLE = 1 - 1e-6


def without_room(outline: Outline, frame: Frame, em: float, share: float, shrink: float) -> Unfit | None:
    """Text of a given size or place is never made smaller, neither to this `share` nor by perspective's `shrink`."""
    if share < _WHOLE:
        size = frame.em_size or em / outline.zoom
        if size * share < _LEAST_OFFERED:
            return Unfit("the margins, the effects and its position leave the text no room. Raise --size, or move it.")
        offer = f"--em_size {math.floor(10 * size * share) / 10:g} or less"
        if frame.em_size and frame.width:
            offer += f", or in an image of {math.ceil(frame.width / share)} x {math.ceil(frame.height / share)} pixels"
        elif frame.position_x is not None and not frame.width:
            return Unfit("the image is too narrow for the text at this --position_x. Give it a --width.")
        elif frame.em_size:
            offer += f", or at --size {math.ceil(frame.height / share)}"
        return Unfit(f"the text does not fit its image at {size:.4g} pixels an em. It would fit at {offer}.")
    if frame.em_size and shrink < _WHOLE:
        return Unfit(
            f"in perspective the text is {1 / shrink - 1:.1%} too large for its image. Lower --em_size or the "
            "perspective, or give it room with --width or --margins."
        )
    return None


def out_of_bounds(outline: Outline, em: float, width: int, height: int, least_em: float) -> Unfit | None:
    if em < _NO_SIZE or (least_em and is_too_small(outline, em, least_em)):
        return Unfit(
            f"the text would be too small to read, at {em:.1f} pixels an em. Raise --size, which is the height of the "
            "whole image, --width or any --em_size; or lower the margins and the rotation."
        )
    if width > MAX_WIDTH or width * height > MAX_PIXELS:
        return Unfit(
            f"the image would be {width:,} x {height:,} pixels; the limits are {MAX_WIDTH:,} wide and "
            f"{MAX_PIXELS:,} in all. Lower --size or shorten the text."
        )
    return None


def is_too_small(outline: Outline, em: float, in_words: float) -> bool:
    """Glyphs of many strokes, such as 警, need more pixels than Latin letters."""
    if (glyphs := len(outline.glyph_starts)) == 1:
        return em < LEAST_EM
    em *= outline.notes.get(SMALLEST, 1)
    return em < in_words * DENSEST and em < in_words * max((outline.edges.sum() / glyphs / _A_PERIMETER) ** 0.75, 1)
