"""The types of options. Each parses its values, holds their bounds or choices, and describes them.

`parse` takes the words as typed, and raises ValueError saying what it expected.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from glyphmill.distributions import OneOf, Uniform
from glyphmill.errors import GlyphmillError, counted, suggestion
from glyphmill.values import Colour

LARGEST = 1e6
_LONGEST_METAVAR = 20


class ValueType:
    metavar: str  # what stands for the value in --help
    hint: str  # the Python type of what a caller may give, as source code

    def parse(self, words: Sequence[str]) -> Any:
        raise NotImplementedError

    def describe(self) -> str:
        """The bounds or choices that the metavar does not show."""
        return ""


class Switch(ValueType):
    metavar, hint = "", "bool"

    def parse(self, words: Sequence[str]) -> bool:
        return bool(Choice(["true", "false"]).parse(words) == "true")


class Number(ValueType):
    """`kind` is int or float, or None for whichever the word spells."""

    def __init__(self, kind: type | None, least: float = -LARGEST, most: float = LARGEST, metavar: str = "") -> None:
        self.kind, self.least, self.most = kind, least, most
        self.metavar = metavar or ("N" if kind is int else "X")
        self.hint = "int" if kind is int else "float"

    def parse(self, words: Sequence[str]) -> Any:
        word = one_word(words)
        try:
            value = int(word) if word.strip().lstrip("+-").isdigit() else float(word)
        except ValueError:
            hint = ". Write 0.5 for a fraction, and a space between the bounds of a range" if "," in word else ""
            raise ValueError(f"{word!r} is not a number{hint}") from None
        if not self.least <= value <= self.most:
            raise ValueError(f"{word} is not between {_spelled(self.least)} and {_spelled(self.most)}")
        if self.kind is int and value != math.floor(value):
            raise ValueError(f"{word} is not a whole number")
        return self.kind(value) if self.kind else value

    def describe(self) -> str:
        if self.most != LARGEST:
            return f"from {_spelled(self.least)} to {_spelled(self.most)}"
        return "" if self.least == -LARGEST else f"at least {_spelled(self.least)}"


class Range(ValueType):
    """One number, or two between which each image's value is chosen."""

    def __init__(self, item: Number) -> None:
        self.item = item
        self.metavar, self.hint = f"{item.metavar} [{item.metavar}]", _one_or_list(item)

    def parse(self, words: Sequence[str]) -> Any:
        if len(words) not in (1, 2):
            raise ValueError(f"it takes one number, or the two bounds of a range, not {len(words)}")
        low, high = sorted(self.item.parse([word]) for word in (words[0], words[-1]))
        if type(low) is not type(high):
            low, high = float(low), float(high)
        return low if low == high else Uniform((low, high))

    def describe(self) -> str:
        return self.item.describe()


class Word(ValueType):
    """Any one word or text, unless `convert` refuses it."""

    def __init__(self, metavar: str = "TEXT", convert: Callable[[str], Any] = str, hint: str = "str") -> None:
        self.metavar, self.convert, self.hint = metavar, convert, hint

    def parse(self, words: Sequence[str]) -> Any:
        return self.convert(one_word(words))


class File(Word):
    """A path. A recipe file's is relative to that file, and a manifest keeps no folder of it."""

    def __init__(self, metavar: str = "FILE") -> None:
        super().__init__(metavar, hint="str | PathLike[str]")


class Folder(File):
    def __init__(self) -> None:
        super().__init__("DIR")


class Choice(ValueType):
    """In any letter case, with - or _."""

    def __init__(self, choices: Iterable[Any], metavar: str = "NAME") -> None:
        self.choices = {str(choice): choice for choice in choices}
        self.fits_in_metavar = len(listed := "|".join(self.choices)) <= _LONGEST_METAVAR
        self.metavar = listed if self.fits_in_metavar else metavar
        self.hint = f"Literal{list(self.choices.values())} | str"  # Editors offer the names, and a variable passes.

    def parse(self, words: Sequence[str]) -> Any:
        word = one_word(words).strip()
        for name in sorted(self.choices, key=word.__ne__):
            if name.casefold().replace("-", "_") == word.casefold().replace("-", "_"):
                return self.choices[name]
        raise ValueError(f"{word!r} is not one of {', '.join(self.choices)}.{suggestion(word, self.choices)}")

    def describe(self) -> str:
        return "" if self.fits_in_metavar else f"one of {', '.join(self.choices)}"


class NumberList(ValueType):
    """Numbers that make one value, by `convert`. There are as many as one of `counts`, or with no counts any number."""

    def __init__(
        self, item: Number, counts: Sequence[int], convert: Callable[[list[Any]], Any], metavar: str = "X,X,..."
    ) -> None:
        self.item, self.counts, self.convert, self.metavar = item, counts, convert, metavar
        self.hint = f"str | {_one_or_list(item) if 1 in counts else f'Sequence[{item.hint}]'}"

    def parse(self, words: Sequence[str]) -> Any:
        parts = fields(words)
        if self.counts and len(parts) not in self.counts:
            counts = " or ".join(map(str, self.counts))
            raise ValueError(f"it takes {counts} numbers with commas between, not {len(parts)}")
        return self.convert([self.item.parse([part]) for part in parts])

    def describe(self) -> str:
        return self.item.describe()


