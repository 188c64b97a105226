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
    """Several lines: from wrapping, or from line feeds in the text.

    wrap: Break lines at this length in em, where Unicode allows. The label keeps the text as it was.
    align: How the lines are aligned. start is the side on which the script begins.
    leading: From one baseline to the next, in em. Without it 1.2, or more where lines would overlap.
    """
    style.wrap, style.align, style.leading = wrap, align, leading
    return style
