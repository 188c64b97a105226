"""The options that design a dataset: --grid, --hold_out and --tie. Each names factors, which have levels."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from glyphmill.distribution_syntax import (
    CHOICE,
    FORMS,
    MAX_LEVELS,
    OFF,
    as_level,
    call_in,
    choices,
    spelled_level,
    weights_of,
)
from glyphmill.distributions import Choices, Distribution, OneOf, Uniform
from glyphmill.errors import GlyphmillError
from glyphmill.options import Flag, Option, refusal
from glyphmill.recipes import kinds
from glyphmill.value_types import Number, Several, Weights, Word
from glyphmill.values import FONT, TEXT, WRITER

GROUP = "grid_group"  # the column that is the same in the images that differ only in the grid's factors
_ALIASES = {"font_file": FONT, "kind": kinds.COLUMN, "writers": WRITER}
_SHARE = Number(float, 0, 1)


class Tie(NamedTuple):
    source: str
    share: float  # of the images in which it holds

    @classmethod
    def parse(cls, word: str) -> "Tie":
        source, colon, share = word.partition(":")
        return cls(factor_name(source), _SHARE.parse([share]) if colon else 1.0)

    def __str__(self) -> str:
        return f"{self.source}:{self.share:.15g}"


def factor_name(typed: str) -> str:
    name = typed.strip().replace("-", "_")
    return _ALIASES.get(name.lower(), name)


_FACTORS = Several(Word("FACTOR[=LEVELS]", factor_name))
_FACTORS.hint += " | Mapping[str, object]"
_TIES = Weights(
    Word(convert=factor_name), Word("SOURCE[:SHARE]", lambda word: str(Tie.parse(word))), "rotation=text:0.95"
)
_TIES.hint = "str | Sequence[str] | Mapping[str, str]"
DESIGN = [
    Option(
        "grid", _FACTORS,
        "Make every combination of these factors, as in text font rotation=0,15,30. A factor is text, font, kind, "
        "writer, or a flag with a few values. --count repeats the whole grid. Within one repeat, the images of a "
        "text are alike in all else.",
        can_be_off=True,
    ),
    Option(
        "hold_out", Several(Word("FACTOR=LEVELS")),
        "Put some combinations of --grid into the test part of image_split. text=a,b rotation=30 holds out a and b "
        "at 30 degrees, and the word `or` starts another such set. A share, such as 0.2, holds out that share of the "
        "combinations.",
        flag=Flag(dropped_by=["grid", "grid=off"]), can_be_off=True,
    ),
    Option(
        "tie", _TIES,
        "Make one factor follow another. With rotation=text:0.95, each text has its own level of rotation in 95% of "
        "its images, and one of the other levels in the rest.",
        can_be_off=True,
    ),
]  # fmt: skip


def level_column(factor: str) -> str:
    return f"{factor}_level"


def held_column(factor: str) -> str:
    return f"{factor}_tie_held"


def columns_about(factors: set[str], ties: Mapping[str, Tie]) -> set[str]:
    """The level and tie columns that may be false once these factors have changed."""
    untied = factors | {name for name, tie in ties.items() if tie.source in factors}
    return {*map(level_column, factors), *map(held_column, untied)}


def ties_of(values: Mapping[str, Any]) -> dict[str, Tie]:
    return {name: Tie.parse(word) for name, word in values.get("tie", {}).items()}


def factors_of(values: Mapping[str, Any]) -> dict[str, str]:
    """By name, the flag that makes each a factor."""
    tied = (name for target, tie in ties_of(values).items() for name in (tie.source, target))
    return dict.fromkeys(tied, "--tie") | dict.fromkeys(values.get("grid", ()), "--grid")


def unfolded(given: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """One layer without its shorthands: levels within --grid, and choice(...) of texts and fonts."""
    for key, value in given.items():
        if key.lower() == "grid" and isinstance(value, Iterable) and not _is(value, OFF):
            factors = _factors_and_levels(value)
            if twice := [name for name in map(factor_name, given) if factors.get(name)]:
                raise GlyphmillError(f"--grid gives {twice[0]} its levels, so leave out --{twice[0]}.")
            yield key, list(factors)
            yield from unfolded({name: levels for name, levels in factors.items() if levels})
        elif key.lower() in ("tie", "hold_out") and isinstance(value, str):
            yield key, value.split()
        elif key.lower() in (TEXT, FONT, kinds.COLUMN) and (weights := _named_choice(value, key)):
            if key == kinds.COLUMN:
                yield kinds.KIND_SHARES.name, weights
            else:
                yield from [(key, list(weights)), (f"{key.lower()}_shares", list(weights.values()))]
        else:
            yield key, value


def check_factors(values: Mapping[str, Any], options: Mapping[str, Option]) -> None:
    for name, flag in factors_of(values).items():
        if name in options and not (options[name].may_vary or name in (TEXT, FONT)):
            raise GlyphmillError(f"{flag}: {name} cannot be a factor, since it takes no choice(...) of values.")


def levels_of(option: Option, values: Mapping[str, Any], flag: str) -> Choices:
    """Of a flag that is a factor, as a choice in which each stands once."""
    name, value = option.name, values.get(option.name)
    advice = (
        f"Give its levels, as in --{name} 'choice(...)'" + f" or --{name} 'steps(FIRST,LAST,N)'" * option.takes_range
    )
    if isinstance(value, Choices):
        if flag == "--grid" and len(set(value.weights.values())) > 1:
            raise GlyphmillError(f"--grid takes every level equally often, so those of {name} cannot have weights.")
        return value
    if option.is_switch:
        return choices({False: 1, True: 1})
    if isinstance(value, OneOf):
        return choices(dict.fromkeys(value, 1) if flag == "--grid" else Counter(value))
    if isinstance(value, Uniform) and isinstance(value[0], int) and value[1] - value[0] < MAX_LEVELS:
        return choices(dict.fromkeys(range(value[0], value[1] + 1), 1))
    if isinstance(value, Distribution):
        raise GlyphmillError(f"{flag} needs factors with a few levels, and {name} is continuous. {advice}.")
    if value is None:
        raise GlyphmillError(f"{flag}: {name} has no levels. {advice}.")
    return choices({as_level(value): 1})


def _is(value: Any, word: str) -> bool:
    return isinstance(value, str | list) and value in (word, [word])


def _factors_and_levels(given: Iterable[Any]) -> dict[str, str]:
    """The levels of each as a call; empty where the recipe is to give them."""
    if isinstance(given, Mapping):
        pairs: Sequence[tuple[Any, Any]] = list(given.items())
    else:
        parts = [str(word).partition("=") for word in (given.split() if isinstance(given, str) else given)]
        pairs = [(name, levels if equals else None) for name, equals, levels in parts]
    factors: dict[str, str] = {}
    for typed, levels in pairs:
        if (name := factor_name(str(typed))) in factors:
            raise GlyphmillError(f"--grid names {name} twice.")
        factors[name] = "" if levels is None or levels is True else _as_call(levels, name)
    return factors


def _as_call(levels: Any, name: str) -> str:
    if name == WRITER:
        raise GlyphmillError("--grid: writer takes no levels. Give their number with --writers.")
    if isinstance(levels, str):
        is_call = (call := call_in(levels)) and call.name in FORMS
        return levels if is_call else f"{CHOICE}({levels})"
    each = levels if isinstance(levels, Iterable) else [levels]
    return f"{CHOICE}({','.join(OFF if own is False or _is(own, OFF) else spelled_level(own) for own in each)})"


def _named_choice(value: Any, key: str) -> dict[str, float] | None:
    """A lone word that is a choice. Its levels are kept as they are typed."""
    word = value[0] if isinstance(value, list | tuple) and len(value) == 1 else value
    if not (isinstance(word, str) and word.startswith(f"{CHOICE}(") and (call := call_in(word))):
        return None
    try:
        return weights_of(call.arguments, lambda item: item.word)
    except ValueError as error:
        raise refusal(f"--{key}", error) from None
