from typing import Annotated, Any

import cv2

from glyphmill.options import Flag
from glyphmill.randomness import Draws
from glyphmill.stages import Ink, Reach
from glyphmill.transforms._morphology import Kernel, KernelType, Passes, Shape, Size, kernel_columns, morph

EXAMPLES = ["--morph_dilation 7,2,ellipse"]


def sample(
    draws: Draws,
    *,
    morph_dilation: Annotated[Kernel, KernelType(passes=True), Flag("-morphdil")] = None,
    random_morph_dilation: Annotated[bool, Flag("-rmorphdil")] = False,
) -> dict[str, Any]:
    """
    morph_dilation: N passes of a kernel K canvas pixels wide.
    random_morph_dilation: Draw the shape, and K and N from 0 to their values; 0 skips the step.
    """
    return kernel_columns(draws, "morph_dilation", morph_dilation, random_morph_dilation)


def transform(
    ink: Ink,
    *,
    morph_dilation_kernel_size: Size,
    morph_dilation_iterations: Passes,
    morph_dilation_kernel_shape: Shape,
) -> Ink:
    """Thicken the strokes."""
    return morph(
        ink,
        cv2.MORPH_DILATE,
        morph_dilation_kernel_size,
        morph_dilation_kernel_shape,
        morph_dilation_iterations,
    )


def reach(morph_dilation_kernel_size: int, morph_dilation_iterations: int, **_: Any) -> Reach:
    return Reach(canvas=morph_dilation_kernel_size / 2 * morph_dilation_iterations)
