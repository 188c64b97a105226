from typing import Annotated

import cv2

from glyphmill.options import Flag
from glyphmill.pixels.painting import mean_colour, mix
from glyphmill.randomness import Noise
from glyphmill.stages import Guard, Layers, Lettering, Reach
from glyphmill.transforms._fields import MIDDLE, SIGMA, smooth
from glyphmill.transforms._printing import SQUEEZE, fine_em, keeps_shapes, print_on, reinked

PER_WRITER = True
EXAMPLES = ["--photocopy 0.8 --photocopy_toner 0.5 --photocopy_dirt 0.8", "--photocopy 1 --photocopy_toner -0.7"]
_TONER_LEVELS, _BAND_LEVELS, _RAGGED = 55, 18, 56
_BAND, _DUST = 0.5, 0.03  # em
_DARKEST_DUST = 100


def transform(
    layers: Layers,
    *,
    photocopy: Annotated[float, Flag(least=0, most=1)] = 0,
    photocopy_toner: Annotated[float, Flag(least=-1, most=1, dropped_by=["photocopy=off"])] = 0,
    photocopy_dirt: Annotated[float, Flag(least=0, most=1, dropped_by=["photocopy=off"])] = 0,
    noise: Noise,
    lettering: Lettering,
    guard: Guard,
) -> Layers:
    """Make the text look like a copy of a copy, with hard, lumpy edges, rounded corners and bands from the drum.

    photocopy: Make the text look photocopied, with hard, lumpy edges. At 1 the edges have decayed the most.
    photocopy_toner: Set the darkness of --photocopy. Below 0 the copy is light and fine strokes break, and above 0 it
        is dark.
    photocopy_dirt: Strew toner on the paper of --photocopy, from none at 0 to the most at 1. It is too fine and pale to
        be taken for a dot.
    """
    em, (height, width) = fine_em(lettering), layers.coverage.shape
    # The drum leaves its bands along the paper's way, which may be either.
    (way,) = noise.fractions(1)
    bands = cv2.resize(smooth(noise, (1, width) if way < 0.5 else (height, 1), _BAND * em), (width, height))
    gain = _BAND_LEVELS * photocopy / SIGMA
    level = cv2.addWeighted(bands, -gain, bands, 0, MIDDLE * (1 + gain) - _TONER_LEVELS * photocopy_toner)
    shape = reinked(layers.coverage, em * _coarseness(photocopy), level, _RAGGED * photocopy, noise)
    if not keeps_shapes(layers.coverage, shape, lettering.em):
        guard.text_lost()
    if photocopy_dirt:
        dust = cv2.addWeighted(smooth(noise, shape.shape, _DUST * em), 4, bands, 1.2, 130 * photocopy_dirt - 900)
        toner = mean_colour(layers.foreground, shape)
        layers.background = mix(layers.background, toner, cv2.min(dust, _DARKEST_DUST))
    return print_on(layers, shape)


def _coarseness(photocopy: float) -> float:
    return 0.7 + 0.7 * photocopy


def reach(photocopy: float = 0, **_: float) -> Reach:
    return Reach(em=2 * SQUEEZE * _coarseness(photocopy))
