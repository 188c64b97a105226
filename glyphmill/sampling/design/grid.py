"""Every combination of some factors. An image's levels follow from its index, so nothing is listed."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.sampling.design.factors import Factor, Positions
from glyphmill.text.options import MAX_COUNT
from glyphmill.values import TEXT


class Grid:
    """The last factor changes fastest, and a repeat is a whole grid."""

    def __init__(self, factors: Sequence[Factor], repeats: int) -> None:
        self.sizes, self.repeats = {factor.name: factor.size for factor in factors}, repeats
        self.cells = math.prod(self.sizes.values())
        self.count = self.cells * repeats
        if self.count > MAX_COUNT:
            sizes = " x ".join(f"{size:,} {name}" for name, size in (self.sizes | {"count": repeats}).items())
            raise GlyphmillError(f"--grid makes {self.count:,} images ({sizes}); the limit is {MAX_COUNT:,}.")

    def levels(self, indices: Positions) -> dict[str, Positions]:
        return dict(zip(self.sizes, np.unravel_index(indices % self.cells, [*self.sizes.values()]), strict=True))

    def cells_with(self, levels: Mapping[str, Sequence[int]], most: int) -> Positions:
        """The indices of all combinations of these levels, or of so many of them. Other factors take their first."""
        each = [np.array(levels.get(name, [0])) for name in self.sizes]
        count = math.prod(shape := list(map(len, each)))
        taken = np.unravel_index(np.linspace(0, count - 1, min(count, most)).round().astype(np.int64), shape)
        return np.ravel_multi_index([own[at] for own, at in zip(each, taken, strict=True)], [*self.sizes.values()])

    def groups(self, indices: Positions, levels: dict[str, Positions]) -> Positions:
        """The same for the images of one text in one repeat. It stands for their index when the rest is chosen."""
        return indices // self.cells * self.sizes.get(TEXT, 1) + levels.get(TEXT, 0)
