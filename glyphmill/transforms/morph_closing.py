from typing import Annotated, Any

import cv2

from glyphmill.options import Flag
from glyphmill.randomness import Draws
from glyphmill.stages import Ink
from glyphmill.transforms._morphology import Kernel, KernelType, Shape, Size, kernel_columns, morph

EXAMPLES = ["--morph_closing 25,ellipse"]


def sample(
    draws: Draws,
    *,
    morph_closing: Annotated[Kernel, KernelType(), Flag("-morphclo")] = None,
    random_morph_closing: Annotated[bool, Flag("-rmorphclo")] = False,
) -> dict[str, Any]:
    """
    morph_closing: A kernel K canvas pixels wide.
    random_morph_closing: Draw the shape, and K from 0 to its value; 0 skips the step.
    """
    return kernel_columns(draws, "morph_closing", morph_closing, random_morph_closing)


def transform(ink: Ink, *, morph_closing_kernel_size: Size, morph_closing_kernel_shape: Shape) -> Ink:
    """Dilate, then erode: this fills nooks and narrow gaps."""
    return morph(ink, cv2.MORPH_CLOSE, morph_closing_kernel_size, morph_closing_kernel_shape)
