"""An option is a flag, a TOML key and a Python keyword. Those of transforms come from their signatures."""

import inspect
import numbers
import re
import types
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple

from glyphmill.distribution_syntax import CHOICE, FORMS, OFF, Item, call_in, choices, of_numbers, weights_of
from glyphmill.errors import GlyphmillError
from glyphmill.value_types import (
    LARGEST,
    Alternatives,
    Anything,
    Choice,
    File,
    Folder,
    Number,
    NumberList,
    Range,
    Rgb,
    Several,
    Switch,
    ValueType,
    Weights,
    Word,
)
from glyphmill.values import Colour, Function, Numbers, Vector

Harm = Literal["gaps", "height", "form", "slant"]
_PLAIN_TYPES: dict[Any, ValueType] = {
    bool: Switch(),
    str: Word(),
    Colour: Alternatives(Rgb()),
    Vector: NumberList(Number(float), (), Vector.rounded),
    **dict.fromkeys([tuple, list], NumberList(Number(None), (), Numbers)),
}


class Risk(NamedTuple):
    """The range outside which an outline transform can make one character look like another.

    Each result outside it is compared with the plain glyph, and is eased toward the range where it fails.

    Attributes:
        least: This is the smallest safe value.
        most: This is the largest safe value.
        harms: These are the things that it harms above all, out of "gaps", "height", "form" and "slant".
        only_on_pages: If this is true, the value is eased only where a line of a page fails another transform's check.

    Example:
        Lean = Annotated[float, Flag(risk=Risk(-0.1, 0.1, ("slant",)))]

        def transform(outline: Outline, *, lean: Lean = 0.2) -> Outline:
            return outline.moved(outline.points @ [[1, 0], [lean, 1]])
    """

    least: float
    most: float
    harms: tuple[Harm, ...]
    only_on_pages: bool = False


@dataclass(frozen=True)
class Flag:
    """What a signature cannot say about a transform's parameter. It goes inside `Annotated`.

    Attributes:
        alias: This is a short flag for the parameter, such as "-dm".
        least: Smaller values are refused.
        most: Larger values are refused.
        column: This is the label column's name, where it differs from the flag's.
        risk: On an outline transform, this Risk says which values can make one character look like another.
        implies: This function takes a cell of the column in a user's table, and returns the flags that it sets.

    Example:
        def transform(picture: Picture, *, dim: Annotated[float, Flag("-dm", least=0.3, most=1)] = 0.8) -> Picture:
            return picture.recoloured(picture.pixels * dim)
    """

    alias: str | None = None
    least: float = -LARGEST
    most: float = LARGEST
    column: str | None = None
    beats: Sequence[str] = ()  # its rivals: given together, this one wins; given in different layers, the later one
    dropped_by: Sequence[str] = ()  # NAME or NAME=off: what, set by a later layer, drops an earlier value of this one
    needs: tuple[str, Any] | None = None  # an option, and its value or None for any, without which this does nothing
    bare: Any = None  # the value when the flag is given with none
    risk: Risk | None = None
    or_needs: tuple[str, Any] | None = None  # what serves as well as `needs`
    implies: Callable[[Any], Mapping[str, Any]] | None = None

    @property
    def needs_one_of(self) -> list[tuple[str, Any]]:
        return list(filter(None, [self.needs, self.or_needs]))

    def is_dropped_by(self, newer: Mapping[str, Any]) -> bool:
        """`newer` holds the values of a later layer."""
        settings = (f"{name}={OFF}" if value is None or value is False else name for name, value in newer.items())
        return bool(self.dropped_by) and any(setting in self.dropped_by for setting in settings)


