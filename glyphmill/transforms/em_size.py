from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import Frame

EXAMPLES = ["--em_size 14", "--em_size 14 --rotation 30"]


def transform(frame: Frame, *, em_size: Annotated[float | None, Flag(least=0.5, most=4096)] = None) -> Frame:
    """Text of a given size, which is not fitted to its image.

    em_size: Pixels an em in the final image, whatever the text's shape and rotation. Text that does not fit between
        the margins is never made smaller or cut. It also turns on --ink_box.
    """
    frame.em_size, frame.records_ink_box = em_size, True
    return frame
