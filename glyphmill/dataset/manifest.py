"""`manifest.json`: what a dataset was made from. It holds no time or worker count, so equal runs give equal bytes."""

import json
import os
import textwrap
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from glyphmill.data_generator import Generator
from glyphmill.dataset import tables
from glyphmill.dataset.arrangement import Arrangement, arrangement_of
from glyphmill.dataset.column_types import types_named
from glyphmill.dataset.links import check_inside
from glyphmill.dataset.moved_files import located
from glyphmill.dataset.safe_manifest import FILE_KINDS, PLACES, as_received, safe_recipe
from glyphmill.errors import GlyphmillError
from glyphmill.pixels.photos import NAMED_FOLDERS, Photo, Photos
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.output_options import FORMATS, MAX_SHARDS
from glyphmill.recipes.recipe import Recipe
from glyphmill.recipes.transform_files import Transform
from glyphmill.system.assets import Asset, named_assets, portable
from glyphmill.system.file_cache import digests_of, sha256_of
from glyphmill.system.replacing import drafted
from glyphmill.system.text_files import read_text
from glyphmill.values import Function
from glyphmill.version import __version__

FORMAT_VERSION = 4
MANIFEST = "manifest.json"
DRAFT = ".manifest.json.part"
# The files that a finished manifest vouches for, by its key for each.
HASHED = {"labels_sha256": tables.LABELS, "boxes_sha256": tables.BOXES, "checksums_sha256": tables.CHECKSUMS}
Manifest = dict[str, Any]
_SHAPE = {
    "seed": int,
    "count": int,
    "recipe": dict,
    "texts_sha256": str,
    "measured_columns": list,
    "complete": bool,
}
_SHAPE |= {"name": str, "fonts": dict, "photos": dict, "plugins": dict, "libraries": dict, "glyphmill_version": str}
# The keys that hold hashes of what a run read, each as a message names it.
_INPUTS = {
    "merged_from": "the datasets to merge have",
    "table": "the table has",
    "templates": "the template has",
    "records": "the records have",
    "masks_sha256": "the masks have",
    "texts_sha256": "the list of texts has",
    "rendered_from": "the rows to draw, or --set, have",
}


def stored_recipe(recipe: Recipe) -> dict[str, Any]:
    stored = safe_recipe(dict(sorted(recipe.values.items())), all_options(recipe.transforms))
    return dict(json.loads(json.dumps(stored)))


def describe(recipe: Recipe, seed: int, count: int, texts_sha256: str, generator: Generator) -> Manifest:
    verdicts = [Path(recipe.values["font_verdicts"])] if "font_verdicts" in recipe.values else []
    return {
        "format_version": FORMAT_VERSION,
        "glyphmill_version": __version__,
        "complete": False,
        "seed": seed,
        "count": count,
        "recipe": stored_recipe(recipe),
        "texts_sha256": texts_sha256,
        **({"text_function": text.name} if isinstance(text := recipe.values.get("text"), Function) else {}),
        "libraries": libraries(),
        "plugins": transform_files([t for t in recipe.transforms if t.plugin]),
        "transforms": transform_files(
            [t for t in recipe.transforms if not (t.plugin or t.is_shipped) and t.is_on(recipe.values)]
        ),
        "verdicts": _listed(named_assets(verdicts, digests_of(verdicts))),
        "fonts": _listed(generator.fonts.values()),
        "photos": _photos(recipe, generator.photos),
    }


def _photos(recipe: Recipe, photos: Photos) -> dict[str, Any]:
    """In place of its folder, a photo has the options that named that folder."""
    named = [o.name for t in recipe.transforms for o in t.flags if o.is_folder and o.name in recipe.values]
    folders = {name: NAMED_FOLDERS.get(recipe.values[name]) or os.path.abspath(recipe.values[name]) for name in named}
    entries = {}
    for name, (file, size, working_size) in photos.by_name.items():
        options = [own for own, folder in folders.items() if Path(os.path.abspath(file.path)).is_relative_to(folder)]
        entries[name] = _listed([file])[name] | {"size": [*size], "working_size": [*working_size], "options": options}
    return entries


def with_arrangement(manifest: Manifest, arrangement: Arrangement) -> Manifest:
    """As this version writes it. The arrangement comes last, whatever the manifest was made from."""
    plain = {key: value for key, value in manifest.items() if key != "layout"}
    return plain | {"format_version": FORMAT_VERSION, "layout": arrangement._asdict()}


def transform_files(transforms: Sequence[Transform]) -> dict[str, Any]:
    return {
        t.path.name: {"sha256": digest, "path": portable(t.path), "columns": [o.column for o in t.columns]}
        for t, digest in zip(transforms, digests_of([t.path for t in transforms]), strict=True)
    }


def assets(manifest: Manifest, kind: str, names: Collection[str] | None = None) -> dict[str, Asset]:
    """All files of a kind, or those named, each where this user has it. `is_found` says whether it is there."""
    entries = {name: entry for name, entry in manifest.get(kind, {}).items() if names is None or name in names}
    return located(entries, manifest.get(PLACES, {}))


