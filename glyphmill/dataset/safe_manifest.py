"""What a manifest may hold, since it goes from one person to another.

It holds no run option, by which it would choose where to connect, read or write, and none of its maker's folders.
The same rules are applied to what is written and to what is read, so older manifests pass on nothing either.
"""

import re
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

from glyphmill.distribution_syntax import items_of, spelled_level
from glyphmill.options import Option
from glyphmill.recipes.design_options import factor_name
from glyphmill.recipes.kinds import KINDS
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.output_options import RUN
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.system.assets import without_folders
from glyphmill.values import FONT

FILE_KINDS = ("fonts", "photos", "plugins", "transforms", "verdicts")
# By hash, where an older manifest says that a file lay. It helps to find that file, and is never written.
PLACES = "places"
# These say how a recipe was spelled or run, and not what the pictures are.
_NOT_IN_RECIPE = {"preset", "config", "plugin", "random_seed", *(option.name for option in RUN)}


def is_path(option: Option) -> bool:
    return option.is_path or option.name == "font_index"


def safe_recipe(values: Mapping[str, Any], options: Mapping[str, Option]) -> dict[str, Any]:
    kept = {name: value for name, value in values.items() if name not in _NOT_IN_RECIPE and not callable(value)}
    if isinstance(tables := kept.get(KINDS.name), Mapping):  # A kind may name a template.
        kept[KINDS.name] = {kind: safe_recipe(own, options) for kind, own in tables.items()}
    return {name: safe_value(value, options.get(name)) for name, value in kept.items()}


def safe_value(value: Any, option: Option | None) -> Any:
    if option and option.name == "hold_out" and value:
        return list(map(_with_bare_fonts, value))
    if option is None or value is None or not is_path(option):
        return value
    if isinstance(value, list):
        return [without_folders(path, option.is_folder) for path in value]
    return without_folders(str(value), option.is_folder)


def _with_bare_fonts(held_out: str) -> str:
    """--hold_out knows a font by the name of its file."""
    factor, _, levels = held_out.partition("=")
    if factor_name(factor) != FONT:
        return held_out
    return f"{factor}={','.join(spelled_level(PureWindowsPath(item.word).name) for item in items_of(levels))}"


def as_received(manifest: dict[str, Any]) -> dict[str, Any]:
    """Changes the manifest in place. Raises what JSON of the wrong shape does."""
    options = all_options(load_pipeline())
    for own in (manifest, *manifest.get("merged_from", ())):
        if respelled := [name for name in own["recipe"] if re.search(r"[-=\s]", name)]:
            raise KeyError(respelled[0])
        own["recipe"] = safe_recipe(own["recipe"], options)
    changes = manifest.get("rendered_from", {}).get("set", {})
    for typed, value in changes.items():
        name = typed.replace("-", "_").lower()
        changes[typed] = safe_value(value, options.get("font" if name == "font_file" else name))
    manifest[PLACES] = {}
    for entry in (entry for kind in FILE_KINDS for entry in manifest.get(kind, {}).values()):
        if "\0" in entry["path"]:
            raise ValueError("a path holds U+0000")
        manifest[PLACES][entry["sha256"]] = entry["path"]
        entry["path"] = without_folders(entry["path"])
    return manifest
