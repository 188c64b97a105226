"""A fitted recipe as a TOML file."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit

from glyphmill.distribution_syntax import choices
from glyphmill.errors import GlyphmillError
from glyphmill.recipes.design_options import unfolded
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.recipe import transforms_for
from glyphmill.recipes.spelling import toml_of, toml_value
from glyphmill.system.user_folders import expanded
from glyphmill.values import FONT


def free_paths(recipe: Path) -> tuple[Path, Path]:
    """Of the recipe and its sheet."""
    if recipe.suffix.lower() != ".toml":
        raise GlyphmillError(f"--output: the recipe is a TOML file, so {recipe} must end in .toml.")
    paths = expanded(recipe), expanded(recipe).with_suffix(".png")
    if taken := next(filter(os.path.lexists, paths), None):
        raise GlyphmillError(f"{taken} exists. Name another recipe with --output.")
    return paths


def as_toml(
    given: Mapping[str, Any], fitted: Mapping[str, Any], notes: Sequence[str], crops: int, folder: Path
) -> bytes:
    """`folder` is where the file will lie, since its paths are relative to itself."""
    options = all_options(transforms_for(given))
    own = {
        name: _from(folder, value) if name == "config" or options[name].is_path else value
        for name, value in given.items()
    }
    fonts = dict(unfolded({FONT: given.get(FONT)}))
    if shares := fonts.get("font_shares"):  # Its paths stand within a choice(...).
        own[FONT] = choices(dict(zip(_from(folder, fonts[FONT]), shares, strict=True)))
    comments = "".join(f"# {line}\n" for line in (f"Fitted to {crops:,} crops by `glyphmill fit`.", *notes))
    try:
        return f"{toml_of(own)}\n{comments}{tomlkit.dumps(_with_short_tables(fitted))}".encode()
    except UnicodeEncodeError:
        raise GlyphmillError("A flag holds a name that is not UTF-8, which a TOML file cannot.") from None


def _with_short_tables(fitted: Mapping[str, Any]) -> dict[str, Any]:
    """Tables of many lines come last, since they take in the keys that follow them."""
    long = {name: fitted[name] for name in ("chance", "kinds", "font_odds") if isinstance(fitted.get(name), dict)}
    if "kinds" in long:
        long["kinds"] = {kind: _inline(own) for kind, own in long["kinds"].items()}
    return _inline({name: value for name, value in fitted.items() if name not in long}) | long


def _inline(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: toml_value(value) if isinstance(value, dict) else value for name, value in values.items()}


def _from(folder: Path, value: Any) -> Any:
    """What names no file may name something bundled."""
    if isinstance(value, list | tuple):
        return [_from(folder, item) for item in value]
    if not isinstance(value, str | os.PathLike) or os.path.isabs(value):
        return value
    if not (os.path.exists(value) or os.path.exists(f"{value}.txt")):
        return value
    # The system follows links before it goes up a folder, and goes up only from one that exists.
    path = Path(value)
    return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
