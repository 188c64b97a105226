"""From the page's fields to a recipe, by way of the shortest command that gives it."""

import json
import os
import secrets
import shlex
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from glyphmill.distribution_syntax import OFF
from glyphmill.errors import GlyphmillError
from glyphmill.options import Option
from glyphmill.recipes.layers import Layer, all_options, read_layer
from glyphmill.recipes.recipe import Recipe, build_recipe
from glyphmill.recipes.spelling import flags, toml_of, words_of
from glyphmill.studio.allowed import FIXED, Allowed
from glyphmill.studio.fields import CHANCE, CHANCE_OF, Refused, chance_texts, text_of, words_in
from glyphmill.value_types import Weights

PRESET, SEED = "preset", "random_seed"
Changes = Mapping[str, str]  # the text in each field that the user has changed
Given = dict[str, Any]  # as the command line's parser gives flags: the words of each, or True or False
ReadFlags = Callable[[Sequence[str]], Given]


class Draft(NamedTuple):
    command: str
    toml: str
    recipe: Recipe
    base: Recipe  # with nothing changed


class Start:
    """What the command that started the studio has settled."""

    def __init__(self, given: Given, read_flags: ReadFlags) -> None:
        self.read_flags, recipe = read_flags, build_recipe(given)
        if "shard" in recipe.values:
            raise GlyphmillError("--shard cannot go with the studio, whose sheet is from the whole dataset.")
        self.transforms, self.options = recipe.transforms, all_options(recipe.transforms)
        values = _with_absolute_paths(given, self.options)
        self.fixed = {name: given[name] for name in FIXED if name in given}
        self.fixed |= {name: words_of(values[name]) for name in ("config", "plugin") if name in given}
        values = {name: value for name, value in values.items() if name not in FIXED}
        self.seed = str(recipe.values.get(SEED, secrets.randbelow(100_000)))
        chances = values.pop(CHANCE) if values.get(CHANCE) else {}
        self.changes = {name: text_of(self.options[name], value) for name, value in values.items()}
        self.changes |= chance_texts(chances) | {SEED: self.seed}
        self._values = values

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("options", "allowed")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, options=all_options(state["transforms"]))

    @cached_property
    def allowed(self) -> Allowed:
        return Allowed(self.options, [self._values, build_recipe(self.fixed).values])

    def draft(self, changes: Changes) -> Draft:
        """The recipe is made from the very words of the command, so that the two cannot differ."""
        own = self._given(changes)
        self.allowed.check(read_layer(Layer(own), self.options))
        first = ({PRESET: own.pop(PRESET)} if PRESET in own else {}) | self.fixed
        last = {SEED: own.pop(SEED, [self.seed])}
        with warnings.catch_warnings(action="ignore"):
            base = build_recipe(first | last)
        words = flags(first | _fewest(own, lambda some: build_recipe(first | some | last), base) | last)
        given = self.read_flags(words)
        toml = toml_of({name: _as_a_table(self.options[name], own) for name, own in given.items()})
        return Draft(shlex.join(["glyphmill", *words]), toml, build_recipe(given), base)

    def _given(self, changes: Changes) -> Given:
        """Each field is parsed by itself first, so that a message can go beside it."""
        given: Given = {}
        for field, text in changes.items():
            name, of_one = (CHANCE, field.removeprefix(CHANCE_OF)) if field.startswith(CHANCE_OF) else (field, "")
            if not (option := self.options.get(name)):
                raise Refused(f"There is no flag --{name}.", field)
            try:
                words = [f"{of_one}={word}" for word in words_in(text) or ["1"]] if of_one else words_in(text)
                value = option.read(words, f"--{name}") if words else None
            except GlyphmillError as error:
                raise Refused(str(error), field) from None
            except ValueError as error:
                raise Refused(f"--{name}: {error}.", field) from None
            if words:
                given[name] = bool(value) if option.is_switch else [*given.get(name, ()), *words]
        return given


def _as_a_table(option: Option, words: Any) -> Any:
    """Weights, as people write them in a recipe file."""
    is_table = isinstance(option.type, Weights) and words != [OFF]
    return dict(word.split("=", 1) for word in words) if is_table else words


def _with_absolute_paths(given: Given, options: Mapping[str, Option]) -> dict[str, Any]:
    """So that the command runs, and the TOML can be saved, in any folder."""
    values = read_layer(Layer(given, Path.cwd() / "flags"), options)
    if config := values.get("config"):
        values["config"] = str(Path(config).absolute())
    if (index := values.get("font_index")) and (os.path.dirname(index) or os.path.isdir("fonts/index")):
        values["font_index"] = str(Path("" if os.path.dirname(index) else "fonts", index).absolute())
    return values


def _fewest(given: Given, build: Callable[[Given], Recipe], base: Recipe) -> Given:
    """Without the flags and chances that change nothing. A value may be needless only along with its chance."""
    whole = build(given).values
    wanted, chances = _summary(whole), [word.partition("=")[0] for word in given.get(CHANCE, ())]
    for name in dict.fromkeys([*given, *chances]):
        same_value = repr(whole.get(name)) == repr(base.values.get(name))
        if same_value and (fewer := _without(given, name, name)) != given and _gives(build, fewer, wanted):
            given = fewer
        elif name in chances and whole.get(CHANCE, {}).get(name) in (1, base.values.get(CHANCE, {}).get(name)):
            given = fewer if _gives(build, fewer := _without(given, "", name), wanted) else given
    return given


def _without(given: Given, flag: str, chance: str) -> Given:
    fewer = given | {CHANCE: [word for word in given.get(CHANCE, ()) if word.partition("=")[0] != chance]}
    return {name: words for name, words in fewer.items() if name != flag and words != []}


def _gives(build: Callable[[Given], Recipe], given: Given, wanted: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _summary(build(given).values) == wanted
    except GlyphmillError:
        return False


def _summary(values: Mapping[str, Any]) -> str:
    """In it 1 differs from 1.0, as a range of whole numbers does from one of fractions."""
    chances = {name: share for name, share in values.get(CHANCE, {}).items() if share != 1}
    return json.dumps({**values, CHANCE: chances}, sort_keys=True)
