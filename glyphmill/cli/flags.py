"""The flags of a recipe, for the commands that take one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from glyphmill.cli.parser import Parser, add_options
from glyphmill.options import Option
from glyphmill.recipes.core_options import RECIPE
from glyphmill.recipes.option_groups import grouped_options
from glyphmill.recipes.recipe import Recipe, build_recipe, transforms_for
from glyphmill.recipes.transform_files import Pipeline

HOW_TO_READ = """\
X [X] is a number, the bounds of a uniform draw for each image, or a distribution in quotes:
'normal(0,10)', 'normal(0,10,-20,20)', 'loguniform(0.5,4)', 'ramp(0,45)', 'steps(0,90,7)' or
'choice(0:3,15,30)', where 3 is a weight. Colours, names, --text and --font take choice too.
Canvas pixels are those of an em of --font_size; final pixels are those of the image.
Where no bound is named, it is a million. To turn off what a preset turns on, give the value
`off`, or --no_NAME for a switch."""


def transforms_named(arguments: Sequence[str], prog: str) -> Pipeline:
    """Plug-ins add flags, so the flags that can name one are read first."""
    early = Parser(prog, add_help=False)
    add_options(early, RECIPE[:3])
    known, _ = early.parse_known_args(arguments)
    return transforms_for(vars(known))


def recipe_parser(arguments: Sequence[str], prog: str, description: str | None) -> Parser:
    parser = Parser(prog, f"{description}\n\n{HOW_TO_READ}", "[FLAGS]")
    for title, options in grouped_options(transforms_named(arguments, prog)).items():
        add_options(parser.add_argument_group(title), options)
    return parser


def recipe_and_file(
    words: Sequence[str], command: str, description: str | None, what: str, suffix: str, own: Sequence[Option] = ()
) -> tuple[dict[str, Any], Recipe, Path]:
    """For a command that writes one file: the flags that were given, their recipe, and that file.

    `own` are the command's other options, which are no part of the recipe.
    """
    parser = recipe_parser(words, f"glyphmill {command}", description)
    parser.add_argument("--output", metavar="FILE", help=f"{what} Default: OUTPUT_DIR/{command}{suffix}.")
    add_options(parser, own)
    given = vars(parser.read(words))
    values = {option.name: option.read(given.pop(option.name, None), f"--{option.name}") for option in own}
    output, recipe = given.pop("output"), build_recipe(given)
    name = recipe.values.get("output_subdir", command) + suffix
    return given | values, recipe, Path(output or Path(recipe.values["output_dir"], name))
