"""Finding options by what they do, from whatever words someone tries."""

import difflib
import math
import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from glyphmill.options import Option
from glyphmill.recipes.everyday_words import EVERYDAY_WORDS
from glyphmill.recipes.option_groups import grouped_options
from glyphmill.recipes.transform_files import Pipeline

MAX_QUERY = 200  # characters; the rest is not read
# What a word counts for, by where it stands. A name of several words counts for less when only some are typed.
_NAME, _EVERYDAY, _HELP, _SUMMARY, _GROUP = 4.0, 3.6, 1.0, 0.7, 0.4
_BEGUN, _MISTYPED = 0.7, 0.6
_LEAST_SHARE = 0.2  # of the best option's score
_FILLERS = "a an and are as at be by can do for from i in is it its make me my of on or that the this to use want with"
_SPELLINGS = {r"(?<=..)our": "or", r"(?<=[tb])re(?=s?$)": "er", r"(?<=...)is(?=e|ing|at)": "iz", "grey": "gray"}
_ENDINGS = re.compile(r"(?<=\w{3})(ness|ion|ing|est|ed|er|ly|y|e)?(?<!s)s?$")


class _Described(NamedTuple):
    option: Option
    names: list[tuple[set[str], float]]  # the stems of each name, and its weight
    prose: dict[str, float]  # the weight of each other stem


class OptionFinder:
    def __init__(self, pipeline: Pipeline) -> None:
        summaries = {option.name: transform.summary for transform in pipeline for option in transform.flags}
        self._all = [
            _described(option, summaries.get(option.name, ""), title)
            for title, options in grouped_options(pipeline).items()
            for option in options
        ]
        uses = Counter(stem for own in self._all for stem in set(own.prose).union(*(name for name, _ in own.names)))
        self._rarity = {stem: math.log(1 + len(self._all) / count) for stem, count in uses.items()}

    def find(self, words: str) -> list[Option]:
        """The options that these words describe, best first. A flag's own name or alias puts it at the head."""
        words = words.strip()[:MAX_QUERY]
        readings = [self._readings(stem) for stem in dict.fromkeys(_stems(words))]
        scores = [self._score(own, readings) for own in self._all]
        least = _LEAST_SHARE * max(scores)
        name = re.sub("[- ]", "_", words.lstrip("-").lower())
        named = difflib.get_close_matches(name, [own.option.name for own in self._all], n=1, cutoff=0.92)
        for at, (option, *_) in enumerate(self._all):
            if option.name in named or words == option.flag.alias:
                scores[at] = math.inf
        ranked = sorted(zip(scores, self._all, strict=True), key=lambda pair: -pair[0])
        return [own.option for score, own in ranked if score > least]

    def _readings(self, typed: str) -> dict[str, float]:
        """The known stems that a typed one may stand for, and how surely."""
        if typed in self._rarity:
            return {typed: 1}
        close = difflib.get_close_matches(typed, self._rarity, cutoff=0.8)
        begun = [stem for stem in self._rarity if stem.startswith(typed)]
        return dict.fromkeys(close, _MISTYPED) | dict.fromkeys(begun, _BEGUN)

    def _score(self, described: _Described, readings: list[dict[str, float]]) -> float:
        typed, weights = set[str]().union(*readings), dict(described.prose)
        for name, weight in described.names:
            for stem in (shared := name & typed):
                weights[stem] = max(weights.get(stem, 0), _HELP + (weight - _HELP) * (len(shared) / len(name)) ** 2)
        each = [
            max((weights.get(stem, 0) * sureness * self._rarity[stem] for stem, sureness in own.items()), default=0)
            for own in readings
        ]
        return sum(each) * sum(map(bool, each))  # An option that answers to more of the words goes far ahead.


def _described(option: Option, summary: str, group: str) -> _Described:
    everyday = EVERYDAY_WORDS.get(option.name, "").split(", ")
    # Of two options with the same everyday word, the one that lists it earlier goes first.
    names = [(option.name, _NAME), *((name, _EVERYDAY - 0.01 * at) for at, name in enumerate(everyday))]
    prose = {group: _GROUP, summary: _SUMMARY, f"{option.help} {option.metavar} {option.type.describe()}": _HELP}
    return _Described(
        option,
        [(set(_stems(name)), weight) for name, weight in names],
        {stem: weight for text, weight in prose.items() for stem in _stems(text)},
    )


def _stems(text: str) -> list[str]:
    return list(filter(None, map(_stem, re.findall(r"[^\W_]+", text.lower().replace("'s", "")))))


@lru_cache(4096)
def _stem(word: str) -> str:
    """Rough, but the same for rotate, rotated and rotation, and for colours and color. Empty for a filler."""
    if word in _FILLERS.split():
        return ""
    for british, american in _SPELLINGS.items():
        word = re.sub(british, american, word)
    return re.sub(r"(?<=..)(\D)\1$", r"\1", _ENDINGS.sub("", word, count=1))
