"""`glyphmill FLAGS`: write a dataset."""

from collections.abc import Sequence

from glyphmill.cli.flags import recipe_parser
from glyphmill.recipes.recipe import build_recipe
from glyphmill.version import __version__

_DESCRIPTION = """\
Synthesize labelled images of characters and words from fonts.

  glyphmill --preset meta3                   a few-shot dataset of 28,180 images
  glyphmill --dict hiragana --count 1000 --rotation -30 30
  glyphmill preview FLAGS                    one contact sheet, to try flags out
  glyphmill labels FLAGS                     the rows alone, to edit for --table
  glyphmill render DATASET --set rotation=0  draw a dataset again from its rows
  glyphmill fit FOLDER --preset NAME         a recipe that resembles your images
  glyphmill export DATASET --to NAME         lay a dataset out for a trainer
  glyphmill report DATASET                   one HTML page of images and statistics
  glyphmill score DATASET PREDICTIONS        a reader's accuracy, by factor, font and character
  glyphmill merge DATASET...                 join shards or datasets
  glyphmill verify DATASET                   find missing, damaged, mismatched files
  glyphmill alphabets                        list the bundled alphabets
  glyphmill fonts download|build|audit|list  get fonts, and check them"""


def generate(arguments: Sequence[str]) -> int:
    parser = recipe_parser(arguments, "glyphmill", _DESCRIPTION)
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
