from typing import Annotated, Any

import cv2

from glyphmill.options import Flag
from glyphmill.randomness import Draws
from glyphmill.stages import Ink
from glyphmill.transforms._morphology import Kernel, KernelType, Shape, Size, kernel_columns, thin

EXAMPLES = ["--morph_opening 13,ellipse"]


def sample(
    draws: Draws,
    *,
    morph_opening: Annotated[Kernel, KernelType(), Flag("-morphope")] = None,
    random_morph_opening: Annotated[bool, Flag("-rmorphope")] = False,
) -> dict[str, Any]:
    """
    morph_opening: A kernel K canvas pixels wide.
    random_morph_opening: Draw the shape, and K from 0 to its value; 0 skips the step.
    """
    return kernel_columns(draws, "morph_opening", morph_opening, random_morph_opening)


def transform(ink: Ink, *, morph_opening_kernel_size: Size, morph_opening_kernel_shape: Shape) -> Ink:
    """Erode, then dilate: this blunts tips and serifs."""
    return thin(ink, "morph_opening", cv2.MORPH_OPEN, morph_opening_kernel_size, morph_opening_kernel_shape)
