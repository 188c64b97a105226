from typing import Annotated, Any

import cv2

from glyphmill.options import Flag
from glyphmill.randomness import Draws
from glyphmill.stages import Ink
from glyphmill.transforms._morphology import Kernel, KernelType, Passes, Shape, Size, kernel_columns, thin

EXAMPLES = ["--morph_erosion 5,2"]


def sample(
    draws: Draws,
    *,
    morph_erosion: Annotated[Kernel, KernelType(passes=True), Flag("-morphero")] = None,
    random_morph_erosion: Annotated[bool, Flag("-rmorphero")] = False,
) -> dict[str, Any]:
    """
    morph_erosion: N passes of a kernel K canvas pixels wide. Without SHAPE, a rectangle.
    random_morph_erosion: Draw the shape, and K and N from 0 to their values; 0 skips the step.
    """
    return kernel_columns(draws, "morph_erosion", morph_erosion, random_morph_erosion)


def transform(
    ink: Ink,
    *,
    morph_erosion_kernel_size: Size,
    morph_erosion_iterations: Passes,
    morph_erosion_kernel_shape: Shape,
) -> Ink:
    """Thin the strokes."""
    return thin(
        ink,
        "morph_erosion",
        cv2.MORPH_ERODE,
        morph_erosion_kernel_size,
        morph_erosion_kernel_shape,
        morph_erosion_iterations,
    )
