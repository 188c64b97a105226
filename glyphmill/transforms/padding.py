from typing import Annotated, Any

from glyphmill.options import Flag
from glyphmill.randomness import Draws
from glyphmill.stages import Frame

EXAMPLES = ["--margins 0 --padding 0 0.3"]

Padding = Annotated[float, Flag(least=0, most=0.45)]
SidePadding = Annotated[float, Flag(least=0, most=4)]
# A preset's wide sides would leave little of a fixed width for the text.
SideFlag = Annotated[
    float, Flag(least=0, most=4, dropped_by=["width", "ensure_square_layout", "padding", "padding=off"])
]


def sample(draws: Draws, *, padding: Padding = 0, side_padding: SideFlag = 0) -> dict[str, Any]:
    """
    padding: Add this much room on every side of the text, as a fraction of the image's height. From a range, each side
        takes its own value.
    side_padding: Add this much room at the left and right, as a fraction of the image's height. It replaces --padding
        on those sides.
    """
    beside = side_padding or padding
    sides = {"padding_top": padding, "padding_left": beside, "padding_bottom": padding, "padding_right": beside}
    return {side: draws.value(side, wanted) for side, wanted in sides.items()} if beside else {}


def transform(
    frame: Frame,
    *,
    padding_top: Padding = 0,
    padding_left: SidePadding = 0,
    padding_bottom: Padding = 0,
    padding_right: SidePadding = 0,
) -> Frame:
    """Leave room round the text, as a loose crop does. Unlike a margin, it does not grow with the text's length."""
    frame.padding = padding_top, padding_left, padding_bottom, padding_right
    return frame
