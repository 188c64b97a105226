"""A recipe holds distributions. Preset, TOML file and flags are three spellings of it, later ones winning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from glyphmill.distributions import Levels
from glyphmill.errors import warn
from glyphmill.options import Option
from glyphmill.recipes.core_options import CORE_INPUTS, CORE_OPTIONS
from glyphmill.recipes.kinds import flags_of, shares_of
from glyphmill.recipes.layers import Layer, all_options, layers_of, read_layer, transforms_of
from glyphmill.recipes.overriding import override
from glyphmill.recipes.page_options import TEMPLATE
from glyphmill.recipes.settling import settle
from glyphmill.recipes.transform_files import Pipeline, Transform


@dataclass(frozen=True)
class Recipe:
    values: dict[str, Any]  # options that are on, with the defaults of those that always have a value
    transforms: Pipeline

    @cached_property
    def of_kinds(self) -> dict[str, dict[str, Any]]:
        """For each kind that images take, the recipe's values with its own laid over them. Empty if it has none."""
        found = {}
        for name in shares_of(self.values):
            own, table = dict(self.values), self.values["kinds"][name]
            del own["kinds"]
            # Unlike a later layer's, a kind's value keeps the chance that the recipe gives it.
            kept = {n: share for n, share in own.get("chance", {}).items() if table.get(n) is not None}
            override(own, table | {"chance": kept | (table.get("chance") or {})}, self.transforms, is_a_kind=True)
            found[name] = own
        return found

    @property
    def by_kind(self) -> dict[str, dict[str, Any]]:
        """`of_kinds`, where a recipe without kinds counts as one that has no name."""
        return self.of_kinds or {"": self.values}


def column_options(pipeline: Pipeline) -> dict[str, Option]:
    """Every column that drawing reads, with its parser."""
    core = {name: Option(name, own) for name, own in CORE_INPUTS.items()}
    return core | {option.column: option for transform in pipeline for option in transform.columns}


def transforms_for(given: Mapping[str, Any]) -> Pipeline:
    """With the plug-ins that these options name, directly or through a recipe file."""
    return transforms_of(layers_of(Layer(given)))


def build_recipe(given: Mapping[str, Any], later: Mapping[str, Any] | None = None) -> Recipe:
    """`later` is one more layer on top. A preset or a file that it names takes the place of the one given."""
    bases = {name: value for name, value in (later or {}).items() if name in ("preset", "config")}
    layers = layers_of(Layer({**given, **bases})) + ([Layer(later)] if later else [])
    known = transforms_of(layers)
    options, values, of_presets = all_options(known), _of_plugins(known), set[str]()
    for layer in layers:
        newer = read_layer(layer, options)
        if TEMPLATE in flags_of(newer) - flags_of(values):  # The size of a preset's crops is not that of a page.
            override(values, dict.fromkeys(of_presets & {"size", "width"}), known)
        override(values, newer, known)
        of_presets = of_presets | newer.keys() if layer.is_a_preset else of_presets - newer.keys()
    settle(values, of_presets, known)
    merged = Recipe(values, known)
    _warn_of_idle(newer, merged)
    return Recipe(_defaults(merged) | values, known)


def is_idle(option: Option, values: Mapping[str, Any]) -> bool:
    needs = option.flag.needs_one_of
    return bool(needs) and not any(_may_be(values.get(name), wanted) for name, wanted in needs)


def _may_be(value: Any, wanted: Any) -> bool:
    return value is not None and wanted in (None, value, *(value.levels if isinstance(value, Levels) else ()))


def _is_idle_in_all_kinds(option: Option, recipe: Recipe) -> bool:
    return all(is_idle(option, own) for own in recipe.by_kind.values())


def _warn_of_idle(last: Mapping[str, Any], recipe: Recipe) -> None:
    """Of what the last layer has set to no effect."""
    values, options = recipe.values, all_options(recipe.transforms)
    if absent := [kind for kind, weight in (last.get("mix") or {}).items() if weight and kind not in values]:
        warn(f"--mix names {absent[0]}, and no --{absent[0]} is given.")
    for name in values.keys() & last.keys() if "table" not in values else ():  # Its rows may give what is needed.
        if _is_idle_in_all_kinds(options[name], recipe):
            needed = (" ".join(filter(None, own)) for own in options[name].flag.needs_one_of)
            warn(f"--{name} does nothing without --{' or --'.join(needed)}.")


def _defaults(recipe: Recipe) -> dict[str, Any]:
    """Of the options that always have a value."""
    always = [*CORE_OPTIONS.values(), *(option for own in recipe.transforms if own.sample for option in own.flags)]
    in_use = (option for option in always if not _is_idle_in_all_kinds(option, recipe))
    defaults = {option.name: option.default for option in in_use if option.default not in (None, False)}
    if TEMPLATE in flags_of(recipe.values):
        del defaults["size"]  # It follows from the template.
    if "fonts_per_text" in recipe.values:
        del defaults["count"]  # It follows from the list.
    return defaults


def _of_plugins(known: Sequence[Transform]) -> dict[str, Any]:
    """Naming a plug-in turns it on."""
    values: dict[str, Any] = {}
    for transform in known:
        if transform.plugin and not transform.sample:
            values |= {o.name: o.read(o.default, o.name) for o in transform.flags if o.default is not None}
            values |= {transform.switch.name: True} if transform.switch else {}
    return values