class Rgb(NumberList):
    """A colour, as numbers or as CSS spells it, or one of `names`."""

    def __init__(self, *names: str) -> None:
        super().__init__(Number(int, 0, 255), [3], Colour._make, "KIND" if names else "R,G,B")
        self.names, self._named = names, Choice([*names, "r,g,b"])

    def parse(self, words: Sequence[str]) -> Any:
        if len(parts := fields(words)) == 1 and parts[0] not in self.names and (colour := _css_colour(parts[0])):
            return colour
        if self.names and len(parts) < 2:
            return self._named.parse(words)
        if len(parts) != 3:
            raise ValueError(
                "a colour is red,green,blue, each from 0 to 255, such as 255,0,0; or an English name, such as red; "
                "or #ff0000. Among several, each goes in brackets: choice((255,0,0),(0,0,255))"
            )
        return super().parse(words)

    def describe(self) -> str:
        return f"one of {', '.join(self.names)}, or r,g,b" if self.names else super().describe()


class Alternatives(ValueType):
    """One value, or several of which each image takes one."""

    def __init__(self, item: Choice | Rgb) -> None:
        self.item, self.hint = item, _one_or_list(item)
        is_listed = isinstance(item, Choice) and item.fits_in_metavar
        self.metavar = item.metavar if is_listed else f"{item.metavar} [{item.metavar}]"

    def parse(self, words: Sequence[str]) -> Any:
        is_one = len(words) < 2 or all(word.strip(", ").isdigit() for word in words)
        return self.item.parse(words) if is_one else OneOf(self.item.parse([word]) for word in words)

    def describe(self) -> str:
        return self.item.describe()


class Several(ValueType):
    """A list of one or more values. On the command line, giving the flag again adds to it."""

    def __init__(self, item: ValueType) -> None:
        self.item, self.metavar, self.hint = item, f"{item.metavar}...", _one_or_list(item)

    def parse(self, words: Sequence[str]) -> Any:
        if not words:
            raise ValueError("it needs a value")
        return [self.item.parse([word]) for word in words]

    def describe(self) -> str:
        return self.item.describe()


class Weights(Several):
    """A number for each of some names: words such as `example`, or a table."""

    def __init__(self, key: Choice | Word, item: Number | Word, example: str) -> None:
        self.key, self.item, self.example = key, item, example
        self.metavar, self.hint = f"NAME={item.metavar}...", "str | Sequence[str] | Mapping[str, float]"

    def parse(self, words: Sequence[str]) -> dict[str, Any]:
        settings = [word.partition("=") for word in Several(Word()).parse(words)]
        if not all(equals for _, equals, _ in settings):
            raise ValueError(f"it takes NAME={self.item.metavar}, such as {self.example}")
        return {self.key.parse([name]): self.item.parse([weight]) for name, _, weight in settings}

    def describe(self) -> str:
        return describe_parts(self.key, self.item)


class Anything(ValueType):
    """For a parameter with no type: a number or range where the words are one, otherwise text."""

    metavar, hint = "VALUE", "object"

    def parse(self, words: Sequence[str]) -> Any:
        try:
            return Range(Number(None)).parse(words)
        except ValueError:
            return one_word(words)


def fields(words: Sequence[str]) -> list[str]:
    """The parts of a list, whether commas or spaces separate them, in brackets or not."""
    return re.findall(r"[^\s,()\[\]]+", " ".join(words))


def describe_parts(*parts: ValueType) -> str:
    return "; ".join(f"{part.metavar} is {part.describe()}" for part in parts if part.describe())


def one_word(words: Sequence[str]) -> str:
    if len(words) != 1:
        raise ValueError(f"it takes one value, not {len(words)}")
    return words[0]


def shares(numbers: list[float]) -> list[float]:
    """Of train, validation and test. The last may be left out."""
    if not sum(numbers):
        raise ValueError("the three shares cannot all be 0")
    return [*numbers, 0][:3]


def checked_shares(weights: Sequence[float], count: int, flag: str, noun: str) -> Sequence[float]:
    """Those that a flag of the type LEVEL_SHARES gives to so many texts or fonts."""
    if len(weights) != count:
        raise GlyphmillError(f"--{flag} has {counted(len(weights), 'weight')} for {counted(count, noun)}.")
    if not any(weights):
        raise GlyphmillError(f"--{flag}: the weights cannot all be 0.")
    return weights


def _css_colour(word: str) -> Colour | None:
    from PIL import ImageColor

    is_known = word.lower() in ImageColor.colormap or re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", word)
    return Colour(*ImageColor.getrgb(word)) if is_known else None


def _one_or_list(item: ValueType) -> str:
    return f"{item.hint} | Sequence[{item.hint}]"


def _spelled(bound: float) -> str:
    return f"{bound:,}" if isinstance(bound, int) else f"{bound:,.15g}"


SHARES = NumberList(Number(None, 0), [3], shares, "X,X,X")
LEVEL_SHARES = NumberList(Number(float, 0, 1e9), (), list, "WEIGHT,...")
