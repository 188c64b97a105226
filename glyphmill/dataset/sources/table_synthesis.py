"""A recipe with --table as a source of samples."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from glyphmill.dataset.manifest import Manifest
from glyphmill.dataset.sources.synthesis import Synthesis
from glyphmill.drawing.sample import Sample
from glyphmill.drawing.standards import DENSEST, LEAST_EM_IN_WORDS, Standards
from glyphmill.easing import EASED
from glyphmill.errors import GlyphmillError
from glyphmill.recipes.recipe import Recipe
from glyphmill.sampling.table.checks import naming_the_row
from glyphmill.sampling.table.columns import Positions
from glyphmill.sampling.table.marks import Marks
from glyphmill.sampling.table.sampler import TableSampler
from glyphmill.values import Row

_TRIAL_ATTEMPTS = 100


class TableSynthesis(Synthesis):
    sampler: TableSampler
    _sampler_type = TableSampler

    def __init__(self, recipe: Recipe, seed: int | None = None) -> None:
        super().__init__(recipe, seed)
        self._marks = Marks(self.sampler.table, recipe.transforms, self.sampler.texts.is_changed)

    def _standards(self) -> Standards:
        """The rows of a stored dataset are drawn as `render` draws edited ones."""
        standards, table = super()._standards(), self.sampler.table
        is_stored = table.was_drawn and table.is_whole.all()
        return standards._replace(least_em=LEAST_EM_IN_WORDS / (2 * DENSEST)) if is_stored else standards

    def manifest(self) -> Manifest:
        table, source = self.sampler.table, self.recipe.values["table"]
        named = {"name": Path(source).name} if isinstance(source, str) else {}
        facts = {"sha256": table.sha256, "rows": table.size, "own_columns": list(table.own)}
        return super().manifest() | {"table": {"defines_the_data": True} | named | facts}

    def trials(self) -> list[Sample]:
        def drawn(places: Positions) -> list[Sample]:
            def instead(position: int, attempt: int) -> Row | None:
                is_left = attempt < _TRIAL_ATTEMPTS and not self.sampler.table.is_whole[places[position]]
                return self.sampler.rows_at(places[[position]], attempt)[0] if is_left else None

            return self.generator.samples(self.sampler.rows_at(places), instead)

        return naming_the_row(self.sampler.table, self.sampler.tried, drawn) + super().trials()

    def rows(self, indices: Sequence[int]) -> list[Row]:
        self._marks.put(rows := super().rows(indices), self.sampler.places(indices))
        return rows

    def samples(self, indices: Sequence[int]) -> list[Sample]:
        try:
            samples = super().samples(indices)
        except GlyphmillError:
            for index, place in zip(indices, self.sampler.places(indices).tolist(), strict=True):
                with self.sampler.table.naming(place):
                    super().samples([index])
            raise
        self._marks.put([sample.row for sample in samples], self.sampler.places(indices))
        return samples

    def _to_draw(self, indices: Sequence[int]) -> list[Row]:
        """A plain recipe's labels that were never drawn are eased as its own run eases them, noise and all."""
        rows, table = super()._to_draw(indices), self.sampler.table
        if not (table.was_drawn or table.has_eased):
            for at in np.flatnonzero(table.is_whole[self.sampler.places(indices)]).tolist():
                del rows[at][EASED]
        return rows

    def _another(self, index: int, attempt: int) -> Row | None:
        is_whole = self.sampler.table.is_whole[self.sampler.places([index])[0]]
        return None if is_whole else super()._another(index, attempt)
