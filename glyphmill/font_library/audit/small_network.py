"""A network of one hidden layer, whose weights scripts/network_training.py makes."""

from functools import cache
from pathlib import Path

import numpy as np

from glyphmill.font_library.audit.pictures import Floats


def scores(features: Floats, weights: Path) -> Floats:
    """For each row of features, one for each class."""
    hidden, output = _layers(weights)
    found: Floats = np.maximum(features @ hidden, 0) @ output
    return found


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


@cache
def _layers(weights: Path) -> list[Floats]:
    with np.load(weights) as stored:
        return [stored[layer] * stored[f"{layer}_scale"] for layer in ("hidden", "output")]
