from typing import Annotated

import numpy as np

from glyphmill.options import Flag, Risk
from glyphmill.outline import Outline, paired
from glyphmill.randomness import Noise
from glyphmill.typesetting.centre_lines.nibs import is_a_dot

PER_WRITER = True
EXAMPLES = ["--hand_stride 0.5 --pen_width 0.12"]
_REACH, _JOIN_HEIGHT = 0.12, 0.4  # in heights of the small letters
_UNEVEN = 0.6


def transform(
    outline: Outline,
    *,
    hand_stride: Annotated[
        float,
        Flag(least=0, most=0.8, risk=Risk(0, 0.1, ("form",)), dropped_by=["pen_width=off"], needs=("pen_width", None)),
    ] = 0,
    noise: Noise,
) -> Outline:
    """Move a pen's letters apart by drawing out the strokes that join them. It acts on text of one line.

    hand_stride: Move handwritten letters apart by drawing out the strokes that join them. The value is the mean room
        added after a letter, in heights of the small letters. It needs --pen_width and a text of one line.
    """
    if not len(seams := np.array(outline.notes.get("seams", ()))):
        return outline
    (x, y), own = outline.points.T, outline.metrics
    reach = min(_REACH * own.x_height, (seams[1:] - seams[:-1]).min(initial=1) / 2)
    added = ((1 + noise.signed(len(seams), bound=_UNEVEN)) * (hand_stride * own.x_height)).cumsum()
    upright = x - own.slant * (y - _JOIN_HEIGHT * own.x_height)
    # A dot is carried along whole, or it would be drawn out to a dash. It has four points.
    dots = np.flatnonzero(is_a_dot(outline.notes["nibs"])).reshape(-1, 4)
    upright[dots] = upright[dots[:, :1]]
    shift = np.interp(upright, paired(seams - reach, seams + reach).ravel(), [0, *added.repeat(2)[:-1]])
    return outline.moved(paired(x + shift, y))
