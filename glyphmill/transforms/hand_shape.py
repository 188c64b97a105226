import math
from typing import Annotated

from glyphmill.options import Flag, Risk
from glyphmill.outline import Outline, paired

PER_WRITER = True
EXAMPLES = ["--hand_slant 0.6", "--hand_width 0.7", "--hand_x_height 0.7", "--hand_ascenders 1.8"]


def transform(
    outline: Outline,
    *,
    hand_slant: Annotated[float | None, Flag(least=-1.5, most=1.5, risk=Risk(0, 0.2, ("form", "slant")))] = None,
    hand_width: Annotated[float, Flag(least=0.4, most=2.5, risk=Risk(1, 1.2, ("form",)))] = 1,
    hand_x_height: Annotated[float, Flag(least=0.5, most=1.5, risk=Risk(0.9, 1, ("height",)))] = 1,
    hand_ascenders: Annotated[float, Flag(least=0.6, most=2.5, risk=Risk(1.1, 2.5, ("height",)))] = 1,
) -> Outline:
    """Change the slant and proportions of the letters, as they differ between writers. Vertical text is left as it is.

    hand_slant: Give upright strokes this slope, whatever the font's own slant. A positive value leans right, and 1 is
        45 degrees.
    hand_width: Multiply the width of letters and spaces by this factor. Below 1, the letters crowd.
    hand_x_height: Multiply the height of the small letters by this factor.
    hand_ascenders: Multiply the length of all that rises above the small letters or hangs below them by this factor.
    """
    if outline.vertical:
        return outline
    x, y = outline.points.T
    own, height = outline.metrics, y - outline.baseline
    raised = height * hand_ascenders + height.clip(0, own.x_height) * (hand_x_height - hand_ascenders)
    slant = own.slant if hand_slant is None else hand_slant
    x = (x - own.slant * height) * hand_width + raised * slant
    # Strokes that come closer leave the pen less room.
    if outline.traced and (squeeze := min(hand_width / math.hypot(1, slant), hand_x_height)) < 1:
        nibs = outline.notes["nibs"].copy()
        nibs["room"] *= squeeze
        outline = outline._replace(notes={**outline.notes, "nibs": nibs})
    # Lines move apart as their letters grow.
    return outline.moved(paired(x, raised + outline.baseline * max(hand_ascenders, hand_x_height)))
