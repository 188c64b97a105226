"""What the transforms of handwriting share: smooth random fields."""

import math

import numpy as np

from glyphmill.outline import Points
from glyphmill.randomness import Noise

_WAVES = 6
# Spread evenly, so that no image gets all its waves in one direction or at one length.
_TURNS = np.pi * np.array([0, 3, 1, 4, 2, 5]) / _WAVES
_OCTAVE = 2 ** np.linspace(-0.5, 0.5, _WAVES)


def fields(places: Points, wavelength: float, count: int, noise: Noise) -> Points:
    """Shaped (N, count), of deviation about 1, over (N, 2) points or (N,) distances. Equal places get equal values."""
    draws = noise.signed(2 + count, _WAVES)
    frequencies = _OCTAVE * (2 * math.pi / wavelength)
    # A row for each wave, since NumPy is slow along a short last axis.
    if places.ndim == 1:
        phases = (frequencies * (1 + 0.1 * draws[0]))[:, None] * places
    else:
        turns = _TURNS + math.pi * draws[0, 0]
        phases = (np.array([np.cos(turns), np.sin(turns)]) * frequencies).T.dot(places.T)
    phases += math.pi * draws[1, :, None]
    return np.asarray((draws[2:] * math.sqrt(6 / _WAVES)).dot(np.sin(phases, dtype=np.float32)).T)
