"""Sets of code points as runs: start, stop, start, stop..."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise


def to_ranges(code_points: Iterable[int]) -> list[int]:
    inside = set(code_points)
    return sorted(inside ^ {code_point + 1 for code_point in inside})


def to_set(ranges: Sequence[int]) -> set[int]:
    return {c for start, stop in zip(ranges[::2], ranges[1::2], strict=True) for c in range(start, stop)}


def holds(ranges: Sequence[int], code_point: int) -> bool:
    return bisect_right(ranges, code_point) % 2 == 1


def among(ranges: Sequence[int], code_points: Iterable[int] | None) -> set[int]:
    """Those of the code points that it holds; with None, all that it holds."""
    return to_set(ranges) if code_points is None else {c for c in code_points if holds(ranges, c)}


def toggled(ranges: list[int], code_points: set[int]) -> list[int]:
    """Without those of the code points that it holds, and with the others."""
    return sorted(set(ranges).symmetric_difference(to_ranges(code_points))) if code_points else ranges


def size(ranges: Sequence[int]) -> int:
    return sum(ranges[1::2]) - sum(ranges[::2])


def packed(code_points: Iterable[int]) -> list[int]:
    """The steps between the edges of the runs, which take a third of the room in JSON."""
    return [edge - before for before, edge in pairwise([0, *to_ranges(code_points)])]


def unpacked(steps: Iterable[int]) -> list[int]:
    return list(accumulate(steps))
