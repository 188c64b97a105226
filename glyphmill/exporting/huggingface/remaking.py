"""The part of a dataset card that tells how the dataset was made, and the recipes that go with it."""

import shlex
from collections.abc import Mapping
from typing import Any

from glyphmill.dataset.manifest import Manifest, versions
from glyphmill.dataset.moved_files import recipe_today
from glyphmill.dataset.reading import StoredDataset
from glyphmill.exporting.huggingface.markup import code_block, folded, plain
from glyphmill.exporting.options import OF_FORMATS, SPLITTING
from glyphmill.recipes.spelling import flags, toml_of
from glyphmill.report.command import lone_shard, passed_on, why_no_recipe
from glyphmill.system.assets import FOLDER

_RECIPE, _MOST_LINES_OPEN = "recipe.toml", 30


def origins(dataset: StoredDataset) -> list[Manifest]:
    """What is recorded of each run that went into it. That of one of OmniPrint's has an empty recipe."""
    manifests = [dataset.manifest] if dataset.manifest else [part.manifest for part in dataset.parts if part.manifest]
    runs = ({"plugins": own["plugins"]} | run for own in manifests for run in own.get("merged_from", [own]))
    return [run | {"recipe": recipe_today(run)} for run in runs]


def remaking(dataset: StoredDataset, exported: Mapping[str, Any], name: str) -> tuple[list[str], dict[str, bytes]]:
    """The card's paragraphs and the files that they link to. `exported` holds the options of the export."""
    runs = [own for own in origins(dataset) if own["recipe"]]
    names = [_RECIPE] if len(runs) == 1 else [f"recipe-{number + 1}.toml" for number in range(len(runs))]
    recipes = {file: toml_of(passed_on(own)) for file, own in zip(names, runs, strict=True)}
    links = ", ".join(f"[{file}]({file})" for file in recipes)
    if past := why_no_recipe(dataset):
        paragraphs = [f"No single command makes this dataset again. {plain(past)}"]
        paragraphs += [f"To make images of the same kind, give `glyphmill --config` a recipe: {links}."] * bool(runs)
    else:
        paragraphs = _commands(dataset, runs[0], exported, name)
    if any(FOLDER in recipe for recipe in recipes.values()):
        paragraphs.append(f"`{FOLDER}` stands for a folder of the maker's, whose files are not part of the dataset.")
    if recipe := recipes.get(_RECIPE):
        block = code_block("toml", recipe)
        paragraphs.append(block if recipe.count("\n") <= _MOST_LINES_OPEN else folded("The recipe", block))
    if not past:
        command = shlex.join(["glyphmill", *flags(passed_on(runs[0])), *lone_shard(dataset)])
        paragraphs.append(folded("The same recipe as flags", code_block("sh", command)))
    if manifests := [part.manifest for part in dataset.parts if part.manifest]:
        drawn_by = " and ".join(sorted({version for own in manifests for version in versions(own)}))
        libraries = ", ".join(f"{library} {version}" for library, version in manifests[0]["libraries"].items())
        made = f"The images were drawn by glyphmill {drawn_by}, with {libraries}."
        paragraphs.append(f"{plain(made)} Other versions may give other images for this seed.")
    return paragraphs, {file: recipe.encode(errors="backslashreplace") for file, recipe in recipes.items()}


def _commands(dataset: StoredDataset, manifest: Manifest, exported: Mapping[str, Any], name: str) -> list[str]:
    shard = lone_shard(dataset)
    source = f"out/{manifest['name']}" + (f"/{dataset.parts[0].arrangement.shard_name}" if shard else "")
    making = ["--config", _RECIPE, *shard, *flags({"output_subdir": manifest["name"]})]
    own = {o.name: exported[o.name] for o in (*SPLITTING, *OF_FORMATS) if exported.get(o.name) is not None}
    if "split" in own:
        own["split"] = ",".join(f"{share:g}" for share in own["split"])
    exporting = ["export", source, *flags({"to": "huggingface", "output_dir": name, **own})]
    return [
        f"[{_RECIPE}]({_RECIPE}) is the recipe, which holds every setting and the seed. With glyphmill and the same "
        "fonts, photos and texts, these commands make the dataset again:",
        code_block("sh", "\n".join(shlex.join(["glyphmill", *words]) for words in (making, exporting))),
    ]
