from typing import Annotated, Any

import cv2

from glyphmill.options import Flag
from glyphmill.randomness import Draws
from glyphmill.stages import Ink
from glyphmill.transforms._morphology import Kernel, KernelType, Shape, Size, kernel_columns, residue

EXAMPLES = ["--morph_blackhat 55,ellipse"]


def sample(
    draws: Draws,
    *,
    morph_blackhat: Annotated[Kernel, KernelType(), Flag("-morphblah")] = None,
    random_morph_blackhat: Annotated[bool, Flag("-rmorphblah")] = False,
) -> dict[str, Any]:
    """
    morph_blackhat: A kernel K canvas pixels wide.
    random_morph_blackhat: Draw the shape, and K from 0 to its value; 0 skips the step.
    """
    return kernel_columns(draws, "morph_blackhat", morph_blackhat, random_morph_blackhat)


def transform(ink: Ink, *, morph_blackhat_kernel_size: Size, morph_blackhat_kernel_shape: Shape) -> Ink:
    """The closing minus the text: the gaps narrower than the kernel."""
    return residue(ink, "morph_blackhat", cv2.MORPH_BLACKHAT, morph_blackhat_kernel_size, morph_blackhat_kernel_shape)
