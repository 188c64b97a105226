"""A recipe's values as the page's fields show them."""

from collections.abc import Mapping
from typing import Any

from glyphmill.options import Option
from glyphmill.recipes.kinds import KINDS, flags_of
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.recipe import Recipe, build_recipe
from glyphmill.studio.fields import CHANCE, chance_texts, text_of

_ALWAYS = ("size", "count")


def in_use(recipe: Recipe) -> dict[str, dict[str, Any]]:
    """The `text` of each value and chance but those of any recipe. Where the kinds differ, `kinds` has that of each."""
    options, values = all_options(recipe.transforms), recipe.values
    shared, plain = _texts(values, options), _plain(options)
    fields: dict[str, dict[str, Any]] = {KINDS.name: {"text": shared.pop(KINDS.name)}} if recipe.of_kinds else {}
    of_kinds = {
        kind: {name: shared[name] for name in own if name in shared} | _texts(_besides(own, values), options)
        for kind, own in recipe.of_kinds.items()
    } or {"": shared}
    for field in set().union(*of_kinds.values()):
        each = {kind: own.get(field, "") for kind, own in of_kinds.items()}
        if len(texts := set(each.values())) > 1:
            fields[field] = {"text": shared.get(field, ""), "kinds": each}
        elif texts != {plain.get(field)}:
            fields[field] = {"text": texts.pop()}
    return fields


def turned_on(recipe: Recipe) -> dict[str, str]:
    """The text of each option that is on, but for those of any recipe. It is empty if only kinds turn it on."""
    options = all_options(recipe.transforms)
    texts, plain = dict.fromkeys(flags_of(recipe.values), "") | _texts(recipe.values, options), _plain(options)
    return {name: text for name, text in texts.items() if text != plain.get(name)}


def _plain(options: Mapping[str, Option]) -> dict[str, str]:
    """The size and the count are wanted so often that they count as in use even at their defaults."""
    return {name: text for name, text in _texts(build_recipe({}).values, options).items() if name not in _ALWAYS}


def _besides(own: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Most of a kind's values are the recipe's, and spelling them again would take as long as drawing a page."""
    return {name: value for name, value in own.items() if name == CHANCE or value is not values.get(name)}


def _texts(values: Mapping[str, Any], options: Mapping[str, Option]) -> dict[str, str]:
    texts = {name: text_of(options[name], own) for name, own in values.items() if own is not False and name != CHANCE}
    return texts | chance_texts(values.get(CHANCE, {}))
