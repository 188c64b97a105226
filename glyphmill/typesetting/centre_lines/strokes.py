"""A skeleton's branches to the strokes that a hand would make. Lengths are in the skeleton's pixels."""

from collections import defaultdict
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from glyphmill.typesetting.centre_lines.skeleton import Path

Radius = Callable[[complex], float]  # of the ink round a pixel
# In radii at the fork. A square corner leaves a pointed spur of 1.41; any longer, and it may be what tells ד from ר.
# A blunt one is a stroke, such as the end of a 4's bar.
_POINTED_SPUR, _BLUNT_SPUR, _POINT, _CROSSING = 1.5, 1.15, 3.0, 1.5
# Cosines: two branches that one stroke runs through, and the arms of a v against its point.
_ONWARD, _ARMS = -0.6, -0.72
_SHARP, _CORNER_PIXELS = 0.35, 7  # a cosine, and how far from the corner it is measured


class Stroke(NamedTuple):
    path: Path
    free: tuple[bool, bool]  # whether its start and its end touch no other stroke


class _Graph:
    def __init__(self, branches: list[Path]) -> None:
        self.at: defaultdict[complex, list[Path]] = defaultdict(list)  # each branch once from each of its ends
        for branch in branches:
            self.add(branch)

    def add(self, path: Path) -> None:
        self.at[path[0]].append(path)
        self.at[path[-1]].append(path[::-1])

    def remove(self, path: Path) -> None:
        self.at[path[0]].remove(path)
        self.at[path[-1]].remove(path[::-1])

    def forks(self) -> list[complex]:
        return [node for node, paths in self.at.items() if len(paths) > 2]

    def is_end(self, node: complex) -> bool:
        return len(self.at[node]) == 1

    def move(self, node: complex, to: complex, skipped: int) -> None:
        """Its branches start at another place, and leave out their first pixels."""
        while self.at[node] and to != node:
            self.remove(path := self.at[node][0])
            rest = path[min(1 + skipped, len(path) - 1, 1 + len(path) // 3) :]
            self.add([*_bridge(to, rest[0]), *rest])


def strokes(branches: list[Path], radius: Radius) -> list[Stroke]:
    graph = _Graph([branch for branch in branches if len(branch) > 1])
    _sharpen_points(graph, radius)
    _prune(graph, radius)
    _merge_crossings(graph, radius)
    _cut_at_corners(graph)
    return [Stroke(dot, (False, False)) for dot in branches if len(dot) == 1] + _chained(graph, radius)


def _prune(graph: _Graph, radius: Radius) -> None:
    """Thinning leaves a spur in every corner of the ink."""
    for fork in graph.forks():
        spurs = [path for path in graph.at[fork] if graph.is_end(path[-1]) and _is_a_spur(path, radius)]
        for spur in sorted(spurs, key=len)[: len(graph.at[fork]) - 1]:
            graph.remove(spur)


def _is_a_spur(path: Path, radius: Radius) -> bool:
    root, tip = radius(path[0]), radius(path[-1])
    return abs(path[-1] - path[0]) + tip < root * (_BLUNT_SPUR if tip > root / 2 else _POINTED_SPUR) + 1


def _merge_crossings(graph: _Graph, radius: Radius) -> None:
    """Where two strokes cross, thinning gives two forks."""
    for fork in graph.forks():
        for path in graph.at[fork]:
            other = path[-1]
            if other != fork and len(graph.at[other]) > 2 and len(path) < _CROSSING * radius(fork) + 1:
                graph.remove(path)
                for node in (fork, other):
                    graph.move(node, path[len(path) // 2], 1)
                break


def _sharpen_points(graph: _Graph, radius: Radius) -> None:
    """Thinning makes a v a y."""
    for fork in graph.forks():
        paths = graph.at[fork]
        for stem in paths if len(paths) == 3 else ():
            if graph.is_end(stem[-1]) and len(stem) < _POINT * radius(fork) + 1:
                down = _heading(stem, radius)
                if all(_cosine(down, _heading(arm, radius)) < _ARMS for arm in paths if arm is not stem):
                    graph.remove(stem)
                    graph.move(fork, stem[-1], int(2 * radius(fork)))
                    break


def _cut_at_corners(graph: _Graph) -> None:
    """They stay sharp only between two strokes. A tight bend is no corner, since its arms do not spread."""
    near, far = _CORNER_PIXELS, 2 * _CORNER_PIXELS
    for path in [path for paths in graph.at.values() for path in paths if path[0].real <= path[-1].real]:
        while path in graph.at[path[0]] and len(path) > 2 * far:
            places = range(far, len(path) - far, 2)
            cosine, at = max((_cosine(path[at - near] - path[at], path[at + near] - path[at]), at) for at in places)
            if cosine < 0 or not _SHARP < _cosine(path[at - far] - path[at], path[at + far] - path[at]) < cosine + 0.5:
                break
            graph.remove(path)
            graph.add(path[: at + 1])
            graph.add(path := path[at:])


def _chained(graph: _Graph, radius: Radius) -> list[Stroke]:
    onward = _continuations(graph, radius)
    # A branch is known by its first two pixels. Rings come last, when only they are left.
    starts = sorted((path for paths in graph.at.values() for path in paths), key=lambda p: _key(p) in onward)
    paths, seen, passed = [], set(), {}
    for first in starts:
        if _key(first) in seen:
            continue
        path, branch = list(first), first
        while True:
            seen |= {_key(branch), back := _key(branch[::-1])}
            if (following := onward.get(back)) is None or _key(following) in seen:
                break
            # A fork pulls the line aside, so the stroke goes straight past it.
            pulled = int(radius(following[0]))
            kept, ahead = len(path) - min(pulled, len(branch) // 3), following[min(pulled, len(following) // 3) :]
            passed[following[0]] = (path[kept - 1] + ahead[0]) / 2
            path[kept - 1 :], branch = [*_bridge(path[kept - 1], ahead[0]), *ahead], following
        paths.append(path)
    return [
        Stroke(
            [passed.get(path[0], path[0]), *path[1:-1], passed.get(path[-1], path[-1])],
            (graph.is_end(path[0]), graph.is_end(path[-1])),
        )
        for path in paths
    ]


def _continuations(graph: _Graph, radius: Radius) -> dict[tuple[complex, complex], Path]:
    """At each fork, the straightest pairs of branches."""
    onward: dict[tuple[complex, complex], Path] = {}
    for paths in graph.at.values():
        pairs = [(_cosine(_heading(a, radius), _heading(b, radius)), a, b) for a, b in combinations(paths, 2)]
        for cosine, a, b in sorted(pairs, key=lambda pair: pair[0]):
            if cosine < _ONWARD and _key(a) not in onward and _key(b) not in onward:
                onward[_key(a)], onward[_key(b)] = b, a
    return onward


def _bridge(start: complex, stop: complex) -> Path:
    """A straight run that stops a step short, so that a path's length stays about its count of pixels."""
    steps = max(round(abs(stop - start)), 1)
    return [start + (stop - start) * step / steps for step in range(steps)]


def _key(path: Path) -> tuple[complex, complex]:
    return path[0], path[1]


def _heading(path: Path, radius: Radius) -> complex:
    return path[min(int(2 * radius(path[0])) + 3, len(path) - 1 if path[0] != path[-1] else len(path) // 3)] - path[0]


def _cosine(a: complex, b: complex) -> float:
    return (a * b.conjugate()).real / (abs(a * b) or 1)
