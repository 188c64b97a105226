"""Reading the layers of a recipe, each by itself: a preset, a TOML file, or the flags."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.options import Option
from glyphmill.recipes.core_options import CORE_OPTIONS, PRESETS
from glyphmill.recipes.design_options import check_factors, unfolded
from glyphmill.recipes.kinds import KINDS, OF_A_KIND, may_differ
from glyphmill.recipes.page_options import TEMPLATE, bundled_templates
from glyphmill.recipes.transform_files import Pipeline, Transform, load_pipeline
from glyphmill.system.assets import BUNDLED_PREFIX
from glyphmill.system.text_files import read_text
from glyphmill.text.list_files import own_file
from glyphmill.text.options import SOURCES

MAX_RECIPE_BYTES = 2**20
MAX_RECIPE_DEPTH = 16


class Layer(NamedTuple):
    given: Mapping[str, Any]
    file: Path | None = None

    @property
    def is_a_preset(self) -> bool:
        return self.file is not None and self.file.parent == PRESETS


def all_options(known: Sequence[Transform]) -> dict[str, Option]:
    flags = {option.name: option for transform in known for option in transform.flags}
    options = CORE_OPTIONS | flags
    return options | {KINDS.name: replace(KINDS, read_table=partial(_read_kind, options))}


def find_option(typed: str, options: Mapping[str, Any], where: str) -> str:
    """The option's own name, for one typed with dashes or in another case."""
    for name in (typed, typed.replace("-", "_"), typed.replace("-", "_").lower()):
        if name in options:
            return name
    raise GlyphmillError(f"{where} {typed}.{suggestion(typed.replace('-', '_'), options)}")


def layers_of(top: Layer, depth: int = 0) -> list[Layer]:
    """This layer after those that it builds on."""
    if depth > MAX_RECIPE_DEPTH:
        raise GlyphmillError(f"{top.file} builds on itself, or on more than {MAX_RECIPE_DEPTH} other recipes.")
    below = []
    if (config := _core(top, "config")) is not None:
        below = layers_of(_load(top.file.parent / config if top.file else Path(config)), depth + 1)
    if (preset := _core(top, "preset")) is not None:
        own = [layer for layer in below if not layer.is_a_preset]
        below = layers_of(_load(PRESETS / f"{preset}.toml"), depth + 1) + own
    return [*below, top]


def transforms_of(layers: Sequence[Layer]) -> Pipeline:
    return load_pipeline([Path(path) for layer in layers for path in _core(layer, "plugin") or ()])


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
