"""Small images of one shape as one array, since setting up a call to OpenCV costs more than their pixels do."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from glyphmill.stages import Pixels

_STACK_BYTES = 40_000  # Larger arrays leave the processor's caches, and cost fresh pages of memory.


def in_stacks(
    change: Callable[..., Any], *layers: Sequence[Pixels], settings: Sequence[Hashable] | None = None
) -> list[Any]:
    """Calls `change(*stacks, setting)` on the images that share a shape and a setting, stacked along a first axis.

    Each of `layers` has an array for every image, such as its pixels or its mask.
    """
    groups, results = defaultdict(list), list(layers[0])
    shapes = [image.shape for image in results]
    for at, key in enumerate(zip(shapes, zip(settings) if settings else repeat((), len(shapes)), strict=True)):
        groups[key].append(at)
    for (shape, setting), positions in groups.items():
        count = max(_STACK_BYTES // math.prod(shape), 1)
        for first in range(0, len(positions), count):
            some = positions[first : first + count]
            stacks = [np.array([own[at] for at in some]) if len(some) > 1 else own[some[0]][None] for own in layers]
            for at, changed in zip(some, change(*stacks, *setting), strict=True):
                results[at] = changed
    return results
