from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import Frame

EXAMPLES = ["--em_size 14", "--em_size 14 --rotation 30"]


def transform(frame: Frame, *, em_size: Annotated[float | None, Flag(least=0.5, most=4096)] = None) -> Frame:
    """Draw the text at a given size, instead of fitting it to the image.

    em_size: Draw the text at this size, in pixels to the em, instead of fitting it to the image. Text that does not fit
        between the margins is never shrunk or cut. It also turns on --ink_box.
    """
    frame.em_size, frame.records_ink_box = em_size, True
    return frame
