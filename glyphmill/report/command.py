"""The command that makes a dataset again, with no folder of its maker's in it."""

import json
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from glyphmill.dataset.arrangement import arrangement_of
from glyphmill.dataset.manifest import Manifest, stored_recipe
from glyphmill.dataset.reading import StoredDataset
from glyphmill.dataset.safe_manifest import is_path
from glyphmill.errors import some
from glyphmill.options import Option
from glyphmill.pixels.photos import NAMED_FOLDERS
from glyphmill.recipes.recipe import all_options, build_recipe
from glyphmill.system.assets import BUNDLED_PREFIX, FOLDER, without_folders
from glyphmill.system.file_cache import sha256_of


def commands(dataset: StoredDataset, page: Path) -> list[dict[str, Any]]:
    """Each has a `note` and a `command`, and `runs` unless the reader must first put folders into it.

    Where `beside` is set, the page puts its own folder, which it learns from the browser, before that name.
    """
    if not (manifest := dataset.manifest):
        return [{"note": "It has no manifest of its own to say how.", "command": "", "runs": False}]
    render = _from_rows(dataset.folder.resolve(), manifest, page)
    if "merged_from" in manifest:
        past = f"It was merged from {some([source['name'] for source in manifest['merged_from']])}."
    elif "rendered_from" in manifest:
        past = "It was drawn from the rows of another dataset."
    elif "text_function" in manifest:
        past = f"Its texts came from the Python function {manifest['text_function']}."
    elif "table" in manifest and "table" not in manifest["recipe"]:
        past = "It was drawn from rows that were given in Python."
    elif not all(part.as_written for part in dataset.parts):
        past = "Its table was changed after it was made."
    else:
        words = _from_recipe(manifest)
        if (arrangement := arrangement_of(manifest)).shards and len(dataset.parts) == 1:
            words += [
                "--shard",
                f"{arrangement.shard}/{arrangement.shards}",
                f"--output_subdir={manifest['name']}-again",
            ]
        made_of = "its recipe and its table" if "table" in manifest else "its recipe"
        return [_entry(f"From {made_of}, with the same fonts, photos and texts", words), render]
    return [render | {"note": f"{past} {render['note']}"}]


def _entry(note: str, words: list[str]) -> dict[str, Any]:
    runs = not any(word.rpartition("=")[2].split("/")[0] == FOLDER for word in words)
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


def _from_recipe(manifest: Manifest) -> list[str]:
    """It names no dataset, so that it never meets the first one."""
    plain = build_recipe({})
    options, defaults = all_options(plain.transforms), stored_recipe(plain)
    plugins = _plugins(manifest)
    given: dict[str, Any] = {"plugin": plugins} if plugins else {}
    given |= manifest["recipe"] | {"random_seed": manifest["seed"]}
    if (arrangement := arrangement_of(manifest)).format != "folder":
        given["format"] = arrangement.format
    words = []
    for name, value in given.items():
        if name != "count" and name in defaults and value == defaults[name] and type(value) is type(defaults[name]):
            continue
        if isinstance(value, bool):
            words.append(f"--{name}" if value else f"--no_{name}")
            continue
        values = _words(value)
        if name not in options:  # A plug-in's flag may hold a path without saying so.
            values = [without_folders(word) if re.match(r"[/~]|\.\.|\w:[/\\]", word) else word for word in values]
        elif is_path(options[name]):
            values = [_typable(word, options[name]) for word in values]
        if any(re.match(r"-(?![\d.])", word) for word in values):  # It would be taken for a flag.
            words += [f"--{name}={word}" for word in values]
        else:
            words += [f"--{name}", *values]
    return words


def _words(value: Any) -> list[str]:
    if isinstance(value, Mapping) and any(isinstance(own, Mapping) for own in value.values()):
        return [json.dumps(value, separators=(",", ":"))]
    if isinstance(value, Mapping):
        return [f"{name}={share}" for name, share in value.items()]
    if isinstance(value, list):
        return [",".join(map(str, part)) if isinstance(part, list) else str(part) for part in value]
    return [str(value)]


def _typable(path: str, option: Option) -> str:
    """No flag takes a manifest's spelling of a path into the package, but a bundled file is found by its name."""
    if not path.startswith(BUNDLED_PREFIX) or path in NAMED_FOLDERS:
        return path
    return FOLDER if option.is_folder else path.rpartition("/")[2]
