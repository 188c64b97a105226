"""Many short lists as one array, in which each follows the last. `counts` holds their lengths."""

import numpy as np
from numpy.typing import NDArray

Whole = NDArray[np.intp]


def firsts(counts: Whole) -> Whole:
    """Where each list starts."""
    return counts.cumsum() - counts


def ranges(starts: Whole | int, counts: Whole) -> Whole:
    """For each list, the numbers from its start on."""
    return np.arange(counts.sum()) + (starts - firsts(counts)).repeat(counts)
