"""A stored dataset's recipe, as it must be to draw a table on this machine."""

import os
from collections.abc import Collection, Mapping
from typing import Any

from glyphmill.dataset.manifest import Manifest, assets, stored_recipe
from glyphmill.dataset.moved_files import is_found
from glyphmill.errors import some, warn
from glyphmill.font_library.options import FONTS
from glyphmill.options import OFF
from glyphmill.recipes.design_options import DESIGN
from glyphmill.recipes.kinds import KIND_SHARES, KINDS
from glyphmill.recipes.recipe import build_recipe
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.system.assets import FOLDER, PACKAGE
from glyphmill.text.options import TEXT

# The table says which texts and fonts, and how many.
_OF_THE_TABLE = {option.name for option in (*TEXT, *FONTS, *DESIGN)} | {"image_split"}
_OF_THE_TABLE -= {"language", "label_order", "font_fallback"}


def recipe_for_a_table(manifest: Manifest, used_fonts: Collection[str], with_effects: bool) -> dict[str, Any]:
    """A manifest tells no folders, so its files are found by their hashes."""
    defaults = stored_recipe(build_recipe({}))
    recipe = _without_texts({name: own for name, own in manifest["recipe"].items() if own != defaults.get(name)})
    if not with_effects:
        flags = {option.name: option for transform in load_pipeline() for option in transform.flags}
        effects = {"chance", KINDS.name, KIND_SHARES.name, *(name for name in flags if not flags[name].is_folder)}
        recipe = {name: value for name, value in recipe.items() if name not in effects}
    if "kinds" in recipe:
        recipe["kinds"] = {name: _without_texts(own) for name, own in recipe["kinds"].items()}
    fonts = assets(manifest, "fonts")
    # Rows name a font with its hash while another has the same file name.
    names = {fonts[name].path.name for name in used_fonts if name in fonts}
    files = [font for font in fonts.values() if font.path.name in names]
    recipe["font"] = [font.name if font.path.is_relative_to(PACKAGE) else str(font.path) for font in files]
    for verdicts in assets(manifest, "verdicts").values():
        recipe["font_verdicts"], files = str(verdicts.path), [*files, verdicts]
    for option in [name for name, value in recipe.items() if value == FOLDER]:
        listed = [name for name, entry in manifest["photos"].items() if option in entry.get("options", [option])]
        if photos := list(assets(manifest, "photos", set(listed)).values()):
            recipe[option], files = os.path.commonpath([photo.path.parent for photo in photos]), [*files, photos[0]]
    if lost := [file.name for file in files if not is_found(file)]:
        warn(f"{some(lost)} cannot be found on this machine. Put the right paths into the recipe before you draw it.")
    return recipe


def plugins_of(manifest: Manifest) -> list[str]:
    files = assets(manifest, "plugins").values()
    return [str(file.path) if is_found(file) else file.name for file in files]


def _without_texts(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: OFF if value is None else value for name, value in values.items() if name not in _OF_THE_TABLE}
