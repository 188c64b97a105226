"""A recipe holds distributions. Preset, TOML file and flags are three spellings of it, later ones winning."""

import os
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from glyphmill.distributions import Levels
from glyphmill.errors import GlyphmillError, suggestion, warn
from glyphmill.options import Option
from glyphmill.recipes.core_options import CORE_INPUTS, CORE_OPTIONS, PRESETS
from glyphmill.recipes.design_options import TEXT, check_factors, factors_of, levels_of, unfolded
from glyphmill.recipes.kinds import KINDS, OF_A_KIND, flags_of, may_differ, shares_of
from glyphmill.recipes.page_options import TEMPLATE, bundled_templates, settle_pages
from glyphmill.recipes.transform_files import Pipeline, Transform, load_pipeline
from glyphmill.system.assets import BUNDLED_PREFIX
from glyphmill.system.text_files import read_text
from glyphmill.text.list_files import own_file
from glyphmill.text.options import MEASURES, REWRITING, SHAPING, SOURCES
from glyphmill.text.options import OF_A_KIND as TEXT_OF_A_KIND

MAX_RECIPE_BYTES = 2**20
MAX_RECIPE_DEPTH = 16


class Layer(NamedTuple):
    given: Mapping[str, Any]
    file: Path | None = None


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


def all_options(known: Sequence[Transform]) -> dict[str, Option]:
    flags = {option.name: option for transform in known for option in transform.flags}
    options = CORE_OPTIONS | flags
    return options | {KINDS.name: replace(KINDS, read_table=partial(_read_kind, options))}


def column_options(pipeline: Pipeline) -> dict[str, Option]:
    """Every column that drawing reads, with its parser."""
    core = {name: Option(name, own) for name, own in CORE_INPUTS.items()}
    return core | {option.column: option for transform in pipeline for option in transform.columns}


def transforms_for(given: Mapping[str, Any]) -> Pipeline:
    """With the plug-ins that these options name, directly or through a recipe file."""
    return _transforms(_layers(Layer(given)))


def build_recipe(given: Mapping[str, Any], later: Mapping[str, Any] | None = None) -> Recipe:
    """`later` is one more layer on top. A preset or a file that it names takes the place of the one given."""
    bases = {name: value for name, value in (later or {}).items() if name in ("preset", "config")}
    layers = _layers(Layer({**given, **bases})) + ([Layer(later)] if later else [])
    known = _transforms(layers)
    options = all_options(known)
    values = _defaults(known)
    of_presets: set[str] = set()
    for layer in layers:
        newer = read_layer(layer, options)
        if TEMPLATE in flags_of(newer) - flags_of(values):  # The size of a preset's crops is not that of a page.
            override(values, dict.fromkeys(of_presets & {"size", "width"}), known)
        override(values, newer, known)
        of_presets = of_presets | newer.keys() if _is_preset(layer) else of_presets - newer.keys()
    if has_pages := TEMPLATE in flags_of(values):
        settle_pages(values, of_presets)
    if "table" in values:
        _make_way_for_table(values, of_presets)
    if "grid" in values:
        _settle_grid(values, of_presets)
    for name, flag in factors_of(values).items():
        if name in options and options[name].may_vary:  # As a later layer, so that it has no rival and no chance.
            override(values, {name: levels_of(options[name], values, flag)}, known)
    if "corpus" in values:
        _spare_corpus(values, of_presets & values.keys())
    if "pattern" in values and "pattern" not in of_presets:
        _spare_patterns(values, of_presets & values.keys())
    if absent := [kind for kind, weight in (newer.get("mix") or {}).items() if weight and kind not in values]:
        warn(f"--mix names {absent[0]}, and no --{absent[0]} is given.")
    of_kinds = Recipe(values, known).of_kinds.values() or [values]
    for name in values.keys() & newer.keys() if "table" not in values else ():  # Its rows may give what is needed.
        if all(is_idle(options[name], own) for own in of_kinds):
            needed = (" ".join(filter(None, own)) for own in options[name].flag.needs_one_of)
            warn(f"--{name} does nothing without --{' or --'.join(needed)}.")
    always = [
        *CORE_OPTIONS.values(),
        *(o for transform in known if transform.sample for o in transform.flags),
    ]
    defaults = {option.name: option.default for option in always if option.default not in (None, False)}
    defaults = {
        name: value for name, value in defaults.items() if not all(is_idle(options[name], own) for own in of_kinds)
    }
    if has_pages:
        del defaults["size"]  # It follows from the template.
    if "fonts_per_text" in values:
        if "writers" in values:
            raise GlyphmillError("--fonts_per_text and --writers each decide the fonts. Give one of them.")
        del defaults["count"]  # It follows from the list.
    return Recipe(defaults | values, known)


