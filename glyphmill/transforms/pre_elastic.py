from typing import Annotated

from glyphmill.options import Flag
from glyphmill.outline import Outline
from glyphmill.randomness import Noise

EXAMPLES = ["--pre_elastic 0.02", "--pre_elastic 0.04"]


def transform(
    outline: Outline, *, pre_elastic: Annotated[float, Flag("-preelas", 0, 0.999)] = 0, noise: Noise
) -> Outline:
    """Shake the glyphs by moving each point of their outlines at random. OmniPrint calls this elastic vibration.

    pre_elastic: Shake the glyphs by moving each point of their outlines at random, by up to this share of the glyph's
        size. Values up to 0.04 are advised.
    """
    return outline.moved(outline.points + noise.signed(len(outline.points), 2, bound=pre_elastic * outline.glyph_size))
