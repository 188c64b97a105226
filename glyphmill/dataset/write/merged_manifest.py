"""The manifest of datasets put together. Rows decide the pictures, so drawing them again needs only all their files."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from glyphmill.dataset.manifest import HASHED, Manifest
from glyphmill.dataset.part import Part
from glyphmill.errors import GlyphmillError
from glyphmill.system.assets import name_with_hash
from glyphmill.version import __version__

# For one dataset, by "fonts" and "photos", the new names of files whose own are taken.
Renamed = dict[str, dict[str, str]]
# Stands in while OmniPrint's datasets are merged, so that the run can be resumed.
_BLANK: Manifest = {"seed": 0, "recipe": {}, "texts_sha256": "", "libraries": {}, "measured_columns": []}
_BLANK |= {"fonts": {}, "photos": {}, "plugins": {}, "glyphmill_version": __version__}


def of_job(shard: Manifest) -> Manifest:
    """What one process would have begun with."""
    return {key: value for key, value in shard.items() if key not in HASHED} | {"complete": False}


def of_datasets(parts: Sequence[Part], counts: Sequence[int]) -> tuple[Manifest, list[Renamed]]:
    """Where recipes differ, the earliest value stands: `render --set` draws with it."""
    merged: Manifest = of_job(parts[0].manifest or _BLANK) | {"count": sum(counts), "recipe": {}}
    merged |= {"fonts": {}, "photos": {}, "plugins": {}, "transforms": {}, "merged_from": []}
    merged = {key: value for key, value in merged.items() if key not in ("rendered_from", "table")}
    renamed = []
    for part, count in zip(parts, counts, strict=True):
        own = part.manifest or _BLANK
        origin = {"name": own.get("name", part.folder.name), "count": count, "labels_sha256": part.labels_sha256}
        origin |= {"table": own["table"]} if "table" in own else {}
        merged["merged_from"].append(origin | {key: own[key] for key in ("glyphmill_version", "seed", "recipe")})
        merged["recipe"] = own["recipe"] | merged["recipe"]
        merged["measured_columns"] = sorted({*merged["measured_columns"], *own["measured_columns"]})
        if own.get("edited"):
            merged["edited"] = True
        for kind in ("plugins", "transforms"):
            for name, entry in own.get(kind, {}).items():
                if _identity(merged[kind].setdefault(name, entry)) != _identity(entry):
                    raise GlyphmillError(f"{part.folder} was made with another {name} than an earlier dataset.")
        renamed.append({kind: _add(merged[kind], own[kind]) for kind in ("fonts", "photos")})
    return merged, renamed


def _add(known: dict[str, Any], files: dict[str, Any]) -> dict[str, str]:
    renamed = {}
    for name, entry in files.items():
        if _identity(known.setdefault(name, entry)) != _identity(entry):
            renamed[name] = name_with_hash(Path(name), _identity(entry))
            known[renamed[name]] = entry
    return renamed


def _identity(entry: dict[str, Any]) -> str:
    """All but where it lay. One photo at two working sizes gives two pictures."""
    facts = {key: value for key, value in entry.items() if key != "options"} | {"path": None}
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()