def override(
    values: dict[str, Any], newer: Mapping[str, Any], known: Sequence[Transform], is_a_kind: bool = False
) -> None:
    """A newer option replaces its older rivals and its older chance, but no source of text that its `mix` names.

    Among rivals given together, the one that beats the rest stays; with a chance, it leaves them for the other images.
    It replaces the same in the older kinds.
    """
    options, newer = all_options(known), dict(newer)
    flags: dict[str, set[str]] = {}
    for transform in known:  # A plug-in may be called as a bundled file is.
        flags.setdefault(transform.name, set()).update(option.name for option in transform.flags)
    flags = {name: {name} for own in flags.values() for name in own} | flags
    keeps_chances = newer.get("chance", True) is not None
    earlier = values.get("chance", {}) if keeps_chances else {}
    added = {
        find_option(n, flags, "--chance: there is no transform or flag"): p
        for n, p in (newer.pop("chance", None) or {}).items()
    }
    on = {name for name, value in newer.items() if value is not None and value is not False}
    mixed = {kind for kind, weight in (newer.get("mix") or {}).items() if weight}
    beaten = {
        rival: name for name in sorted(on - added.keys()) for rival in options[name].flag.beats if rival not in mixed
    }
    for name in sorted(on & beaten.keys()):
        both = f" To draw from both, add --mix {beaten[name]}=1 {name}=1." if name in SOURCES else ""
        warn(f"--{name} is ignored, since --{beaten[name]} is given too.{both}")
    outdated = {name for name, o in options.items() if on.intersection(o.flag.beats) or o.flag.is_dropped_by(newer)}
    for name in (gone := {*newer, *beaten, *outdated - mixed, "chance"}):
        values.pop(name, None)
    if "kinds" in values:
        # What a kind says of the recipe's texts is not meant for others.
        gone |= set(TEXT_OF_A_KIND if on.intersection(SOURCES) else ())
        values["kinds"] = {
            kind: _without(own, gone, {*newer, *added} if keeps_chances else flags)
            for kind, own in values["kinds"].items()
        }
        for own in values["kinds"].values():
            if mixed and own.get("pattern"):  # It would replace the recipe's sources, and this mix with them.
                own["mix"] = newer["mix"]
    values.update({name: newer[name] for name in newer if name in on and name not in beaten})
    # A switch whose own default is on has to be recorded as off.
    values.update({name: False for name in newer if newer[name] is False and options[name].default is True})
    present = flags_of(values)
    # A later layer may have turned off what a kind gives a chance.
    if not is_a_kind and (idle := [name for name in added if not flags[name] & present]):
        raise GlyphmillError(f"--chance: {idle[0]} is not on. Give it a value too.")
    kept = {name: share for name, share in earlier.items() if name not in newer}
    if chance := {name: share for name, share in (kept | added).items() if flags[name] & present}:
        values["chance"] = chance


def _without(table: Mapping[str, Any], names: Collection[str], chances: Collection[str]) -> dict[str, Any]:
    """A kind's table, less these values and these chances."""
    kept = {name: share for name, share in (table.get("chance") or {}).items() if name not in chances}
    return {name: value for name, value in table.items() if name not in names} | ({"chance": kept} if kept else {})


def find_option(typed: str, options: Mapping[str, Any], where: str) -> str:
    """The option's own name, for one typed with dashes or in another case."""
    for name in (typed, typed.replace("-", "_"), typed.replace("-", "_").lower()):
        if name in options:
            return name
    raise GlyphmillError(f"{where} {typed}.{suggestion(typed.replace('-', '_'), options)}")


def _settle_grid(values: dict[str, Any], of_presets: set[str]) -> None:
    from glyphmill.text.sources.loading import takes_each_entry

    if "count" in of_presets or "count" not in values:
        values["count"] = 1  # A preset's is for a whole dataset or a class, not for each combination.
    if TEXT not in values["grid"] and takes_each_entry(values):
        values["grid"] = [TEXT, *values["grid"]]


def _make_way_for_table(values: dict[str, Any], of_presets: set[str]) -> None:
    """Its rows say which images there are, and how many."""
    if designs := [name for name in ("grid", "tie", "hold_out") if name in values]:
        raise GlyphmillError(
            f"--table cannot go with --{designs[0]}. `glyphmill labels` writes such a design as a table, to add to."
        )
    for name in ("equal_char", "fonts_per_text"):
        if values.pop(name, None) and name not in of_presets:
            warn(f"--{name} is ignored, since --table says which images there are.")
    if "count" in of_presets or "count" not in values:
        values["count"] = 1


def _spare_corpus(values: dict[str, Any], of_presets: set[str]) -> None:
    """Prose is drawn as it is written. A preset may say how long its lines are, unless the user does."""
    kept = () if (values.keys() - of_presets).intersection(MEASURES) else MEASURES
    for name in of_presets.intersection(SHAPING).difference(kept):
        del values[name]


