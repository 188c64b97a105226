from typing import Annotated

from glyphmill.options import Flag
from glyphmill.outline import Outline
from glyphmill.randomness import Noise

EXAMPLES = ["--pre_elastic 0.02", "--pre_elastic 0.04"]


def transform(
    outline: Outline, *, pre_elastic: Annotated[float, Flag("-preelas", 0, 0.999)] = 0, noise: Noise
) -> Outline:
    """Elastic vibration: move each anchor point on its own.

    pre_elastic: How far a point may move in x and in y, as a share of its glyph's size. Up to 0.04 is advised.
    """
    return outline.moved(outline.points + noise.signed(len(outline.points), 2, bound=pre_elastic * outline.glyph_size))
