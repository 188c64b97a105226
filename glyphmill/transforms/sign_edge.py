from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.colours import muted
from glyphmill.pixels.painting import mix, surroundings
from glyphmill.randomness import Noise
from glyphmill.stages import Layers

EXAMPLES = ["--sign_edge 1 --padding 0.1"]


def transform(layers: Layers, *, sign_edge: Annotated[float, Flag(least=0, most=1)] = 0, noise: Noise) -> Layers:
    """Show where a sign ends, as a slanting band of another colour along the top or the bottom.

    sign_edge: Show the edge of a sign as a band of another colour above or below the text. It fills up to this share of
        the room on that side.
    """
    height, width = layers.mask.shape
    _, top, _, high = cv2.boundingRect(surroundings(layers))
    side, left, right, level, *tint = noise.fractions(7)
    if not (room := top if side < 0.5 else height - top - high):
        return layers
    edge = sign_edge * room * np.linspace(0.3 + 0.7 * left, 0.3 + 0.7 * right, width, dtype=np.float32)
    rows = np.arange(height, dtype=np.float32)[:: 1 if side < 0.5 else -1, None]
    band = (255 * (edge - rows).clip(0, 1)).astype(np.uint8)
    layers.background = mix(layers.background, muted(level, tint), band)
    return layers
