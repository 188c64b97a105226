"""Distributions as users write them: normal(0,10), loguniform(0.5,4), ramp(0,45), steps(0,90,7), choice(a:3,b).

Like the types of options, these functions raise ValueError saying what they expected.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from glyphmill.distributions import Choices, LogUniform, Normal, Ramp
from glyphmill.errors import suggestion
from glyphmill.value_types import Number, Range
from glyphmill.values import Numbers

OFF = "off"
CHOICE = "choice"
MAX_LEVELS = 100_000
FORMS = {
    "uniform": "LOW,HIGH",
    "normal": "MEAN,DEVIATION[,LOW,HIGH]",
    "loguniform": "LOW,HIGH",
    "ramp": "FIRST,LAST",
    "steps": "FIRST,LAST,NUMBER",
    CHOICE: "VALUE[:WEIGHT],...",
}
_CALL = re.compile(r"\s*([A-Za-z_-]{2,20})\s*\((.*)\)\s*", re.DOTALL)
_ITEM = re.compile(
    r"""\s*+(?:"(?P<double>(?:[^"]|"")*+)"|'(?P<single>(?:[^']|'')*+)'|(?P<bracketed>\([^()]*+\)|\[[^\[\]]*+\]))
    \s*+(?:[:=](?P<weight>[^,]*+))?(?=,|\Z)|(?P<bare>[^,]*+)""",
    re.VERBOSE,
)
_WEIGHED = re.compile(r"(.+)[:=]\s*+([-+]?\.?\d[\d.eE+-]*+)", re.DOTALL)
_PLAIN = re.compile(r"[\w.+#-]+")
_WEIGHT, _ANY = Number(float, 0, 1e9), Number(float)
_REACH, _FARTHEST = 6, 30  # in deviations: of a normal with no bounds, and of the nearer bound of one that has them


class Call(NamedTuple):
    name: str
    arguments: str

    def __str__(self) -> str:
        return f"{self.name}({self.arguments})"


class Item(NamedTuple):
    word: str
    weight: float | None
    is_quoted: bool  # so that it is text, even if it says off


def call_in(word: str) -> Call | None:
    found = _CALL.fullmatch(word)
    return Call(re.sub("[_-]", "", found[1].lower()), found[2].strip()) if found else None


def items_of(arguments: str) -> list[Item]:
    """Commas part them. One in brackets or quotes may hold commas, and a doubled quote stands for one."""
    items, start = list[Item](), 0
    while start <= len(arguments):
        found = _ITEM.match(arguments, start)
        assert found
        word, weight, start = found["bracketed"], found["weight"], found.end() + 1
        if found["bare"] is not None:
            word = found["bare"].strip()
            word, weight = weighed.groups() if (weighed := _WEIGHED.fullmatch(word)) else (word, None)
        is_quoted = word is None
        if is_quoted:
            quote, word = ('"', found["double"]) if found["single"] is None else ("'", found["single"])
            word = word.replace(quote * 2, quote)
        if not word:
            raise ValueError('one of its values is empty. A comma that is a value goes in quotes: ","')
        if len(items) == MAX_LEVELS:
            raise ValueError(f"it has more than {MAX_LEVELS:,} values")
        items.append(Item(word if is_quoted else word.strip(), _weight(weight), is_quoted))
    return items


def weights_of(arguments: str, read: Callable[[Item], Any]) -> dict[Any, float]:
    """Of a choice, by level. A level that is named twice weighs as both do."""
    weights: Counter[Any] = Counter()
    for item in items_of(arguments):
        weights.update({as_level(read(item)): 1.0 if item.weight is None else item.weight})
    if not any(weights.values()):
        raise ValueError("the weights cannot all be 0")
    return dict(weights)


def as_level(value: Any) -> Any:
    """A level must hash, and a list would be taken for a value for each image."""
    return Numbers(value) if type(value) is list else value


def choices(weights: Mapping[Any, float]) -> Choices:
    """With a spelling that gives them again."""
    is_even = len(set(weights.values())) == 1
    items = (spelled_level(level) + ("" if is_even else f":{weight:.15g}") for level, weight in weights.items())
    return Choices(f"{CHOICE}({','.join(items)})", weights)


def spelled_level(level: Any) -> str:
    if level is None or isinstance(level, bool):
        return OFF if level is None else str(level).lower()
    if isinstance(level, tuple | list):
        return f"({','.join(map(str, level))})"
    word = str(level)
    return word if _PLAIN.fullmatch(word) and word != OFF else '"' + word.replace('"', '""') + '"'


def of_numbers(call: Call, number: Number) -> Any:
    """Any but a choice. `number` holds the flag's bounds, which no value passes."""
    if call.name not in FORMS:
        hint = suggestion(call.name, FORMS) or f" There are {', '.join(FORMS)}"
        raise ValueError(f"there is no distribution {call.name}.{hint}")
    words = re.findall(r"[^\s,]+", call.arguments)
    if len(words) not in {"normal": (2, 4), "steps": (3,)}.get(call.name, (2,)):
        raise ValueError(f"it takes {call.name}({FORMS[call.name]}), and {str(call)[:60]} is not that")
    spelling = f"{call.name}({','.join(words)})"
    if call.name == "uniform":
        return Range(number).parse(words)
    if call.name == "normal":
        return _normal(spelling, words, number)
    first, last = (_end(word, number) for word in words[:2])
    if call.name == "steps":
        return _steps(spelling, first, last, Number(int, 2, MAX_LEVELS).parse(words[2:]), number)
    if call.name == "ramp":
        return Ramp(spelling, first, last)
    if min(first, last) <= 0:
        raise ValueError(f"the bounds of {spelling} must be above 0")
    return LogUniform(spelling, *sorted([first, last]))


def _weight(word: str | None) -> float | None:
    try:
        return None if word is None else _WEIGHT.parse([word.strip()])
    except ValueError as error:
        raise ValueError(f"the weight {error}. A value that holds : or = goes in quotes") from None


def _end(word: str, number: Number) -> float:
    """Whole only if the flag takes nothing else."""
    return (number.kind or float)(number.parse([word]))


def _normal(spelling: str, words: list[str], number: Number) -> Normal:
    mean, deviation = (_ANY.parse([word]) for word in words[:2])
    if deviation <= 0:
        raise ValueError(f"the deviation of {spelling} must be above 0")
    if words[2:]:
        low, high = sorted(_end(word, number) for word in words[2:])
    else:
        Number(float, number.least, number.most).parse(words[:1])
        low, high = max(mean - _REACH * deviation, number.least), min(mean + _REACH * deviation, number.most)
        low, high = (math.floor(low), math.ceil(high)) if number.kind is int else (float(low), float(high))
    if max(low - mean, mean - high) > _FARTHEST * deviation:
        raise ValueError(f"the bounds of {spelling} lie more than {_FARTHEST} deviations from its mean")
    return Normal(spelling, low, high, mean, deviation)


def _steps(spelling: str, first: float, last: float, count: int, number: Number) -> Choices:
    exact = ((first * (count - 1 - step) + last * step) / (count - 1) for step in range(count))
    levels = {round(value) if number.kind is int else float(f"{value:.10g}"): 1.0 for value in exact}
    if len(levels) < count:
        raise ValueError(f"{spelling} has only {len(levels):,} different values")
    return Choices(spelling, levels)
