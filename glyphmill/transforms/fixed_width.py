from typing import Annotated, Literal

from glyphmill.options import Flag
from glyphmill.stages import Frame

EXAMPLES = ["--width 200", "--width 200 --anchor left"]


def transform(
    frame: Frame,
    *,
    width: Annotated[int | None, Flag(least=4, most=65_000, beats=["ensure_square_layout"])] = None,
    anchor: Literal["left", "center", "right"] = "center",
) -> Frame:
    """Give the image an exact width. Short text is padded and long text is made smaller, but none is stretched or cut.

    width: Make the image exactly this many pixels wide. Short text is padded, and long text is made smaller.
    anchor: Put text that is shorter than --width at this side of the image.
    """
    frame.width = width or frame.width
    frame.anchor = {"left": 0, "center": 0.5, "right": 1}[anchor]
    return frame
