"""Scores by group, and the factors in the order of what they tell about the failures."""

import math
from collections.abc import Iterable

import numpy as np

from glyphmill.scoring.comparing import Marks
from glyphmill.scoring.design import FONT
from glyphmill.scoring.evidence import Codes, Failed, evidence, uncertainty, worth_of_each
from glyphmill.scoring.groupings import MOST_LEVELS, Grouping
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
    keeps_order = grouping.is_ordered or (grouping.is_designed and len(groups) <= MOST_LEVELS)
    return groups if keeps_order else worst_first(groups)


def worst_first(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (group.accuracy, -group.cer, -group.images))


def failures_among(marks: Marks) -> tuple[Failed, str]:
    """And what a failure is. Where nearly all are wrong, as long lines can be, how wrong they are tells more."""
    shares = marks.edits / np.maximum(marks.lengths, 1)
    if marks.right.mean() < _FEWEST_RIGHT and (worse := shares > np.median(shares)).any():
        return worse, "have more than the median share of errors"
    return ~marks.right, "are read wrongly"


def ranked(groupings: Iterable[Grouping], marks: Marks, failed: Failed, siblings: Codes | None) -> list[Factor]:
    """`siblings` are alike for the images that differ only in a grid's factors."""
    distinct = _without_repeats(groupings)
    enough, most = math.log(_ODDS * max(len(distinct), 1)), uncertainty(failed)
    # Siblings tend to fail together, so they count as fewer images, except for the factors that part them.
    of_siblings = 1.0 if siblings is None else worth_of_each(siblings, failed)
    weighed, switches = [], set()
    for own in distinct:
        worth = 1.0 if siblings is None or (own.is_designed and not own.is_decided_by(siblings)) else of_siblings
        rank = saved = evidence(own.codes, failed, worth)
        # An effect's first column gets the credit for its being on, and its angle only for the rest.
        if (is_off := own.is_empty()).any():
            if (switch := np.packbits(is_off).tobytes()) in switches:
                rank = evidence(own.codes, failed, worth, is_off.astype(np.intp))
            switches.add(switch)
        weighed.append((rank, saved, worth, own))
    leaders: list[Grouping] = []
    factors = []
    # What was varied on purpose explains what merely follows from it, and not the other way round.
    in_order = sorted(weighed, key=lambda each: (each[-1].is_measured, not each[-1].is_designed, -each[0]))
    for _, saved, worth, own in in_order:
        stronger = leaders[:_MOST_LEADERS] if (stands_out := saved > enough) else ()
        follows = next((one.name for one in stronger if evidence(own.codes, failed, worth, one.codes) < _LITTLE), None)
        if stands_out and not follows and len(own.groups) * _FEWEST_IN_A_GROUP <= len(failed):
            leaders.append(own)
        about = follows, own.same_as, own.is_ordered, own.is_designed, scored_groups(own, marks)
        factors.append(Factor(own.name, [*own.columns], percent(max(saved, 0), most * worth), stands_out, *about))
    return sorted(factors, key=lambda factor: (not factor.matters, -factor.explains))


def _without_repeats(groupings: Iterable[Grouping]) -> list[Grouping]:
    """Nor those that are constant, or only describe the font."""
    distinct: dict[bytes, Grouping] = {}
    fonts = None
    for own in groupings:
        describes_the_font = fonts and own.name.startswith("font_") and own.is_decided_by(fonts.codes)
        if len(own.groups) > 1 and (own.is_designed or not describes_the_font):
            first = distinct.setdefault(own.fingerprint(), own)
            first.same_as += [own.name] * (first is not own)
        fonts = own if own.name == FONT else fonts
    return list(distinct.values())
