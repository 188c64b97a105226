import math
from typing import Annotated

import numpy as np

from glyphmill.options import Flag, Risk
from glyphmill.outline import Outline, paired

EXAMPLES = ["--hand_crowding 0.4"]
REACH = 0.4  # the share of the line over which the letters narrow


def transform(
    outline: Outline,
    *,
    hand_crowding: Annotated[float, Flag(least=-0.4, most=0.4, risk=Risk(0, 0, ("gaps", "form")))] = 0,
) -> Outline:
    """Let the letters narrow toward one end of the line, as they do when a writer runs out of room.

    hand_crowding: Narrow the letters toward one end of the line, as a writer does who runs out of room. The last
        letters lose this share of their width. A positive value crowds the right or lower end, and a negative one the
        other.
    """
    x, y = outline.points.T
    way = math.copysign(1, hand_crowding)
    along = way * (-y if outline.vertical else x)
    inked = along[: len(outline.tags)]
    reach = max(REACH * np.ptp(inked), 1e-6)
    past = (along - (inked.max() - reach)).clip(0)
    within = past.clip(max=reach)  # Guides may lie beyond the ink.
    back = hand_crowding * within * (past - within / 2) / reach
    return outline.moved(paired(x, y + back) if outline.vertical else paired(x - back, y))
