"""The register of the kinds of block, and the keys that all of them have."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar

from glyphmill.page_layout import blocks, keys
from glyphmill.page_layout.keys import FILL, FIT, LONGEST, SIDES, Key, length, number, word

Function = TypeVar("Function", bound=Callable[..., Any])
# Whether a block is used, and how often.
USE_KEYS: dict[str, Key] = {
    "chance": keys.switch,
    "when": keys.condition,
    "unless": keys.condition,
    "repeat": number(int, 0, 5_000, FILL),
    "each": keys.name,
    "vary": keys.switch,
}
PLACE_KEYS: dict[str, Key] = {
    "width": length(0.1, FIT),
    "height": length(),
    "place": word(*SIDES),
    **dict.fromkeys(["before", "after", "padding", "x", "y"], length()),
    "angle": number(float, -360, 360),
    "border": number(float, 0, LONGEST),
    "shade": number(float, 0, 0.4),
    "label": keys.label,
    "field": keys.name,
    "heading": keys.text_or_block,  # of a table's column
}


class Kind(NamedTuple):
    lay_out: Callable[..., Any]  # from a `Block` and its `Room` to a `Box`, or to None if it has nothing to show
    keys: Mapping[str, Key]
    defaults: Mapping[str, Any]  # as a template would give them


_KINDS: dict[str, Kind] = {}
FIELD_CHECKS: dict[str, Callable[..., str]] = {}


def kind(name: str, defaults: Mapping[str, Any] | None = None, /, **own_keys: Key) -> Callable[[Function], Function]:
    def register(lay_out: Function) -> Function:
        _KINDS[name] = Kind(lay_out, own_keys, defaults or {})
        return lay_out

    return register


def field_check(name: str) -> Callable[[Function], Function]:
    """For a kind that cannot show every text. From a node and its field's text, it gives why not, or nothing."""
    return lambda check: FIELD_CHECKS.setdefault(name, check)  # type: ignore[return-value]


@cache
def all_kinds() -> dict[str, Kind]:
    for module in pkgutil.iter_modules(blocks.__path__):
        importlib.import_module(f"{blocks.__name__}.{module.name}")
    return _KINDS
