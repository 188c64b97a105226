"""What a fit may change in a recipe, and how far.

Its chances and kinds are found in the recipe itself. Of its ranges only the few `OPEN` ones move: the preset alone
knows how strong an effect may be and leave the label true, and a range that is cut to the usual crop fails hard ones.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from glyphmill.distributions import bounds
from glyphmill.fitting.measures import Plane
from glyphmill.fitting.shots import Key
from glyphmill.recipes import kinds

Values = MutableMapping[str, Any]  # of a recipe, or of one of its kinds

# A recognizer errs on the crops that are least like the rest, and the next page may differ from all of them. So the
# finished recipe keeps more breadth than would make its images most alike.
_WIDER = 1.1  # than the crops vary
_FALL_KEPT, _RISE_KEPT = 0.5, 0.75  # the powers to which changed odds are raised
_LEAST_ODDS, _MOST_ODDS = 1 / 6, 12  # times the preset's
_DOUBT = 1.75  # standard errors
_CASES = 20  # entries of --case, whose repeats are its weights
_WORDS_IN_A_LINE, _MOST_WORDS = 2.2, 20


class Step(NamedTuple):
    """From the images that were drawn to the crops, in what was chosen for the images."""

    now: float  # the mean
    change: float  # in the mean
    tails: tuple[float, float] = (0, 0)  # the changes in the low end and in the high end


def beyond_luck(change: Any, variance: Any) -> Any:
    """A change shrinks to nothing as it nears what luck of this variance would give."""
    return change * np.maximum(1 - _DOUBT**2 * variance / (change**2 + 1e-18), 0)


class Limits(NamedTuple):
    measures: str  # those that answer to it
    least: float
    most: float
    narrowest: float  # half width
    widest: float
    digits: int = 2


# They are safe at any value within these limits, so they may leave the preset's range, or be added to the recipe.
OPEN = {
    "paper_tone": Limits("paper", 0, 255, 10, 60, digits=0),
    "ink_tone": Limits("ink", 0, 255, 15, 70, digits=0),
    "faded": Limits("ink", 0, 0.92, 0.08, 0.25),
    "pen_width": Limits("stroke softness", 0.03, 0.5, 0.05, 0.15, digits=3),
    "stroke_gain": Limits("stroke", 0, 0.12, 0.02, 0.06, digits=3),
    "hand_slant": Limits("slant", -1.5, 1.5, 0.25, 0.7),
    "shear_x": Limits("slant", -1.5, 1.5, 0.05, 0.6),
    "hand_width": Limits("pitch letter_width", 0.55, 2.3, 0.3, 0.45),
    "hand_ascenders": Limits("fullness body", 0.8, 1.9, 0.2, 0.5),
    "padding": Limits("above_and_below body", 0, 0.36, 0.03, 0.12, digits=3),
    "side_padding": Limits("beside", 0, 4, 0.08, 1.5),
    "blur": Limits("softness", 0, 4, 0.2, 0.6),
    "sensor_noise": Limits("noise", 0, 40, 1.5, 8, digits=1),
    "paper_noise": Limits("noise", 0, 32, 1, 6, digits=1),
    "ink_noise": Limits("ink_noise", 0, 32, 3, 6, digits=1),
}


@dataclass
class OpenRange:
    """One range for all kinds."""

    key: Key
    middle: float
    half: float
    tails: tuple[float, float] = (np.inf, -np.inf)  # as far as the crops reach, often further one way
    unmet: float = 0  # how far past a limit they lie

    def __post_init__(self) -> None:
        self.limits = OPEN[self.key[1]]
        self._hold()

    def move(self, step: Step) -> None:
        low, high = self.tails = tuple(np.add(self.bounds(), step.tails).tolist())
        self.middle, self.half = step.now + step.change, max((high - low) / 2, 0.6 * self.half)
        self._hold()

    def spelled(self, is_final: bool) -> list[float]:
        _, least, most, _, widest, digits = self.limits
        low, high = self.bounds(_WIDER if is_final else 1)
        if is_final:
            low = min(low, max(self.tails[0], self.middle - 1.5 * widest, least))
            high = max(high, min(self.tails[1], self.middle + 1.5 * widest, most))
        return [round(bound, digits or None) + 0 for bound in (low, high)]

    def _hold(self) -> None:
        held = float(np.clip(self.middle, self.limits.least, self.limits.most))
        self.middle, self.unmet = held, self.middle - held
        self.half = float(np.clip(self.half, self.limits.narrowest, self.limits.widest))

    def bounds(self, wider: float = 1) -> tuple[float, float]:
        """Narrower near a limit, so that the middle stays, but never so narrow that its effect cannot be seen."""
        _, least, most, narrowest, *_ = self.limits
        half = min(self.half * wider, max(min(self.middle - least, most - self.middle), narrowest))
        return float(max(self.middle - half, least)), float(min(self.middle + half, most))


@dataclass
class Setting:
    """One change, made alike to the recipe and to each of its kinds, so that they stay apart."""

    key: Key
    odds: float = 1  # times the preset's

    def move(self, step: Step) -> None:
        now, wanted = np.clip([step.now, step.now + step.change], 0.005, 0.995)
        self.odds = float(np.clip(self.odds * wanted / now * (1 - now) / (1 - wanted), _LEAST_ODDS, _MOST_ODDS))

    def broadened(self) -> "Setting":
        return replace(self, odds=self.odds ** (_FALL_KEPT if self.odds < 1 else _RISE_KEPT))

    def rewrite(self, values: Values) -> None:
        raise NotImplementedError

    def _shifted(self, share: float) -> float:
        return round(share * self.odds / (share * self.odds + 1 - share), 3)


class ChanceOf(Setting):
    def rewrite(self, values: Values) -> None:
        if (name := self.key[1]) in (chances := values.get("chance") or {}):
            values["chance"] = chances | {name: self._shifted(chances[name])}


class Punctuation(Setting):
    def rewrite(self, values: Values) -> None:
        if values.get("punctuation"):
            values["punctuation"] = self._shifted(values["punctuation"])


class Patterns(Setting):
    """They bring the digits."""

    def rewrite(self, values: Values) -> None:
        if "pattern" in (mix := values.get("mix") or {}):
            values["mix"] = mix | {"pattern": round(mix["pattern"] * self.odds, 3)}


class Case(Setting):
    def rewrite(self, values: Values) -> None:
        if self.odds != 1 and len(counts := Counter(values.get("case") or ())) > 1:
            own = self.key[1]
            shares = {case: count / counts.total() for case, count in counts.items() if case != own}
            wanted = self._shifted(counts[own] / counts.total() or 0.2 / _CASES)
            shares = {case: share * (1 - wanted) / sum(shares.values()) for case, share in shares.items()}
            repeats = {
                case: max(round(share * _CASES), case in counts) for case, share in (shares | {own: wanted}).items()
            }
            values["case"] = sorted(Counter(repeats).elements())


class KindShare(Setting):
    def move(self, step: Step) -> None:
        """All shares move at once, so each goes by its ratio."""
        self.odds = max(self.odds * max(1 + step.change / max(step.now, 0.005), _LEAST_ODDS), _LEAST_ODDS)

    def rewrite(self, values: Values) -> None:
        if self.key[1] in (shares := kinds.shares_of(values)):
            values["kind_shares"] = shares | {self.key[1]: float(f"{shares[self.key[1]] * self.odds:.3g}")}


class LineLength:
    """Factors for the fewest and the most words. Lengths are compared as they are, with no guessing."""

    def __init__(self, of_lines: bool) -> None:
        self._of_lines, self._factors = of_lines, np.ones(2)

    def move(self, real: Plane, drawn: Plane, weights: Plane) -> None:
        """`weights` says how much more often the like of each image will be drawn."""
        wanted = _by_letters(real, np.ones(len(real)))
        if self._of_lines:
            self._factors *= wanted / _by_letters(drawn, weights)
        elif np.median(real) > _WORDS_IN_A_LINE * np.median(drawn):
            self._of_lines, self._factors = True, wanted / drawn.mean()

    def rewrite(self, values: Values, is_final: bool) -> None:
        if self._of_lines and (values.get("words_per_line") or "words" in values):
            before = bounds(values.get("words_per_line", 1))
            few, many = sorted(np.rint(self._factors * before).clip(1, _MOST_WORDS).astype(int).tolist())
            if is_final:  # The longer a line, the more letters it teaches.
                many = max(many, min(before[1], 2 * many + 1))
            values["words_per_line"] = few if few == many else (few, many)


def _by_letters(lengths: Plane, weights: Plane) -> Plane:
    """The lengths of a short and a long line, where each counts by its letters."""
    return np.asarray(np.quantile(lengths, [0.15, 0.85], weights=lengths * weights, method="inverted_cdf"), float)


def settings_in(values: Mapping[str, Any], told: Collection[str]) -> Iterator[tuple[str, Setting]]:
    """Each with the option that it rewrites. `told` holds the shares of the text that transcriptions give."""
    for name in dict.fromkeys(name for own in kinds.tables_of(values) for name in own.get("chance") or ()):
        yield "chance", ChanceOf(("chance", name))
    for name in kinds.shares_of(values):
        yield "kind_shares", KindShare(("kind", name))
    yield "mix", Patterns(("text", "digits"))
    yield "case", Case(("text", "upper"))
    # Pictures say too little of these.
    if "signs" in told:
        yield "punctuation", Punctuation(("text", "signs"))
    if "title" in told:
        yield "case", Case(("text", "title"))
