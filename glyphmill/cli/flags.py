"""The flags of a recipe, for the commands that take one."""

import argparse
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from glyphmill.cli.parser import Parser, add_options
from glyphmill.options import Option
from glyphmill.recipes.core_options import RECIPE
from glyphmill.recipes.option_groups import grouped_options
from glyphmill.recipes.recipe import Recipe, build_recipe, transforms_for
from glyphmill.recipes.transform_files import Pipeline

_HELP = ("-h", "--help")


class RecipeParser(Parser):
    """A recipe has too many flags to list, so --help shows the command's own, and --help WORD finds the others."""

    def __init__(self, prog: str, description: str | None, takes: str, pipeline: Pipeline) -> None:
        super().__init__(prog, description, takes, add_help=False)
        self._pipeline = pipeline
        self.epilog = "It also takes the flags of a recipe. `glyphmill --help` lists the main ones."
        self.add_argument(*_HELP, nargs="*", metavar="[WORD...]", help="Show this help, or find flags by what they do.")
        for options in grouped_options(pipeline).values():
            add_options(self, options, is_listed=False)

    def read(self, arguments: Sequence[str]) -> argparse.Namespace:
        for at, argument in enumerate(arguments):
            flag, _, attached = argument.partition("=")
            if flag in _HELP:
                print(self._help([attached] if attached else arguments[at + 1 :]))
                self.exit()
        given = super().read(arguments)
        del given.help
        return given

    def _help(self, after: Sequence[str]) -> str:
        """The words end at the next flag. A flag that stands alone after --help is itself the word."""
        from glyphmill.cli.help import help_on, overview

        words = " ".join(after if len(after) == 1 else takewhile(lambda word: word[:1] != "-", after)).strip()
        own = self._option_string_actions.get(f"--{words.lstrip('-')}")
        if words and (own is None or own.help == argparse.SUPPRESS):
            return help_on(words, self._pipeline)
        return self.format_help().rstrip() if self.description else overview(self._pipeline)

    def hint(self, name: str) -> str:
        import difflib

        from glyphmill.recipes.finding_options import OptionFinder

        if name.startswith("no_") and f"--{name[3:]}" in self._option_string_actions:
            return f" To turn it off, give --{name[3:]} off."
        if slips := difflib.get_close_matches(f"--{name}", self._option_string_actions, n=1, cutoff=0.87):
            return f" Did you mean {slips[0]}?"
        found = [f"--{option.name}" for option in OptionFinder(self._pipeline).find(name)[:3]]
        return f" Did you mean {' or '.join(found)}? See `glyphmill --help {name}`." if found else super().hint(name)


def transforms_named(arguments: Sequence[str], prog: str) -> Pipeline:
    """Plug-ins add flags, so the flags that can name one are read first."""
    early = Parser(prog, add_help=False)
    add_options(early, RECIPE[:3])
    is_asked_about = any(word in _HELP for word in arguments[-2:-1])  # as in --help --preset
    known, _ = early.parse_known_args(arguments[:-1] if is_asked_about else arguments)
    return transforms_for(vars(known))


def recipe_parser(arguments: Sequence[str], prog: str, description: str | None) -> RecipeParser:
    """With no description, its help is the overview of the whole tool."""
    return RecipeParser(prog, description, "[FLAGS]", transforms_named(arguments, prog))


def recipe_and_file(
    words: Sequence[str], command: str, description: str | None, what: str, suffix: str, own: Sequence[Option] = ()
) -> tuple[dict[str, Any], Recipe, Path]:
    """For a command that writes one file: the flags that were given, their recipe, and that file.

    `own` are the command's other options, which are no part of the recipe.
    """
    parser = recipe_parser(words, f"glyphmill {command}", description)
    parser.add_argument("--output", metavar="FILE", help=f"{what} Without it, that is out/{command}{suffix}.")
    add_options(parser, own)
    given = vars(parser.read(words))
    values = {option.name: option.read(given.pop(option.name, None), f"--{option.name}") for option in own}
    output, recipe = given.pop("output"), build_recipe(given)
    name = recipe.values.get("output_subdir", command) + suffix
    return given | values, recipe, Path(output or Path(recipe.values["output_dir"], name))
