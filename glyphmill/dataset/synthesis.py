"""A recipe and a seed as a source of samples."""

import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

from glyphmill.colours import check_fixed_colours
from glyphmill.data_generator import Generator
from glyphmill.dataset.folder import check_free, choose_folder
from glyphmill.dataset.manifest import MANIFEST, Manifest, describe, read_manifest, stored_recipe
from glyphmill.recipe import Recipe
from glyphmill.sample import Sample
from glyphmill.sampler import Sampler
from glyphmill.values import Row

# A run tries far longer than its trials did, so that one that has begun can finish.
_TRIAL_ATTEMPTS, _ATTEMPTS = 20, 400


class Synthesis:
    def __init__(self, recipe: Recipe, seed: int | None = None) -> None:
        self.recipe = recipe
        self.seed: int = recipe.values.get("random_seed", secrets.randbits(32) if seed is None else seed)
        self.sampler = Sampler(recipe, self.seed)
        self.count = self.sampler.count
        check_fixed_colours(self.sampler.trial_rows(0))
        self.generator = Generator(
            recipe.transforms, (font.file for font in self.sampler.fonts.fonts), self.sampler.photos
        )

    def manifest(self) -> Manifest:
        return describe(self.recipe, self.seed, self.count, self.sampler.texts.sha256, self.generator)

    def trials(self) -> list[Sample]:
        attempts = [self.sampler.trial_rows(0)]

        def instead(position: int, attempt: int) -> Row | None:
            if attempt == len(attempts) < _TRIAL_ATTEMPTS:
                attempts.append(self.sampler.trial_rows(attempt))
            return attempts[attempt][position] if attempt < len(attempts) else None

        return [sample for batch in self.generator.generate_all(attempts[0], instead) for sample in batch]

    def blocks(self, start: int, size: int) -> Iterator[tuple[int, range]]:
        return ((first, range(first, min(first + size, self.count))) for first in range(start, self.count, size))

    def samples(self, indices: Sequence[int]) -> Iterator[list[Sample]]:
        """A row whose text does not fit its image is drawn again."""

        def instead(position: int, attempt: int) -> Row | None:
            return self.sampler.rows([indices[position]], attempt)[0] if attempt < _ATTEMPTS else None

        return self.generator.generate_all(self.sampler.rows(indices), instead)


def destination(recipe: Recipe) -> tuple[Path, int | None]:
    """The folder that a recipe is written to and, if a run is resumed there, that run's seed."""
    options = recipe.values
    resume = options.get("resume", False)
    folder = choose_folder(options["output_dir"], options.get("output_subdir"), resume, stored_recipe(recipe))
    check_free(folder, resume)
    return folder, read_manifest(folder)["seed"] if (folder / MANIFEST).exists() else None