def photo(manifest: Manifest, file: Asset) -> Photo:
    entry = manifest["photos"][file.name]
    return Photo(file, tuple(entry["size"]), tuple(entry["working_size"]))


def read_manifest(folder: Path) -> Manifest:
    check_inside(path := folder / MANIFEST, folder)
    if not path.is_file():
        raise GlyphmillError(f"{folder} is not a glyphmill dataset: it has no {MANIFEST}.")
    return parse_manifest(read_text(path), folder)


def parse_manifest(text: str, folder: Path | str) -> Manifest:
    try:
        manifest = json.loads(text)
        if (version := manifest["format_version"]) > FORMAT_VERSION:
            raise GlyphmillError(f"{folder} has format version {version}, which needs a newer glyphmill.")
        if wrong := [key for key, kind in _SHAPE.items() if not isinstance(manifest[key], kind)]:
            raise TypeError(wrong[0])
        format, rows_a_file, shard, shards = arrangement_of(manifest)
        numbered = format in ("parquet", "webdataset")
        if format not in FORMATS or any(type(number) is not int for number in (rows_a_file, shard, shards)):
            raise TypeError("layout")
        if rows_a_file < numbered or not 0 <= shard < (shards or 1) <= MAX_SHARDS:
            raise TypeError("layout")
        for name, entry in manifest["photos"].items():
            photo(manifest, Asset(name, Path(), entry["sha256"]))
        if not all(isinstance(name, str) for name in (*manifest.get("columns", ()), *manifest["measured_columns"])):
            raise TypeError("columns")
        types_named(manifest.get("column_types", {}))
        return as_received(manifest)
    except GlyphmillError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise GlyphmillError(f"{folder}/{MANIFEST} is damaged ({type(error).__name__}: {error}).") from None


def manifest_bytes(manifest: Manifest) -> bytes:
    written = {key: value for key, value in manifest.items() if key != PLACES}
    return (json.dumps(written, indent=1, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with drafted(folder / MANIFEST, DRAFT) as draft:
        draft.write_bytes(manifest_bytes(manifest))


def hashes(folder: Path) -> dict[str, str]:
    return {key: sha256_of(folder / name) for key, name in HASHED.items() if (folder / name).exists()}


def differences(old: Manifest, new: Manifest) -> list[str]:
    """What would make the rest of a resumed dataset differ from its beginning."""
    found = [
        f"{name} was {_setting(old, name)} and is now {_setting(new, name)}"
        for name in sorted({*old["recipe"], *new["recipe"]})
        if old["recipe"].get(name) != new["recipe"].get(name)
    ]
    for key in ("seed", "name"):
        if old[key] != new[key]:
            found.append(f"{key} was {old[key]} and is now {new[key]}")
    if not found:
        arrangements = zip(Arrangement._fields, arrangement_of(old), arrangement_of(new), strict=True)
        found = [f"{key} was {was} and is now {now}" for key, was, now in arrangements if was != now][:1]
    if found:
        return found
    found = [f"{what} changed" for key, what in _INPUTS.items() if old.get(key) != new.get(key)]
    for kind in (kind for kind in FILE_KINDS if kind in old and kind in new):
        was, now = ({name: entry["sha256"] for name, entry in own[kind].items()} for own in (old, new))
        found += [
            f"{name} {'is new' if name not in was else 'has changed' if name in now else 'is missing'}"
            for name in sorted({*was, *now})
            if was.get(name) != now.get(name)
        ]
    return found


def _setting(manifest: Manifest, name: str) -> str:
    """The table of a preset's kinds alone would fill a screen."""
    return textwrap.shorten(str(manifest["recipe"].get(name, "off")), 200, placeholder=" ...")


def versions(manifest: Manifest) -> set[str]:
    """Those of glyphmill that drew its images."""
    sources = (manifest, *manifest.get("merged_from", ()))
    return {str(own.get("glyphmill_version", manifest["glyphmill_version"])) for own in sources}


def other_makers(manifest: Manifest) -> str:
    """The versions of glyphmill, or else of its libraries, that drew its images and are not those installed."""
    if others := sorted(versions(manifest) - {__version__}):
        return f"glyphmill {' and '.join(others)}"
    now = libraries()
    return ", ".join(f"{name} {was}" for name, was in manifest["libraries"].items() if was != now.get(name))


def _listed(files: Iterable[Asset]) -> dict[str, dict[str, Any]]:
    return {file.name: {"sha256": file.sha256, "path": portable(file.path)} for file in files}


def libraries() -> dict[str, str]:
    """Those whose version can change a pixel."""
    import cv2
    import freetype
    import icu4py
    import numpy
    import PIL
    import uharfbuzz

    return {
        "freetype": ".".join(map(str, freetype.version())),
        "harfbuzz": uharfbuzz.version_string(),
        "icu": icu4py.icu_version,
        "numpy": numpy.__version__,
        "opencv": cv2.__version__,
        "pillow": PIL.__version__,
    }
