"""`glyphmill FLAGS`: write a dataset."""

from collections.abc import Sequence

from glyphmill.cli.flags import recipe_parser
from glyphmill.recipes.recipe import build_recipe
from glyphmill.version import __version__


def generate(arguments: Sequence[str]) -> int:
    parser = recipe_parser(arguments, "glyphmill", None)
    parser.add_argument("--version", action="version", version=f"glyphmill {__version__}")
    recipe = build_recipe(vars(parser.read(arguments)))

    from glyphmill.cli.progress import ProgressReport
    from glyphmill.dataset.sources.synthesis import synthesis_of
    from glyphmill.dataset.write.writing import destination, write_dataset
    from glyphmill.sampling.classes import bundled_classes
    from glyphmill.text.look_alikes import summary

    with ProgressReport(recipe.values.get("silent", False)) as report:
        folder, seed = destination(recipe)
        source = synthesis_of(recipe, seed)
        written = write_dataset(source, folder, recipe.values, report)
    if (groups := source.sampler.look_alikes) and not (recipe.values.get("silent") or "table" in recipe.values):
        print(summary(groups, {own["text"]: own["split"] for own in bundled_classes([recipe.values])}))
    report.finish(written, f", seed {source.seed}")
    return 0
