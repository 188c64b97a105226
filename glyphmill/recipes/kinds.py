"""Kinds of image within one recipe, such as old longhand and ballpoint: values that go together."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from glyphmill.distribution_syntax import OFF
from glyphmill.errors import GlyphmillError, some, suggestion
from glyphmill.options import Flag, Option
from glyphmill.recipes import page_options
from glyphmill.text import options as text_options
from glyphmill.value_types import Number, ValueType, Weights, Word, one_word

COLUMN = "recipe_kind"
# Besides the flags of transforms.
OF_A_KIND = ("chance", "font_favour", *text_options.OF_A_KIND, *page_options.OF_A_KIND)
Tables = dict[str, dict[str, Any]]  # for each kind, its values. None turns one off.


class _Tables(ValueType):
    metavar, hint = "JSON", "str | Mapping[str, Mapping[str, object]]"

    def parse(self, words: Sequence[str]) -> Any:
        try:
            return json.loads(one_word(words))
        except (ValueError, RecursionError):
            raise ValueError(
                'it takes a table for each kind, such as {"soft": {"blur": [1, 2]}}. '
                "To choose among a preset's kinds, give --kind_shares NAME=1"
            ) from None


@dataclass(frozen=True)
class Kinds(Option):
    """`read_table` parses the values of one kind, which takes the options of all transforms."""

    read_table: Callable[[Mapping[str, Any], str], dict[str, Any]] = lambda table, _: dict(table)

    def read(self, given: Any, where: str) -> Tables | None:
        if given is None or given is False or given in (OFF, [OFF]):
            return None
        tables = given if isinstance(given, Mapping) else super().read(given, where)
        if not isinstance(tables, Mapping) or not all(isinstance(own, Mapping) for own in tables.values()):
            raise GlyphmillError(f"{where}: it takes a table of values for each kind.")
        return {str(name): self.read_table(own, f"{where}.{name}") for name, own in tables.items()} or None


KINDS = Kinds(
    "kinds", _Tables(),
    "Define kinds of image, each with its own values for transforms, --chance, --font_favour, --template and the way "
    "that texts are put together. Each image, or each writer, is of one kind. They are easiest to write in a TOML "
    "file (see docs/recipes.md).",
    can_be_off=True,
)  # fmt: skip
KIND_SHARES = Option(
    "kind_shares", Weights(Word(), Number(float, 0, metavar="WEIGHT"), "ballpoint=3 longhand=1"),
    "Set how often each of the recipe's kinds of image is taken. A kind that you do not name is left out. Without "
    "it, all are equally common.",
    flag=Flag(dropped_by=["kinds", "kinds=off"]), can_be_off=True,
)  # fmt: skip


def may_differ(option: Option) -> bool:
    """Whether a kind may set this flag of a transform. Labels and manifests go by one direction and one folder."""
    return not option.is_path and option.name != "direction"


def shares_of(values: Mapping[str, Any]) -> dict[str, float]:
    """The kinds that a recipe's images take. Empty if it has none."""
    tables = values.get("kinds", {})
    shares = values.get("kind_shares", dict.fromkeys(tables, 1.0))
    if unknown := [name for name in shares if name not in tables]:
        known = f"Its kinds are {some(list(tables), len(tables))}." if tables else "It has none."
        raise GlyphmillError(
            f"--kind_shares: the recipe has no kind {unknown[0]}.{suggestion(unknown[0], tables) or ' ' + known}"
        )
    if shares and not any(shares.values()):
        raise GlyphmillError("--kind_shares: the weights cannot all be 0.")
    return {name: shares[name] for name in sorted(shares) if shares[name]}


def tables_of(values: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """The recipe's own values, and then what each of its kinds lays over them."""
    return [values, *(values.get("kinds") or {}).values()]


def flags_of(values: Mapping[str, Any]) -> set[str]:
    """Those that the recipe or any of its kinds turns on."""
    return {name for own in tables_of(values) for name, value in own.items() if value is not None}
