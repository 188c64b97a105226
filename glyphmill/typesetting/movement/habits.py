"""What one writer always does. Lengths are in heights of the small letters."""

import unicodedata
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from glyphmill.randomness import Noise
from glyphmill.typesetting.movement.plans import Plan, plans_of

LETTERS, TARGETS = 128, 7  # Habits are kept for so many letters, and for so many targets of each.
BENDS = 7  # the ways in which a whole letter can be out of shape
_SECOND_FORM = 0.25  # the share of a letter's occurrences


class Habits:
    def __init__(self, number: int) -> None:
        noise = Noise(number, "habits")
        roundness, garlands, gap, lead_ins, tails, hooks, dwindling, tall, high, deep, right, up = noise.fractions(12)
        self.roundness = 1.2 + 0.55 * roundness
        self.garlands = 0.2 * garlands - 0.07  # Above 0, tops are pointed and feet round; below, the reverse.
        self.gap = 0.12 + 0.46 * gap  # between letters
        self.lead_ins, self.tails = lead_ins**2, 1.4 * tails  # a share of the words, and a length
        self.hooks = 0.7 * hooks**2  # the share of the pen's lifts that leave one
        self.dwindling = 0.3 * dwindling**2  # the share of their size that letters lose towards a word's end
        self.capitals = 0.9 + 0.25 * tall  # a factor for their size
        self.ascenders, self.descenders = 0.72 + 0.65 * high**2, 0.58 + 0.5 * deep**2  # factors
        self.marks = complex(0.4 * right**2 - 0.05, 0.2 * up - 0.05)  # where dots and accents land, off their places
        self.bends = noise.signed(LETTERS, BENDS)
        self.misses = noise.signed(LETTERS * TARGETS, 2).view(complex).ravel()
        self._forms = noise.fractions(2 * LETTERS)

    def plan(self, character: str, cursive: float, in_a_word: bool, chance: float) -> tuple[int, Plan]:
        """The letter's number, and one of the writer's two forms of it. `chance` is from 0 to 1."""
        number, plans, totals = _choices(character, round(cursive, 1), in_a_word)
        return number, plans[bisect_right(totals, self._forms[2 * number + (chance < _SECOND_FORM)] * totals[-1])]


@lru_cache(maxsize=8192)
def _choices(character: str, cursive: float, in_a_word: bool) -> tuple[int, list[Plan], list[float]]:
    """With the running total of the plans' weights."""
    plans = [plan for plan in plans_of(character) if in_a_word or not plan.needs_a_word]
    weights = [cursive * plan.commonness[0] + (1 - cursive) * plan.commonness[1] for plan in plans]
    return ord(unicodedata.normalize("NFD", character)[0]) % LETTERS, plans, list(accumulate(weights))
