"""What a stored dataset tells of its grid and its ties."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from glyphmill.dataset.reading import StoredDataset
from glyphmill.distribution_syntax import CHOICE, call_in, items_of
from glyphmill.recipes import design_options
from glyphmill.recipes.design_options import factors_of, held_column, level_column, ties_of
from glyphmill.recipes.recipe import all_options
from glyphmill.recipes.transform_files import load_pipeline

FONT = "font_file"


class Designed(NamedTuple):
    """A factor of a grid or a tie."""

    name: str
    levels: str  # the column of its level numbers
    values: str  # the column that would hold its values; some flags have none
    spelled: list[str] | None  # its levels, where one recipe gave all rows theirs


def designed_factors(dataset: StoredDataset) -> list[Designed]:
    recipes, options, found = _recipes(dataset), all_options(load_pipeline()), []
    for name in dict.fromkeys(name for recipe in recipes for name in factors_of(recipe)):
        values = FONT if name == design_options.FONT else options[name].column if name in options else name
        given = {str(recipe.get(name)) for recipe in recipes}
        call = call_in(given.pop()) if len(given) == 1 else None
        spelled = [item.word for item in items_of(call.arguments)] if call and call.name == CHOICE else None
        found.append(Designed(name, level_column(name), values, spelled))
    return [own for own in found if own.levels in dataset.columns]


def tie_sources(dataset: StoredDataset) -> dict[str, str]:
    """By each tied factor, the factor that it is tied to."""
    sources = {name: tie.source for recipe in _recipes(dataset) for name, tie in ties_of(recipe).items()}
    return {name: source for name, source in sources.items() if held_column(name) in dataset.columns}


def _recipes(dataset: StoredDataset) -> list[Mapping[str, Any]]:
    manifests = [part.manifest for part in dataset.parts if part.manifest]
    return [own["recipe"] for manifest in manifests for own in manifest.get("merged_from", [manifest])]
