"""A recipe and a seed as a source of rows."""

import secrets
from collections.abc import Iterator
from pathlib import Path

from glyphmill.colours import check_fixed_colours
from glyphmill.data_generator import Generator
from glyphmill.dataset.folder import check_free, choose_folder
from glyphmill.dataset.manifest import MANIFEST, Manifest, describe, read_manifest, stored_recipe
from glyphmill.recipe import Recipe
from glyphmill.sampler import Sampler
from glyphmill.values import Row


class Synthesis:
    def __init__(self, recipe: Recipe, seed: int | None = None) -> None:
        self.recipe = recipe
        self.seed: int = recipe.values.get("random_seed", secrets.randbits(32) if seed is None else seed)
        self.sampler = Sampler(recipe, self.seed)
        self.count = self.sampler.count
        check_fixed_colours(self.trial_rows())
        self.generator = Generator(
            recipe.transforms, (font.file for font in self.sampler.fonts.fonts), self.sampler.photos
        )

    def manifest(self) -> Manifest:
        return describe(self.recipe, self.seed, self.count, self.sampler.texts.sha256, self.generator)

    def trial_rows(self) -> list[Row]:
        return self.sampler.trial_rows()

    def blocks(self, start: int, size: int) -> Iterator[tuple[int, range]]:
        return ((first, range(first, min(first + size, self.count))) for first in range(start, self.count, size))

    def rows(self, block: range) -> list[Row]:
        return self.sampler.rows(block)


def destination(recipe: Recipe) -> tuple[Path, int | None]:
    """The folder that a recipe is written to and, if a run is resumed there, that run's seed."""
    options = recipe.values
    resume = options.get("resume", False)
    folder = choose_folder(options["output_dir"], options.get("output_subdir"), resume, stored_recipe(recipe))
    check_free(folder, resume)
    return folder, read_manifest(folder)["seed"] if (folder / MANIFEST).exists() else None
