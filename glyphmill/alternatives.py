"""Flags that differ from image to image: those with a `chance`, and those given several values to choose from."""

from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphmill.photos import Photos
from glyphmill.randomness import Draws, each_image
from glyphmill.transform_files import Transform
from glyphmill.values import OneOf


class _Fork(NamedTuple):
    ways: list[dict[str, Any]]  # what each changes in the recipe; None turns a flag off
    taken: NDArray[np.int64]  # by each image


def draw_columns(
    transform: Transform, recipe: Mapping[str, Any], draw: Draws, photos: Photos, trial: int | None = None
) -> dict[str, Any]:
    """A transform's columns for a block. They are empty for the images that it skips.

    Trials 0 to `trial_count` - 1 take every way in turn, not at random.
    """
    if not (forks := _forks(transform, recipe, draw, trial)):
        return transform.draw_columns(recipe, draw, photos)
    columns: dict[str, list[Any]] = {}
    for ways in product(*(range(len(fork.ways)) for fork in forks)):
        chosen, changed = np.ones(len(draw), bool), dict(recipe)
        for fork, way in zip(forks, ways, strict=True):
            chosen &= fork.taken == way
            changed |= fork.ways[way]
        rows = np.flatnonzero(chosen)
        on = {name: value for name, value in changed.items() if value is not None}
        if transform.sample or any(option.name in on for option in transform.flags):
            for name, drawn in transform.draw_columns(on, draw.only(rows), photos).items():
                column = columns.setdefault(name, [None] * len(draw))
                for row, value in zip(rows.tolist(), each_image(drawn, len(rows)), strict=True):
                    column[row] = value
    return columns


def overlay(columns: dict[str, Any], drawn: Mapping[str, Any]) -> None:
    """A transform may set another's columns. For the images that it skips, those stay."""
    for name, column in drawn.items():
        if name in columns and type(column) is list:
            pairs = zip(column, each_image(columns[name], len(column)), strict=True)
            column = [earlier if later is None else later for later, earlier in pairs]
        columns[name] = column


def trial_count(recipe: Mapping[str, Any]) -> int:
    choices = [len(value) for value in recipe.values() if isinstance(value, OneOf)]
    return max(choices, default=1) + ("chance" in recipe)


def _forks(transform: Transform, recipe: Mapping[str, Any], draw: Draws, trial: int | None) -> list[_Fork]:
    names = [option.name for option in transform.flags]
    forks = []
    for name in names:
        if isinstance(choices := recipe.get(name), OneOf):
            taken = draw.below(name, len(choices)) if trial is None else np.full(len(draw), trial % len(choices))
            forks.append(_Fork([{name: choice} for choice in choices], taken))
    for name, chance in recipe.get("chance", {}).items():
        if name == transform.name or name in names:
            last_trial = np.full(len(draw), trial == trial_count(recipe) - 1)
            skips = draw.uniform(f"chance of {name}") >= chance if trial is None else last_trial
            forks.append(_Fork([{}, dict.fromkeys(names if name == transform.name else [name])], skips.astype(int)))
    return forks
