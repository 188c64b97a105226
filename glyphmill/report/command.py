"""The command that makes a dataset again, with no folder of its maker's in it."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from glyphmill.dataset.manifest import Manifest, stored_recipe
from glyphmill.dataset.moved_files import recipe_today
from glyphmill.dataset.reading import StoredDataset
from glyphmill.dataset.safe_manifest import is_path
from glyphmill.errors import some
from glyphmill.options import Option
from glyphmill.pixels.photos import NAMED_FOLDERS
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.recipe import build_recipe
from glyphmill.recipes.spelling import flags
from glyphmill.system.assets import BUNDLED_PREFIX, FOLDER, without_places
from glyphmill.system.file_cache import sha256_of


def commands(dataset: StoredDataset, page: Path) -> list[dict[str, Any]]:
    """Each has a `note` and a `command`, and `runs` unless the reader must first put folders into it.

    Where `beside` is set, the page puts its own folder, which it learns from the browser, before that name.
    """
    if not (manifest := dataset.manifest):
        return [{"note": why_no_recipe(dataset), "command": "", "runs": False}]
    render = _from_rows(dataset.folder.resolve(), manifest, page)
    if past := why_no_recipe(dataset):
        return [render | {"note": f"{past} {render['note']}"}]
    words = flags(passed_on(manifest))
    if dataset.format != "folder":
        words += ["--format", dataset.format]
    if shard := lone_shard(dataset):
        words += [*shard, f"--output_subdir={manifest['name']}-again"]
    made_of = "its recipe and its table" if "table" in manifest else "its recipe"
    return [_entry(f"From {made_of}, with the same fonts, photos and texts", words), render]


def why_no_recipe(dataset: StoredDataset) -> str:
    """Why no recipe makes just this dataset again, or ''."""
    if not (manifest := dataset.manifest):
        return "It has no manifest of its own to say how it was made."
    if "merged_from" in manifest:
        return f"It was merged from {some([source['name'] for source in manifest['merged_from']])}."
    if "rendered_from" in manifest:
        return "It was drawn from the rows of another dataset."
    if "text_function" in manifest:
        return f"Its texts came from the Python function {manifest['text_function']}."
    if "table" in manifest and "table" not in manifest["recipe"]:
        return "It was drawn from rows that were given in Python."
    return "" if all(part.as_written for part in dataset.parts) else "Its table was changed after it was made."


def lone_shard(dataset: StoredDataset) -> list[str]:
    """The flag that makes it, if the dataset is one shard of a job."""
    own = dataset.parts[0].arrangement
    return ["--shard", f"{own.shard}/{own.shards}"] if own.shards and len(dataset.parts) == 1 else []


def _entry(note: str, words: list[str]) -> dict[str, Any]:
    runs = not any(re.search(rf"(?:^|[=,(\"]){FOLDER}(?:/|$)", word) for word in words)
    note += ":" if runs else f". This page tells no folders, so put yours in place of {FOLDER}:"
    return {"note": note, "command": shlex.join(["glyphmill", *words]), "runs": runs}


def _from_rows(folder: Path, manifest: Manifest, page: Path) -> dict[str, Any]:
    plugins = ["--plugin", *_plugins(manifest)] if manifest["plugins"] else []
    # These tell nothing of the maker. The last two hold shards.
    for place in (".", "out", f"./{manifest['name']}", f"out/{manifest['name']}"):
        if Path(place).resolve() == folder.parent:
            return _entry("From its rows", ["render", f"{place}/{folder.name}", *plugins])
    words = ["render", f"./{folder.name}", *plugins]
    if page.resolve().parent == folder.parent:
        beside = {"spelled": shlex.quote(words[1]), "name": folder.name}
        return _entry("From its rows, while it lies beside this page", words) | {"beside": beside}
    return _entry("From its rows, in the folder that holds it", words)


def _plugins(manifest: Manifest) -> list[str]:
    return [
        name if Path(name).is_file() and sha256_of(Path(name)) == entry["sha256"] else f"{FOLDER}/{name}"
        for name, entry in manifest["plugins"].items()
    ]


def passed_on(manifest: Manifest) -> dict[str, Any]:
    """Its recipe with its seed, as another person would give it, and without what has its default."""
    plain = build_recipe({})
    options, defaults = all_options(plain.transforms), stored_recipe(plain)
    given = {"plugin": _plugins(manifest)} if manifest["plugins"] else {}
    return given | {
        name: _typable(name, value, options)
        for name, value in (recipe_today(manifest) | {"random_seed": manifest["seed"]}).items()
        if name == "count" or name not in defaults or value != defaults[name] or type(value) is not type(defaults[name])
    }


def _typable(name: str, value: Any, options: Mapping[str, Option]) -> Any:
    if isinstance(value, Mapping):
        return {key: _typable(key, own, options) for key, own in value.items()}
    if isinstance(value, list):
        return [_typable(name, own, options) for own in value]
    if not isinstance(value, str) or name in ("text", "pattern", "hold_out"):
        return value
    if name not in options or not is_path(options[name]):
        return without_places(value)
    # No flag takes a manifest's spelling of a path into the package, but a bundled file is found by its name.
    if not value.startswith(BUNDLED_PREFIX) or value in NAMED_FOLDERS:
        return value
    return FOLDER if options[name].is_folder else value.rpartition("/")[2]
