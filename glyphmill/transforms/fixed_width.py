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
    """An exact width. Short text is padded and long text is made smaller; none is stretched or cropped.

    width: An exact width in pixels. Short text is padded and long text is made smaller.
    anchor: Where padded text sits.
    """
    frame.width = width or frame.width
    frame.anchor = {"left": 0, "center": 0.5, "right": 1}[anchor]
    return frame
