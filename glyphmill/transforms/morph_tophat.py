from typing import Annotated, Any

import cv2

from glyphmill.options import Flag
from glyphmill.randomness import Draws
from glyphmill.stages import Ink
from glyphmill.transforms._morphology import Kernel, KernelType, Shape, Size, kernel_columns, residue

EXAMPLES = ["--morph_tophat 17"]


def sample(
    draws: Draws,
    *,
    morph_tophat: Annotated[Kernel, KernelType(), Flag("-morphtoph")] = None,
    random_morph_tophat: Annotated[bool, Flag("-rmorphtoph")] = False,
) -> dict[str, Any]:
    """
    morph_tophat: A kernel K canvas pixels wide.
    random_morph_tophat: Draw the shape, and K from 0 to its value; 0 skips the step.
    """
    return kernel_columns(draws, "morph_tophat", morph_tophat, random_morph_tophat)


def transform(ink: Ink, *, morph_tophat_kernel_size: Size, morph_tophat_kernel_shape: Shape) -> Ink:
    """The text minus its opening: what is thinner than the kernel."""
    return residue(ink, "morph_tophat", cv2.MORPH_TOPHAT, morph_tophat_kernel_size, morph_tophat_kernel_shape)
