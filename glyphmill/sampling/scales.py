"""Text is fitted to its image, which undoes a factor common to both directions. A row does not claim one."""

import math
from collections.abc import Sequence
from typing import Any

from glyphmill.randomness import each_image
from glyphmill.values import Numbers

_MATRICES = (("scale_x", "scale_y"), ("alpha", "beta", "gamma", "delta"))
COLUMNS = frozenset({*_MATRICES[0], *_MATRICES[1], "linear_transform"})
_ROUNDING = 0.01  # A rotation typed to a few digits is left as it is.

Factors = Sequence[Any]  # numbers, and None for an empty cell


def settle_scales(columns: dict[str, Any], count: int) -> None:
    """Where both directions are scaled, scale them to keep the area: 0.5 and 0.5 become 1 and 1."""
    for names in _MATRICES:
        if names[0] in columns and names[-1] in columns:
            rows = map(_keeping_the_area, zip(*(each_image(columns.get(name), count) for name in names), strict=True))
            settled = zip(names, zip(*rows, strict=True), strict=False)
            columns |= {name: list(cells) for name, cells in settled if name in columns}
    if "linear_transform" in columns:
        columns["linear_transform"] = [own and _as_one(own) for own in each_image(columns["linear_transform"], count)]


def _as_one(numbers: Numbers) -> Numbers:
    """The cell of `linear_transform`: a matrix; or three angles and slopes, the scales, and perhaps a matrix."""
    if len(numbers) == 4:
        return Numbers(_keeping_the_area(numbers))
    return Numbers([*numbers[:3], *_keeping_the_area(numbers[3:5]), *(numbers[5:] and _keeping_the_area(numbers[5:]))])


def _keeping_the_area(factors: Factors) -> Factors:
    """Of a matrix by rows, or its diagonal alone. Beside a 1, the other factor is the stretch that shows."""
    first, *across, last = factors
    if first is None or last is None or 1 in (abs(first), abs(last)):
        return factors
    area = abs(first * last - bool(across) * math.prod(own or 0 for own in across))
    if not 0 < area < math.inf or abs(area - 1) < _ROUNDING:
        return factors
    return [own and float(f"{own / math.sqrt(area):.12g}") for own in factors]