def _spare_patterns(values: dict[str, Any], of_presets: set[str]) -> None:
    """What a preset says of its words is not meant for the user's own pattern."""
    if not any(kind in values and values.get("mix", {}).get(kind, 1) for kind in SOURCES if kind != "pattern"):
        for name in of_presets.intersection(SHAPING):
            del values[name]
    elif ignored := of_presets.intersection(REWRITING):
        values.setdefault("pattern_ignores", sorted(ignored))


def _is_preset(layer: Layer) -> bool:
    return layer.file is not None and layer.file.parent == PRESETS


def is_idle(option: Option, values: Mapping[str, Any]) -> bool:
    needs = option.flag.needs_one_of
    return bool(needs) and not any(_may_be(values.get(name), wanted) for name, wanted in needs)


def _may_be(value: Any, wanted: Any) -> bool:
    return value is not None and wanted in (None, value, *(value.levels if isinstance(value, Levels) else ()))


def _defaults(known: Sequence[Transform]) -> dict[str, Any]:
    """Naming a plug-in turns it on."""
    values: dict[str, Any] = {}
    for transform in known:
        if transform.plugin and not transform.sample:
            values |= {o.name: o.read(o.default, o.name) for o in transform.flags if o.default is not None}
            values |= {transform.switch.name: True} if transform.switch else {}
    return values


def read_layer(layer: Layer, options: Mapping[str, Option]) -> dict[str, Any]:
    values = {}
    for key, given in unfolded(layer.given):
        name = find_option(key, options, f"{layer.file} has an unknown key," if layer.file else "There is no option")
        if name in values:
            raise GlyphmillError(f"{layer.file or 'The call'} sets {name} twice.")
        value = options[name].read(given, f"{layer.file}, key {name}" if layer.file else f"--{name}")
        if layer.file and options[name].is_path and value is not None:
            value = _beside(layer.file, value, name)
        if layer.file and name == KINDS.name:
            for table in (own for own in (value or {}).values() if own.get(TEMPLATE)):
                table[TEMPLATE] = _beside(layer.file, table[TEMPLATE], TEMPLATE)
        values[name] = value
        check_factors({name: value} if value else {}, options)
    return values


def _read_kind(options: Mapping[str, Option], table: Mapping[str, Any], where: str) -> dict[str, Any]:
    values = {}
    for key, given in table.items():
        option = options[find_option(str(key), options, f"{where} has an unknown key,")]
        if option.name not in OF_A_KIND and (option.name in CORE_OPTIONS or not may_differ(option)):
            raise GlyphmillError(f"{where}: {option.name} is the same for all kinds. Give it outside them.")
        values[option.name] = option.read(given, f"{where}.{option.name}")
    return values


def _beside(file: Path, value: str | list[str], option: str) -> str | list[str]:
    """A path in a recipe file is relative to that file. A file in the working folder hides no bundled list."""
    if isinstance(value, list):
        return [str(_beside(file, item, option)) for item in value]
    if option == TEMPLATE and value in bundled_templates():
        return value
    path = file.parent / os.path.expanduser(value)
    if os.path.exists(path) or os.path.exists(f"{path}.txt"):
        return str(path)
    if option in SOURCES and own_file(value):
        from glyphmill.text.sources.loading import is_bundled

        return BUNDLED_PREFIX + value if is_bundled(option, value) else value
    return value


def _core(layer: Layer, name: str) -> Any:
    wanted = {key: value for key, value in layer.given.items() if key.lower() == name}
    return read_layer(Layer(wanted, layer.file), CORE_OPTIONS).get(name)


def _transforms(layers: Sequence[Layer]) -> Pipeline:
    return load_pipeline([Path(path) for layer in layers for path in _core(layer, "plugin") or ()])


def _layers(top: Layer, depth: int = 0) -> list[Layer]:
    """This layer after those that it builds on."""
    if depth > MAX_RECIPE_DEPTH:
        raise GlyphmillError(f"{top.file} builds on itself, or on more than {MAX_RECIPE_DEPTH} other recipes.")
    below = []
    if (config := _core(top, "config")) is not None:
        below = _layers(_load(top.file.parent / config if top.file else Path(config)), depth + 1)
    if (preset := _core(top, "preset")) is not None:
        own = [layer for layer in below if not _is_preset(layer)]
        below = _layers(_load(PRESETS / f"{preset}.toml"), depth + 1) + own
    return [*below, top]


def _load(path: Path) -> Layer:
    return Layer(load_toml(path, "recipe")[0], path)


def load_toml(path: Path, noun: str) -> tuple[dict[str, Any], str]:
    """With its text."""
    text = read_text(path, MAX_RECIPE_BYTES)
    try:
        given = tomllib.loads(text)
    except ValueError as error:  # Not only TOMLDecodeError: Python refuses a number of 5,000 digits.
        raise GlyphmillError(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise GlyphmillError(f"{path} is nested too deeply to be a {noun}.") from None
    if not given:
        raise GlyphmillError(f"{path} sets nothing.")
    return given, text
