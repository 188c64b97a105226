"""A recipe and a seed as a source of samples."""

import copy
import secrets
from collections.abc import Iterator, Sequence

from glyphmill.data_generator import Generator
from glyphmill.dataset.column_types import ColumnType
from glyphmill.dataset.manifest import Manifest, describe
from glyphmill.dataset.schema import types_of_design, types_of_plugins
from glyphmill.drawing.sample import Sample
from glyphmill.drawing.standards import Standards
from glyphmill.errors import warn
from glyphmill.recipes.kinds import flags_of
from glyphmill.recipes.page_options import TEMPLATE
from glyphmill.recipes.recipe import Recipe
from glyphmill.sampling.sampler import Sampler
from glyphmill.values import Row

# A run tries far longer than its trials did, so that one that has begun can finish.
_TRIAL_ATTEMPTS, _ATTEMPTS = 20, 400
_CELLS_TRIED, _PIXELS_TRIED = 256, 2**20


def synthesis_of(recipe: Recipe, seed: int | None = None, is_checked: bool = True) -> "Synthesis":
    """Unchecked, it gives the same samples sooner, and a fault of a few rows shows only when they are drawn."""
    if TEMPLATE in flags_of(recipe.values):
        from glyphmill.dataset.sources.page_synthesis import PageSynthesis

        return PageSynthesis(recipe, seed, is_checked)
    if "table" not in recipe.values:
        return Synthesis(recipe, seed, is_checked)
    from glyphmill.dataset.sources.table_synthesis import TableSynthesis

    return TableSynthesis(recipe, seed, is_checked)


class Synthesis:
    _sampler_type = Sampler

    def __init__(self, recipe: Recipe, seed: int | None = None, is_checked: bool = True) -> None:
        self.recipe = recipe
        self.seed: int = recipe.values.get("random_seed", secrets.randbits(32) if seed is None else seed)
        self.sampler = self._sampler_type(recipe, self.seed)
        self.count = self.sampler.count
        if is_checked:
            self.sampler.check_combinations()
        self._trial_rows = self.sampler.trial_rows(0)
        fonts = (font.file for font in self.sampler.span_fonts.fonts)
        self.generator = Generator(recipe.transforms, fonts, self.sampler.photos, self._standards())

    def variant(self, stream: str = "", recipe: Recipe | None = None) -> "Synthesis":
        """See `Sampler.variant`. It costs next to nothing to make."""
        other = copy.copy(self)
        other.sampler, other.recipe = self.sampler.variant(stream, recipe), recipe or self.recipe
        return other

    def manifest(self) -> Manifest:
        return describe(self.recipe, self.seed, self.count, self.sampler.texts.sha256, self.generator)

    def own_types(self) -> dict[str, ColumnType | None]:
        return {**types_of_design(self.recipe.values), **types_of_plugins(self.recipe.transforms)}

    def trials(self) -> list[Sample]:
        attempts = [self._trial_rows]

        def instead(position: int, attempt: int) -> Row | None:
            if attempt == len(attempts) < _TRIAL_ATTEMPTS:
                attempts.append(self.sampler.trial_rows(attempt))
            return attempts[attempt][position] if attempt < len(attempts) else None

        def drawn() -> list[Sample]:
            return self.generator.sketcher().samples(attempts[0], instead)

        trials = drawn()
        if "grid" in self.recipe.values and (cells := _PIXELS_TRIED // trials[0].area):
            self.samples(self.sampler.cells_to_try(min(cells, _CELLS_TRIED)))  # No other row can stand in for a cell.
        plugins = [transform.path.name for transform in self.recipe.transforms if transform.plugin]
        if plugins and [one.pixels.tobytes() for one in trials] != [one.pixels.tobytes() for one in drawn()]:
            warn(
                f"With {' and '.join(plugins)}, one row gives different pictures, so the seed and `render` will not "
                "repeat this run. Take random numbers from a Noise parameter: default_rng(noise.seed())."
            )
        return trials

    def blocks(self, start: int, size: int, stop: int | None = None) -> Iterator[tuple[int, range]]:
        stop = self.count if stop is None else stop
        return ((first, range(first, min(first + size, stop))) for first in range(start, stop, size))

    def rows(self, indices: Sequence[int]) -> list[Row]:
        """As they are before they are drawn."""
        return self.sampler.rows(indices)

    def samples(self, indices: Sequence[int]) -> list[Sample]:
        """A row whose text does not fit its image gives way to another."""
        rows = self.sampler.rows(indices)
        return self.generator.samples(rows, lambda at, attempt: self._another(indices[at], attempt))

    def _another(self, index: int, attempt: int) -> Row | None:
        return self.sampler.rows([index], attempt)[0] if attempt < _ATTEMPTS else None

    def _standards(self) -> Standards:
        texts = self.sampler.texts
        return Standards("" if texts.has_words else "".join(sorted(texts.characters)))