@dataclass(frozen=True)
class Option:
    name: str
    type: ValueType
    help: str = ""
    default: Any = None
    flag: Flag = Flag()
    can_be_off: bool = False
    of_a_transform: bool = False

    @property
    def column(self) -> str:
        return self.flag.column or self.name

    @property
    def metavar(self) -> str:
        return self.type.metavar if self.flag.bare is None else f"[{self.type.metavar}]"

    @property
    def is_switch(self) -> bool:
        return isinstance(self.type, Switch)

    @property
    def takes_range(self) -> bool:
        return isinstance(self.type, Range)

    @property
    def may_vary(self) -> bool:
        """Whether it takes choice(...), so that each image has one of several values."""
        is_one_value = not (self.is_path or isinstance(self.type, Several))
        return self.takes_range or (self.of_a_transform and is_one_value)

    @property
    def is_path(self) -> bool:
        return isinstance(self._item, File)

    @property
    def is_folder(self) -> bool:
        return isinstance(self._item, Folder)

    @property
    def _item(self) -> ValueType:
        return self.type.item if isinstance(self.type, Several) else self.type

    def read(self, given: Any, where: str) -> Any:
        """The value of command-line words, or of a TOML or Python value. None turns the option off."""
        if given is None or (given is False and not self.is_switch):
            return None
        if isinstance(given, Function):
            return given
        if isinstance(given, Mapping):
            if not isinstance(self.type, Weights):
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
            return self._distribution(words)
        except ValueError as error:
            raise refusal(where, error) from None

    def read_cell(self, cell: str, where: str) -> Any:
        """A label cell always holds one value."""
        try:
            return self.type.parse([cell])
        except ValueError as error:
            raise refusal(where, error) from None

    def level(self, item: Item) -> Any:
        """One value of a choice."""
        if item.word.lower() == OFF and not item.is_quoted and not self.is_switch:
            if not self.of_a_transform:
                raise ValueError("it cannot be off for some images alone")
            return None
        try:
            return self.type.parse(["false" if self.is_switch and item.word.lower() == OFF else item.word])
        except ValueError as error:
            hint = ". A weight follows its value, as in choice(0:3,15:1)" if re.search("[;=]|weight", item.word) else ""
            raise ValueError(f"{str(error).rstrip('.')}{hint}") from None

    def _distribution(self, words: Sequence[str]) -> Any:
        """Or the plain value, if the words are no call."""
        call = call_in(" ".join(words))
        if not self.may_vary:
            if call and call.name in FORMS and not isinstance(self._item, Word):
                raise ValueError(f"it takes no distribution, only {self.metavar}")
            return self.type.parse(words)
        if call and call.name == CHOICE:
            if list(weights := weights_of(call.arguments, self.level)) == [None]:
                raise ValueError("a choice needs a value besides off")
            return choices(weights)
        if call and isinstance(self.type, Range):
            return of_numbers(call, self.type.item)
        if call and call.name in FORMS and not isinstance(self.type, Word):
            if isinstance(self.type, Anything):
                return of_numbers(call, Number(None))
            raise ValueError(f"{call.name} is for flags that take one number. This one takes choice(...)")
        return self.type.parse(words)


def refusal(where: str, error: ValueError) -> GlyphmillError:
    reason = str(error)
    return GlyphmillError(f"{where}: {reason}{'' if reason[-1] in '.?' else '.'}")


def switch(name: str, alias: str | None, help_text: str) -> Option:
    return Option(name, Switch(), help_text, flag=Flag(alias))


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) == 1


def _has_a_spelling(value: Any) -> bool:
    """Whether `str` gives the value, and not a description of the object, as it does of a function."""
    if _is_list(value):
        return all(isinstance(part, numbers.Number) for part in value)
    if isinstance(value, bytes | bytearray):
        return False
    return isinstance(value, numbers.Number) or type(value).__str__ is not object.__str__


def option_for(parameter: inspect.Parameter, docstring: str) -> Option:
    """Its type is the one inside `Annotated`, or else follows from the annotation or the default."""
    hint, extras = parameter.annotation, []
    if typing.get_origin(hint) is Annotated:
        hint, *extras = typing.get_args(hint)
    default = None if parameter.default is parameter.empty else parameter.default
    if hint is parameter.empty:
        hint = int | float if type(default) is int else type(default)
    flag = next((extra for extra in extras if isinstance(extra, Flag)), Flag())
    own = next((extra for extra in extras if isinstance(extra, ValueType)), None) or _type_for(hint, flag)
    help_text = _described(docstring).get(parameter.name, "")
    return Option(parameter.name, own, help_text, default, flag, can_be_off=True, of_a_transform=True)


@cache
def _described(docstring: str) -> dict[str, str]:
    """Its lines `name: words` or `name (type): words`, each with the lines indented under it."""
    found = re.findall(r"^( *)(\w+)(?: \(.*?\))? ?: +(.*(?:\n\1 +.*)*)", docstring, re.MULTILINE)
    return {name: " ".join(words.split()) for _, name, words in found}


def _type_for(hint: Any, flag: Flag) -> ValueType:
    union = typing.get_origin(hint) in (typing.Union, types.UnionType)
    kinds = set(typing.get_args(hint) if union else [hint]) - {type(None)}
    kind = next(iter(kinds)) if len(kinds) == 1 else None
    if kinds and kinds <= {int, float}:
        return Range(Number(kind, flag.least, flag.most))
    if typing.get_origin(kind) is Literal:
        return Alternatives(Choice(typing.get_args(kind)))
    return _PLAIN_TYPES.get(typing.get_origin(kind) or kind, Anything())
