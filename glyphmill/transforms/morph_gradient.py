from typing import Annotated, Any

import cv2

from glyphmill.options import Flag
from glyphmill.randomness import Draws
from glyphmill.stages import Ink, Reach
from glyphmill.transforms._morphology import Kernel, KernelType, Shape, Size, kernel_columns, residue

EXAMPLES = ["--morph_gradient 5,cross"]


def sample(
    draws: Draws,
    *,
    morph_gradient: Annotated[Kernel, KernelType(), Flag("-morphgra")] = None,
    random_morph_gradient: Annotated[bool, Flag("-rmorphgra")] = False,
) -> dict[str, Any]:
    """
    morph_gradient: A kernel K canvas pixels wide.
    random_morph_gradient: Draw the shape, and K from 0 to its value; 0 skips the step.
    """
    return kernel_columns(draws, "morph_gradient", morph_gradient, random_morph_gradient)


def transform(ink: Ink, *, morph_gradient_kernel_size: Size, morph_gradient_kernel_shape: Shape) -> Ink:
    """Dilation minus erosion: hollow letters."""
    return residue(ink, "morph_gradient", cv2.MORPH_GRADIENT, morph_gradient_kernel_size, morph_gradient_kernel_shape)


def reach(morph_gradient_kernel_size: int, **_: Any) -> Reach:
    return Reach(canvas=morph_gradient_kernel_size / 2)
