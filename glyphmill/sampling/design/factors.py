"""The factors of a recipe, each with its levels."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphmill.distribution_syntax import MAX_LEVELS
from glyphmill.distributions import Weighted
from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.font_library.matching.levels import TEXTS_SHAPED, FontLevels
from glyphmill.font_library.matching.matcher import FontMatcher
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws, each_image
from glyphmill.recipes import kinds
from glyphmill.recipes.design_options import factors_of
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.recipe import Recipe
from glyphmill.recipes.transform_files import Transform
from glyphmill.rows import Rows
from glyphmill.sampling.alternatives import Trials, key_of_chance
from glyphmill.sampling.choosers import Chooser
from glyphmill.text.options import MEASURES
from glyphmill.text.sources.kind_texts import KindTexts
from glyphmill.values import FONT, TEXT, WRITER

Positions = NDArray[np.int64]
_PHOTO = "_image_name"  # how the columns end that name a photo


class Factor(NamedTuple):
    name: str
    among: Weighted
    by_chance: Callable[[Draws], Positions]  # its levels where nothing else decides them
    per_writer: bool = False
    chances: tuple[str, ...] = ()  # the keys of those that would leave it out of some images

    @property
    def size(self) -> int:
        return len(self.among.levels)


def font_levels(recipe: Recipe, texts: KindTexts, fonts: FontMatcher) -> FontLevels | None:
    """None unless the font is a factor."""
    values, named = recipe.values, factors_of(recipe.values)
    if FONT not in named and "font_shares" not in values:
        return None
    if are_classes := texts.needs_every_text or TEXT in named:
        shown = [text for own in texts.sets().values() for text in own]
    else:
        taken = np.resize(list(recipe.of_kinds), TEXTS_SHAPED).tolist() if recipe.of_kinds else []
        columns = texts.choose_columns(Draws("examples", np.arange(TEXTS_SHAPED)), kinds=taken)
        shown = columns.get("logical_text", columns["text"])
    return FontLevels(fonts, shown, are_classes, values)


def find_factors(recipe: Recipe, texts: KindTexts, fonts: FontLevels | None, photos: Photos) -> dict[str, Factor]:
    named = factors_of(recipe.values)
    factors = {FONT: _drawn(FONT, fonts.weights, per_writer=True)} if fonts else {}
    for name, flag in named.items():
        if name not in factors:
            try:
                factors[name] = _factor(name, recipe, texts, photos)
            except LookupError as error:
                raise GlyphmillError(f"{flag}: {error.args[0]}") from None
    return factors


def _factor(name: str, recipe: Recipe, texts: KindTexts, photos: Photos) -> Factor:
    values = recipe.values
    if name == TEXT:
        if not (classes := texts.classes):
            raise LookupError("text is a factor only if all texts come from lists. Give --text, --dict or --words.")
        return Factor(name, Weighted(classes.weights), classes.levels)
    if name == kinds.COLUMN:
        if not (shares := kinds.shares_of(values)):
            raise LookupError("the recipe has no kinds.")
        return _drawn(name, shares, per_writer=True)
    if name == WRITER:
        if not 0 < values.get("writers", 0) <= MAX_LEVELS:
            raise LookupError(f"writer needs --writers N, up to {MAX_LEVELS:,}.")
        return _drawn(name, dict.fromkeys(range(values["writers"]), 1.0))
    if name in MEASURES and not texts.measures(name):
        raise LookupError(f"{name} is a factor only of words from lists, or random strings, that are made to measure.")
    options, owner = all_options(recipe.transforms), next((own for own in recipe.transforms if name in own.names), None)
    if name in options:
        return _drawn(name, values[name].weights, not owner or owner.per_writer, owner)
    if owner and name.endswith(_PHOTO):
        return _drawn(name, dict.fromkeys(_photos_of(owner, name, recipe, photos), 1.0), owner.per_writer, owner)
    raise LookupError(f"there is no factor {name}.{_suggested_factor(name, recipe)}")


def _suggested_factor(typed: str, recipe: Recipe) -> str:
    """A flag is found by what it does, too: stroke_fill for color."""
    from glyphmill.recipes.finding_options import OptionFinder

    flags = (f" Did you mean {own.name}?" for own in OptionFinder(recipe.transforms).find(typed) if own.may_vary)
    return suggestion(typed, [TEXT, FONT, "kind", WRITER]) or next(flags, "")


def _drawn(name: str, weights: dict[Any, float], per_writer: bool = False, owner: Transform | None = None) -> Factor:
    among = Weighted(weights)
    chances = (key_of_chance(owner.name),) if owner else ()
    return Factor(name, among, partial(Draws.positions, name=name, among=among), per_writer, chances)


def _photos_of(owner: Transform, column: str, recipe: Recipe, photos: Photos) -> list[str]:
    trials = Trials("", recipe.values)
    chosen = Chooser(recipe, recipe.transforms.index(owner), photos).choose(Rows({}, trials))
    if not all(each_image(chosen.get(column), len(trials))):
        raise LookupError(f"{column} is a factor only where every image has such a photo.")
    folder = next(option.name for option in owner.flags if option.is_folder)
    return list(photos.names_in(recipe.values.get(folder)))
