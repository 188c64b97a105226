"""What a stored dataset tells of its grid and its ties."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from glyphmill.dataset.reading import StoredDataset
from glyphmill.distribution_syntax import call_in
from glyphmill.distributions import Choices
from glyphmill.recipes import design_options
from glyphmill.recipes.design_options import factors_of, held_column, level_column, ties_of
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.transform_files import load_pipeline

FONT = "font_file"


class Designed(NamedTuple):
    """A factor of a grid or a tie."""

    name: str
    levels: str  # the column of its level numbers
    values: str  # the column that would hold its values; some flags have none
    asked: list[Any]  # its levels, where one recipe gave all rows theirs


def designed_factors(dataset: StoredDataset) -> list[Designed]:
    recipes, options, found = _recipes(dataset), all_options(load_pipeline()), []
    for name in dict.fromkeys(name for recipe in recipes for name in factors_of(recipe)):
        values = FONT if name == design_options.FONT else options[name].column if name in options else name
        given = {str(recipe.get(name)) for recipe in recipes}
        is_told = len(given) == 1 and name in options and options[name].may_vary and call_in(call := given.pop())
        levels = options[name].read(call, f"The manifest's {name}") if is_told else None
        asked = list(levels.weights) if isinstance(levels, Choices) else []
        found.append(Designed(name, level_column(name), values, asked))
    return [own for own in found if own.levels in dataset.columns]


def tie_sources(dataset: StoredDataset) -> dict[str, str]:
    """By each tied factor, the factor that it is tied to."""
    sources = {name: tie.source for recipe in _recipes(dataset) for name, tie in ties_of(recipe).items()}
    return {name: source for name, source in sources.items() if held_column(name) in dataset.columns}


def _recipes(dataset: StoredDataset) -> list[Mapping[str, Any]]:
    """None without a column of levels. In an older recipe, `grid` and `tie` may be flags of a plug-in."""
    has_levels = any(name.endswith(level_column("")) for name in dataset.columns)
    manifests = [part.manifest for part in dataset.parts if part.manifest and has_levels]
    return [own["recipe"] for manifest in manifests for own in manifest.get("merged_from", [manifest])]
