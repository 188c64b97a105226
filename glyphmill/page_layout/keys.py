"""The types of a block's keys. Each reads what a template gives, or says what is wrong with it and where."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from glyphmill.distributions import Chance, Levels
from glyphmill.errors import GlyphmillError
from glyphmill.options import Option
from glyphmill.text.titled_tables import as_truth
from glyphmill.value_types import Alternatives, Choice, Number, Range, Switch, ValueType

if TYPE_CHECKING:
    from glyphmill.page_layout.template import Reader

FILL, FIT = "fill", "fit"
_NO = ("", "false", "n", "off", "[]", "-", "nein", "non", "não", "nee", "nej", "nie", "нет", "لا", "いいえ", "否")
LONGEST = 2_000  # ems
_UNIT = r"%|(?<=\d)ch\b"
# From what is given, the template's reader, and the key's place, such as blocks.title.size.
Key = Callable[[Any, "Reader", str], Any]


class Wanted(NamedTuple):
    """What is left to chance. Those with the same name are chosen together."""

    value: Any  # or a distribution
    name: str
    is_percent: bool = False
    is_in_digits: bool = False  # widths of a zero, as CSS has them

    @property
    def levels(self) -> Sequence[Any]:
        """All that a key of words may be."""
        return list(self.value.levels) if isinstance(self.value, Levels) else [self.value]


def chosen(own: ValueType, *words: str, has_units: bool = False) -> Key:
    """A value of this type or a distribution of them, as a flag takes it; or one of these words."""
    option = Option("", own, of_a_transform=True)

    def read(given: Any, reader: "Reader", place: str) -> Wanted:
        given, name = reader.value(given, place)
        if given in words:
            return Wanted(given, name)
        parts = given if isinstance(given, list) else [given]
        units = {unit for part in parts if has_units and isinstance(part, str) for unit in re.findall(_UNIT, part)}
        if len(units) > 1:
            raise GlyphmillError(f"{reader.where(place)}: a length is in % or in ch, and not in both.")
        if units:
            given = [re.sub(_UNIT, "", part) if isinstance(part, str) else part for part in parts]
        return Wanted(option.read(given, reader.where(place)), name, "%" in units, "ch" in units)

    return read


def number(kind: type, least: float, most: float, *words: str) -> Key:
    return chosen(Range(Number(kind, least, most)), *words)


def length(least: float = 0, *words: str) -> Key:
    """In ems, in per cent of the room, or in ch."""
    return chosen(Range(Number(float, least, LONGEST)), *words, has_units=True)


def word(*choices: str) -> Key:
    """Unlike a flag, it cannot be off."""
    of_a_flag = chosen(Alternatives(Choice(choices)))

    def read(given: Any, reader: "Reader", place: str) -> Wanted:
        wanted: Wanted = of_a_flag(given, reader, place)
        if None in wanted.levels:
            raise GlyphmillError(f"{reader.where(place)}: it cannot be off. It takes one of {', '.join(choices)}.")
        return wanted

    return read


def switch(given: Any, reader: "Reader", place: str) -> Wanted:
    """A number is the chance that it is on."""
    plain, name = reader.value(given, place)
    if type(plain) in (int, float):
        return Wanted(Option("", Number(Chance, 0, 1)).read(plain, reader.where(place)), name)
    return Wanted(*chosen(Switch())(given, reader, place))


def strings(given: Any, reader: "Reader", place: str) -> list[str]:
    """One, or a list from which one is chosen."""
    listed = given if isinstance(given, list) else [given]
    if not listed or not all(isinstance(own, str) for own in listed):
        raise GlyphmillError(f"{reader.where(place)}: it takes a text in quotes, or a list of them.")
    return listed


def name(given: Any, reader: "Reader", place: str) -> str:
    """Of a field."""
    if not isinstance(given, str) or not re.fullmatch(r"[^\0-\x1f\x7f\x85\u2028\u2029]{1,100}", given):
        raise GlyphmillError(f"{reader.where(place)}: it takes a name in quotes, of up to 100 characters.")
    return given


def label(given: Any, reader: "Reader", place: str) -> str:
    if not isinstance(given, str) or not re.fullmatch("[a-z][a-z_]{0,39}", given):
        raise GlyphmillError(f"{reader.where(place)}: it takes a word of small letters and _, such as footnote.")
    return given


def condition(given: Any, reader: "Reader", place: str) -> dict[str, list[str] | None]:
    """For each name, the values that it may have, or None for any that is not empty or false."""
    if not isinstance(given, dict):
        return {name(given, reader, place).removeprefix("$"): None}
    return {key: list(map(spelled, own if isinstance(own, list) else [own])) for key, own in given.items()}


def spelled(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def says_yes(value: Any) -> bool:
    """Of a record's field that ticks a box."""
    return as_truth(spelled(value)).strip().casefold() not in _NO


def block(given: Any, reader: "Reader", place: str) -> Any:
    return reader.block(given, place)


def text_or_block(given: Any, reader: "Reader", place: str) -> Any:
    return reader.block(given if isinstance(given, dict) else {"text": given}, place)


def blocks(given: Any, reader: "Reader", place: str) -> list[Any]:
    if not isinstance(given, list):
        raise GlyphmillError(f"{reader.where(place)}: it takes a list of blocks, in square brackets.")
    return [reader.block(own, f"{place}[{at + 1}]") for at, own in enumerate(given)]


def style(given: Any, reader: "Reader", place: str) -> Any:
    return reader.style(given, place)


def texts(given: Any, reader: "Reader", place: str) -> Any:
    return reader.texts(strings(given, reader, place), place)


def patterns(given: Any, reader: "Reader", place: str) -> Any:
    return reader.patterns(strings(given, reader, place), place)


def source(given: Any, reader: "Reader", place: str) -> Any:
    return reader.source(name(given, reader, place), place)


SIDES = {"start": 0.0, "center": 0.5, "end": 1.0}
TEXT_KEYS: dict[str, Key] = {
    "text": texts,
    "pattern": patterns,
    "source": source,
    "words": number(int, 1, 2_000),
    "max_lines": number(int, 1, 1_000),
}
