"""Scores by group, and the factors in the order of what they tell about the failures."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from glyphmill.scoring.comparing import Marks
from glyphmill.scoring.evidence import evidence, uncertainty
from glyphmill.scoring.factors import FONT, MOST_LEVELS, Grouping
from glyphmill.scoring.results import Factor, Group

_ODDS = 20  # against any factor standing out by chance
_LITTLE = math.log(_ODDS)
_FEWEST_RIGHT = 0.1
_MOST_LEADERS, _FEWEST_IN_A_GROUP = 3, 20  # of the factors that others may be said to follow


def percent(part: float, whole: float) -> float:
    return round(100 * float(part) / max(float(whole), 1), 4)


def scored_groups(grouping: Grouping, marks: Marks) -> list[Group]:
    """Numbers, and the few levels of a design, stay in order. Of others, the worst come first."""
    sums = (np.bincount(grouping.codes, own).tolist() for own in (None, marks.right, marks.edits, marks.lengths))
    groups = [
        Group(images=images, accuracy=percent(right, images), cer=percent(edits, length), **about)
        for about, images, right, edits, length in zip(grouping.groups, *sums, strict=True)
    ]
    return (
        groups if grouping.is_ordered or (grouping.is_designed and len(groups) <= MOST_LEVELS) else worst_first(groups)
    )


def worst_first(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (group.accuracy, -group.cer, -group.images))


def failures_among(marks: Marks) -> tuple[NDArray[np.bool_], str]:
    """And what a failure is. Where nearly all are wrong, as long lines can be, how wrong they are tells more."""
    shares = marks.edits / np.maximum(marks.lengths, 1)
    if marks.right.mean() < _FEWEST_RIGHT and (worse := shares > np.median(shares)).any():
        return worse, "have more than the median share of errors"
    return ~marks.right, "are read wrongly"


def ranked(groupings: Iterable[Grouping], marks: Marks, failed: NDArray[np.bool_]) -> list[Factor]:
    distinct = _without_repeats(groupings)
    found = sorted(((evidence(own.codes, failed), own) for own in distinct), key=lambda both: -both[0])
    enough, most = math.log(_ODDS * max(len(found), 1)), uncertainty(failed)
    leaders: list[Grouping] = []
    factors = []
    for saved, own in found:
        stronger = leaders[:_MOST_LEADERS] if saved > enough else ()
        follows = next((other.name for other in stronger if evidence(own.codes, failed, other.codes) < _LITTLE), None)
        if saved > enough and not follows and len(own.groups) * _FEWEST_IN_A_GROUP <= len(failed):
            leaders.append(own)
        about = own.same_as, own.is_ordered, own.is_designed, scored_groups(own, marks)
        factors.append(Factor(own.name, [*own.columns], percent(max(saved, 0), most), saved > enough, follows, *about))
    return sorted(factors, key=lambda factor: not factor.matters)


def _without_repeats(groupings: Iterable[Grouping]) -> list[Grouping]:
    """Nor those that are constant, or only describe the font."""
    distinct: dict[bytes, Grouping] = {}
    fonts = None
    for own in groupings:
        fonts = own if own.name == FONT else fonts
        if len(own.groups) < 2 or (fonts and own.name.startswith("font_") and _only_describes(own, fonts)):
            continue
        if (first := distinct.setdefault(own.fingerprint(), own)) is not own:
            first.same_as.append(own.name)
    return list(distinct.values())


def _only_describes(own: Grouping, fonts: Grouping) -> bool:
    pairs = np.unique(fonts.codes * len(own.groups) + own.codes)
    return own is not fonts and not own.is_designed and len(pairs) == len(fonts.groups)
