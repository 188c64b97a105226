"""A factor that goes with another: a spurious correlation of known strength."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.randomness import Draws
from glyphmill.recipes.design_options import Tie
from glyphmill.sampling.design.factors import Factor, Positions


def in_order(ties: Mapping[str, Tie], factors: Mapping[str, Factor], grid: Sequence[str]) -> dict[str, Tie]:
    """Each after the tie that decides its source."""
    for name, tie in ties.items():
        if name in grid:
            raise GlyphmillError(f"--tie cannot decide {name}, since --grid or --equal_char does.")
        if single := [
            own for own in (name, tie.source) if np.count_nonzero(list(factors[own].among.weights.values())) < 2
        ]:
            raise GlyphmillError(f"--tie needs two levels or more of {single[0]}, which has one.")
    try:
        order = list(TopologicalSorter({name: [tie.source] for name, tie in ties.items()}).static_order())
    except CycleError as error:
        raise GlyphmillError(f"--tie goes round in a circle: {' to '.join(error.args[1])}.") from None
    return {name: ties[name] for name in order if name in ties}


def own_levels(factor: Factor, sources: Positions) -> Positions:
    """The first level goes with the first, and so on round. No seed and no strength changes that."""
    return sources % factor.size


def tied_levels(factor: Factor, share: float, own: Positions, draws: Draws) -> Positions:
    """Where the tie does not hold, one of the other levels, as likely as their weights say."""
    holds, fractions = draws.uniform(f"tie of {factor.name}", 2).T
    totals = factor.among.running_total
    weights = np.diff(totals, prepend=0)[own]
    places = fractions * (totals[-1] - weights)
    is_past = places >= totals[own] - weights
    others = totals[:-1].searchsorted(np.where(is_past, np.maximum(places + weights, totals[own]), places), "right")
    return np.where(holds < share, own, others)


def tried_levels(factor: Factor, share: float, own: Positions, wanted: Positions) -> Positions:
    """For the trials: the levels wanted, where the tie allows them."""
    if share == 1:
        return own
    return np.where((wanted == own) & (share == 0), (own + 1) % factor.size, wanted)
