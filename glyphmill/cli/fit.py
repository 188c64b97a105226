"""Adapt a preset to your own images of text. It writes a recipe, and a sheet of real images beside synthetic ones."""

import os
import shlex
from itertools import count
from pathlib import Path

from glyphmill.cli.flags import RecipeParser, transforms_named
from glyphmill.errors import GlyphmillError, warn
from glyphmill.fitting import SUITED_PRESETS
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.system.user_folders import expanded

_FOLDER_FIRST = "Name the folder of crops first: glyphmill fit FOLDER --preset NAME."


def run(words: list[str]) -> int:
    prog = "glyphmill fit"
    parser = RecipeParser(prog, __doc__, "FOLDER --preset NAME [FLAGS]", _transforms(words, prog))
    parser.epilog = f"{parser.epilog} One that you give goes into the recipe as it is, and is not fitted."
    parser.add_argument(
        "folder", nargs="?", metavar="FOLDER", help="A folder of cropped characters, words or lines, or a dataset."
    )
    parser.add_argument(
        "--output",
        metavar="FILE",
        help="Write the recipe to this new TOML file, and the sheet to the same name with .png. Without it, that is "
        "out/fitted.toml or, if that exists, fitted-2.toml and so on.",
    )
    parser.add_argument(
        "--labels",
        metavar="FILE",
        help="Read the texts of some or all crops from a table or JSON file of names and texts, or from a folder "
        "of NAME.gt.txt files. Only their lengths and their shares of capitals, digits and signs reach the recipe.",
    )
    parser.add_argument("--labels_column", metavar="TITLE|N", help="Take the texts from this column of --labels.")
    parser._option_string_actions["--config"].help = "Adapt the recipe in this TOML file, instead of a preset."
    parser._option_string_actions["--preset"].help = f"The recipe to adapt: {SUITED_PRESETS}."
    given = vars(parser.read(words))
    folder, output, silent = given.pop("folder"), given.pop("output"), given.pop("silent", False)
    if folder is None:
        raise GlyphmillError(_FOLDER_FIRST)

    from glyphmill.fitting.fit import fit_recipe
    from glyphmill.fitting.recipe_file import free_paths

    recipe, _ = free_paths(Path(output) if output else _first_free(expanded(*given.get("output_dir", ["out"]))))
    fit = fit_recipe(folder, **given)
    sheet = fit.save(recipe)
    for note in fit.notes:
        warn(note)
    if not silent:
        print(f"Fitted to {fit.measured:,} of {fit.found:,} images. Compare real and synthetic in {sheet}")
        print(f"Then run: glyphmill --config {shlex.quote(str(recipe))}")
    return 0


def _transforms(words: list[str], prog: str) -> Pipeline:
    try:
        return transforms_named(words, prog)
    except GlyphmillError as error:
        if words and words[0].startswith("-"):  # A flag may have taken the folder for one of its values.
            raise GlyphmillError(f"{error} {_FOLDER_FIRST}") from None
        raise


def _first_free(folder: Path) -> Path:
    paths = (folder / f"fitted{f'-{number}' if number > 1 else ''}.toml" for number in count(1))
    return next(path for path in paths if not (os.path.lexists(path) or os.path.lexists(path.with_suffix(".png"))))
