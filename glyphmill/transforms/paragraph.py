from typing import Annotated, Literal

from glyphmill.options import Flag
from glyphmill.stages import Style

EXAMPLES = ["--wrap 9", "--wrap 9 --align justify", "--wrap 9 --align center --leading 1.7"]


def transform(
    style: Style,
    *,
    wrap: Annotated[float | None, Flag(least=0.5, most=1000)] = None,
    align: Literal["start", "left", "center", "right", "justify"] = "start",
    leading: Annotated[float | None, Flag(least=0.7, most=10)] = None,
) -> Style:
    """Set the text in several lines, by wrapping it or at its own line breaks.

    wrap: Break the text into lines of at most this length in em, where Unicode allows. The label gets no line breaks
        from it.
    align: Align the lines of a text this way. start is the side on which the script begins.
    leading: Set the distance from one baseline to the next, in em. Without it, that is 1.2, or more where lines would
        overlap.
    """
    style.wrap, style.align, style.leading = wrap, align, leading
    return style
