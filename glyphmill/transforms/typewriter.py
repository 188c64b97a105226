from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Guard, Layers, Lettering, Pixels, Reach
from glyphmill.transforms._fields import MIDDLE, SIGMA, smooth
from glyphmill.transforms._printing import SQUEEZE, fine_em, keeps_shapes, of_each_strike, print_on, reinked, strikes
from glyphmill.transforms._shifts import displaced

PER_WRITER = True
EXAMPLES = ["--typewriter 0.8 --fixed_pitch 0.6", "--typewriter 0.5 --typewriter_clog 1"]
_ASTRAY = np.array([0.02, 0.045])  # em, across and down
_FORCE_LEVELS, _RAGGED = 46, 28
_WEAVE = 0.045  # em
_SMALL_LOOP = 0.3  # em across, as in a, e and g but not o
_CLOGGED, _DIRT = 0.6, 130  # the share of such loops, and their darkest ink


def transform(
    layers: Layers,
    *,
    typewriter: Annotated[float, Flag(least=0, most=1)] = 0,
    typewriter_clog: Annotated[float, Flag(least=0, most=1, dropped_by=["typewriter=off"])] = 0,
    noise: Noise,
    lettering: Lettering,
    guard: Guard,
) -> Layers:
    """Print the text as type bars do that strike through a ribbon. --fixed_pitch gives any font a typewriter's even
    steps.

    typewriter: Print the text as a typewriter does. At 0 the strikes are even, and at 1 they differ most in weight,
        darkness and place.
    typewriter_clog: Make the typewriter's letters dirty, so that small loops fill with ink. At 1 that ink is half as
        dark as the strokes.
    """
    em, owners = fine_em(lettering), strikes(lettering)
    draws = noise.signed(owners.max() + 1, 3, bound=typewriter)
    moves = (draws[:, :2] * (_ASTRAY * em)).astype(np.float32)
    plain = displaced(layers.coverage, lambda rows: moves.take(owners[rows], axis=0))
    force = draws[:, 2]
    level = of_each_strike((MIDDLE - _FORCE_LEVELS * (force + 0.3 * typewriter)).astype(np.uint8), owners)
    shape = reinked(plain, em, level, _RAGGED * typewriter, noise)
    if not keeps_shapes(layers.coverage, shape, lettering.em):
        guard.text_lost()
    gain = 34 * typewriter / SIGMA
    darkness = of_each_strike((255 + 60 * (force - typewriter)).astype(np.uint8), owners)
    darkness = cv2.addWeighted(darkness, 1, smooth(noise, owners.shape, _WEAVE * em), gain, 20 - MIDDLE * gain)
    print_on(layers, shape, cv2.max(darkness, 90))
    if typewriter_clog:
        dirt = cv2.multiply(_clogged(shape, em, typewriter_clog, noise), darkness, scale=1 / 255)
        layers.coverage, layers.mask = cv2.max(layers.coverage, dirt), cv2.max(shape, dirt)
    return layers


def _clogged(shape: Pixels, em: float, clog: float, noise: Noise) -> Pixels:
    contours, tree = cv2.findContours(shape >> 7, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    loops = [own for own, links in zip(contours, tree[0] if contours else (), strict=True) if links[3] >= 0]
    dirt = np.zeros_like(shape)
    for loop, fraction in zip(loops, noise.fractions(len(loops)), strict=True):
        if fraction < _CLOGGED and min(cv2.boundingRect(loop)[2:]) < _SMALL_LOOP * em:
            cv2.fillPoly(dirt, [loop], _DIRT * clog * (1 - fraction))
    return dirt


def reach(typewriter: float = 0, **_: float) -> Reach:
    return Reach(em=2 * SQUEEZE + typewriter * _ASTRAY[1])
