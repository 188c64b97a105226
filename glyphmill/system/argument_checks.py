"""Checks of the arguments that arrays, episodes and streams take."""

from collections.abc import Collection, Iterable
from numbers import Integral
from typing import Any

from glyphmill.errors import GlyphmillError, some, suggestion

Names = str | Iterable[str]


def whole(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise GlyphmillError(f"{name} is a whole number from {least} up, not {value!r}.")
    return int(value)


def listed(names: Names | None) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(dict.fromkeys(names))


def known_names(names: Names | None, known: Collection[str]) -> list[str]:
    for name in (wanted := listed(names)):
        if name not in known:
            hint = suggestion(str(name), known) or f" The columns are {some(list(known), 60)}."
            raise GlyphmillError(f"There is no column {name}.{hint}")
    return wanted
