"""An option is a flag, a TOML key and a Python keyword. Those of transforms come from their signatures."""

import inspect
import re
import types
import typing
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from numbers import Number
from typing import Annotated, Any, Literal, NamedTuple

from glyphmill import values
from glyphmill.errors import GlyphmillError
from glyphmill.values import LARGEST, Colour, Parser, Vector

OFF = "off"
FLOATS, INTS = "X [X]", "N [N]"
Harm = Literal["gaps", "height", "form", "slant"]


class Risk(NamedTuple):
    """Values outside this range can cost a character its identity, in these ways above all."""

    least: float
    most: float
    harms: tuple[Harm, ...]


@dataclass(frozen=True)
class Flag:
    """What a signature cannot say of a parameter. It goes inside `Annotated`."""

    alias: str | None = None
    least: float = -LARGEST
    most: float = LARGEST
    parse: Parser | None = None
    metavar: str | None = None
    column: str | None = None  # the label column, where it differs from the flag
    beats: Sequence[str] = ()  # options that this one replaces
    group: str | None = None  # a later layer that sets any option of the group drops those of earlier layers
    follows: str | Sequence[str] = ()  # an earlier value is dropped when a later layer sets these options or groups
    needs: tuple[str, Any] | None = None  # an option, and its value or None for any, without which this does nothing
    goes_with: str | None = None  # an option that, turned off, takes an earlier value of this one with it
    bare: Any = None  # the value when the flag is given with none
    path: bool = False
    risk: Risk | None = None

    @property
    def replaced_by(self) -> set[str | None]:
        """Options and groups, beside those that beat it."""
        return {*self.beats, self.group, *([self.follows] if isinstance(self.follows, str) else self.follows)}


@dataclass(frozen=True)
class Option:
    name: str
    parse: Parser
    metavar: str  # empty for a switch
    help: str = ""
    default: Any = None
    flag: Flag = Flag()
    can_be_off: bool = False

    @property
    def column(self) -> str:
        return self.flag.column or self.name

    @property
    def takes_range(self) -> bool:
        return self.metavar in (FLOATS, INTS)

    def read(self, given: Any, where: str) -> Any:
        """The value of command-line words, or of a TOML or Python value. None turns the option off."""
        if given is None or (given is False and self.metavar):
            return None
        if isinstance(given, dict):
            if not self.metavar.startswith("NAME="):
                raise GlyphmillError(f"{where}: it takes a value or a list, not a table.")
            given = [f"{name}={value}" for name, value in given.items()]
        if isinstance(given, Iterable) and not (isinstance(given, str) or _is_list(given)):
            raise GlyphmillError(f"{where}: it takes a value or a list, not a {type(given).__name__}.")
        parts = list(given) if _is_list(given) else [given]
        if odd := [part for part in parts if not _has_a_spelling(part)]:
            raise GlyphmillError(f"{where}: it takes a value or a list of values, not a {type(odd[0]).__name__}.")
        words = list(map(str, parts))
        if self.can_be_off and words == [OFF]:
            return None
        if self.flag.bare is not None and (given is True or not words):
            return self.flag.bare
        try:
            return self.parse(words)
        except ValueError as error:
            reason = str(error)
            raise GlyphmillError(f"{where}: {reason}{'' if reason[-1] in '.?' else '.'}") from None

    def read_cell(self, cell: str, where: str) -> Any:
        """A label cell always holds one value."""
        return replace(self, can_be_off=False).read(cell, where) if cell == OFF else self.read(cell, where)


def switch(name: str, alias: str | None, help_text: str) -> Option:
    return Option(name, values.truth, "", help_text, flag=Flag(alias))


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) == 1


def _has_a_spelling(value: Any) -> bool:
    """Whether `str` gives the value, and not a description of the object, as it does of a function."""
    if _is_list(value):
        return all(isinstance(part, Number) for part in value)
    if isinstance(value, bytes | bytearray):
        return False
    return isinstance(value, Number) or type(value).__str__ is not object.__str__


def option_for(parameter: inspect.Parameter, docstring: str) -> Option:
    hint, flag = parameter.annotation, Flag()
    if typing.get_origin(hint) is Annotated:
        hint, *extras = typing.get_args(hint)
        flag = next((extra for extra in extras if isinstance(extra, Flag)), flag)
    default = None if parameter.default is parameter.empty else parameter.default
    if hint is parameter.empty:
        hint = int | float if type(default) is int else type(default)
    parse, metavar = _parser_for(hint, flag)
    help_text = _described(docstring).get(parameter.name, "")
    return Option(parameter.name, flag.parse or parse, flag.metavar or metavar, help_text, default, flag, True)


@cache
def _described(docstring: str) -> dict[str, str]:
    """Its lines `name: words` or `name (type): words`, each with the lines indented under it."""
    found = re.findall(r"^( *)(\w+)(?: \(.*?\))? ?: +(.*(?:\n\1 +.*)*)", docstring, re.MULTILINE)
    return {name: " ".join(words.split()) for _, name, words in found}


def _parser_for(hint: Any, flag: Flag) -> tuple[Parser, str]:
    union = typing.get_origin(hint) in (typing.Union, types.UnionType)
    kinds = set(typing.get_args(hint) if union else [hint]) - {type(None)}
    if kinds == {int, float}:
        return values.number_or_range(None, flag.least, flag.most), FLOATS
    kind = kinds.pop() if len(kinds) == 1 else None
    if kind in (int, float):
        return values.number_or_range(kind, flag.least, flag.most), INTS if kind is int else FLOATS
    if typing.get_origin(kind) is Literal:
        by_name = {str(value): value for value in typing.get_args(kind)}
        return values.one_or_several(lambda words: by_name[values.choice(*by_name)(words)]), "|".join(by_name)
    simple: dict[Any, tuple[Callable[..., Any], str]] = {
        bool: (values.truth, ""),
        str: (values.one_word, "TEXT"),
        Colour: (values.colour, "R,G,B"),
        Vector: (values.vector, "X,X,..."),
    }
    if kind in simple:
        return simple[kind]
    if (typing.get_origin(kind) or kind) in (tuple, list):
        return lambda words: values.Numbers(map(values.number, values.fields(words))), "X,X,..."
    return values.anything, "VALUE"
