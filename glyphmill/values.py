"""The values that options and label cells hold, and their parsers.

A parser takes the words as typed, and raises ValueError saying what it expected.
"""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import repeat
from operator import is_
from typing import Any, NamedTuple

from glyphmill.errors import suggestion

Parser = Callable[[Sequence[str]], Any]
Row = dict[str, Any]
# One number is a fixed value; two are the bounds of a uniform draw for each image.
Range = float | tuple[float, float]

LARGEST = 1e6
SPLITS = ("train", "validation", "test")


class Colour(NamedTuple):
    red: int
    green: int
    blue: int

    def __repr__(self) -> str:
        return f"({self.red}, {self.green}, {self.blue})"


class Numbers(tuple[float, ...]):
    """Numbers in one cell, spelled like a list."""

    def __repr__(self) -> str:
        return repr(list(self))


class OneOf(tuple[Any, ...]):
    """Values of which each image draws one."""


class Span(NamedTuple):
    """Code points of a text that are not in the row's own font."""

    start: int
    end: int
    file: str
    face: int
    weight: float
    axes: str


class FallbackFonts(tuple[Span, ...]):
    def __repr__(self) -> str:
        return json.dumps([span._asdict() for span in self], ensure_ascii=False)


class Vector(tuple[float, ...]):
    """Numbers of up to ten digits in one cell, spelled like a NumPy array but always on one line."""

    def __repr__(self) -> str:
        return _vector_format(len(self)) % self


@cache
def _vector_format(length: int) -> str:
    return f"[{' '.join(['%.10g'] * length)}]"


def is_one_object(column: Sequence[Any]) -> bool:
    """By identity, which is quick, and does not take 1 for 1.0 or True."""
    return column[0] is column[-1] and all(map(is_, column, repeat(column[0])))


def drawn_text(row: Row) -> str:
    """In logical order, whichever order the label is in."""
    return str(row.get("logical_text") or row["text"])


def filled(row: Mapping[str, Any]) -> Row:
    """Without its empty cells: a transform is on when the row has one of its columns."""
    return {name: value for name, value in row.items() if value is not None}


def number(word: str, kind: type | None = None, least: float = -LARGEST, most: float = LARGEST) -> Any:
    """An int or a float as `kind` says or, with no kind, as it is spelled."""
    try:
        value = int(word) if word.strip().lstrip("+-").isdigit() else float(word)
    except ValueError:
        hint = ". Write 0.5 for a fraction, and a space between the bounds of a range" if "," in word else ""
        raise ValueError(f"{word!r} is not a number{hint}") from None
    if not least <= value <= most:
        raise ValueError(f"{word} is not between {least:,.15g} and {most:,.15g}")
    if kind is int and value != math.floor(value):
        raise ValueError(f"{word} is not a whole number")
    return kind(value) if kind else value


def whole_number(least: int, most: int) -> Parser:
    return lambda words: number(one_word(words), int, least, most)


def number_or_range(kind: type | None, least: float = -LARGEST, most: float = LARGEST) -> Parser:
    def parse(words: Sequence[str]) -> Range:
        if len(words) not in (1, 2):
            raise ValueError(f"it takes one number, or the two bounds of a range, not {len(words)}")
        low, high = sorted(number(word, kind, least, most) for word in (words[0], words[-1]))
        if type(low) is not type(high):
            low, high = float(low), float(high)
        return low if low == high else (low, high)

    return parse


def fields(words: Sequence[str]) -> list[str]:
    """The parts of a list, whether commas or spaces separate them, in brackets or not."""
    return re.findall(r"[^\s,()\[\]]+", " ".join(words))


def numbers(words: Sequence[str], counts: Sequence[int], **limits: Any) -> list[Any]:
    parts = fields(words)
    if len(parts) not in counts:
        raise ValueError(f"it takes {' or '.join(map(str, counts))} numbers with commas between, not {len(parts)}")
    return [number(part, **limits) for part in parts]


def colour(words: Sequence[str]) -> Colour:
    if len(fields(words)) != 3:
        raise ValueError("a colour is red,green,blue, each from 0 to 255, such as 255,0,0")
    return Colour(*numbers(words, [3], kind=int, least=0, most=255))


def vector(words: Sequence[str]) -> Vector:
    return Vector(float(f"{number(part, float):.10g}") for part in fields(words))


def one_word(words: Sequence[str]) -> str:
    if len(words) != 1:
        raise ValueError(f"it takes one value, not {len(words)}")
    return words[0]


def some_words(words: Sequence[str]) -> list[str]:
    if not words:
        raise ValueError("it needs a value")
    return list(words)


def choice(*known: str) -> Parser:
    def parse(words: Sequence[str]) -> str:
        word = one_word(words).strip()
        for name in sorted(known, key=word.__ne__):
            if name.casefold().replace("-", "_") == word.casefold().replace("-", "_"):
                return name
        raise ValueError(f"{word!r} is not one of {', '.join(known)}.{suggestion(word, known)}")

    return parse


def colour_or(*known: str) -> Parser:
    """One of the names, or a colour."""
    return lambda words: colour(words) if len(fields(words)) > 1 else choice(*known, "r,g,b")(words)


def one_or_several(parse: Parser) -> Parser:
    def parse_each(words: Sequence[str]) -> Any:
        is_one = len(words) < 2 or all(word.strip(", ").isdigit() for word in words)
        return parse(words) if is_one else OneOf(parse([word]) for word in words)

    return parse_each


def fallback_fonts(words: Sequence[str]) -> FallbackFonts:
    try:
        spans = (Span(**span) for span in json.loads(one_word(words)))
        return FallbackFonts(
            Span(int(a), int(b), str(c), int(d), number(str(e)), axes([f])) for a, b, c, d, e, f in spans
        )
    except (TypeError, ValueError, AttributeError, RecursionError):
        raise ValueError(f"it takes a JSON list of objects with {', '.join(Span._fields)}") from None


def axes(words: Sequence[str]) -> str:
    """Such as 'opsz=14 wdth=100'."""
    for setting in " ".join(words).split():
        number(setting.partition("=")[2])
    return " ".join(words)


def chances(words: Sequence[str]) -> dict[str, float]:
    settings = [word.partition("=") for word in some_words(words)]
    if not all(equals for _, equals, _ in settings):
        raise ValueError("it takes NAME=SHARE, such as blur=0.3")
    return {name.replace("-", "_").lower(): number(share, float, 0, 1) for name, _, share in settings}


def truth(words: Sequence[str]) -> bool:
    return bool(choice("true", "false")(words) == "true")


def anything(words: Sequence[str]) -> Any:
    """For a parameter with no type: a number or range where the words are one, otherwise text."""
    try:
        return number_or_range(None)(words)
    except ValueError:
        return one_word(words)


def weights(words: Sequence[str], names: Sequence[str], example: str, least: float = 0) -> dict[str, float]:
    settings = [word.partition("=") for word in some_words(words)]
    if not all(equals for _, equals, _ in settings):
        raise ValueError(f"it takes NAME=WEIGHT, such as {example}")
    return {choice(*names)([name]): number(weight, float, least) for name, _, weight in settings}


def shares(words: Sequence[str]) -> list[float]:
    own = numbers(words, [3], least=0)
    if not sum(own):
        raise ValueError("the three shares cannot all be 0")
    return own
