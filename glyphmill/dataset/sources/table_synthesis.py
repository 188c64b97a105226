"""A recipe with --table as a source of samples."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from glyphmill.data_generator import Generator
from glyphmill.dataset.column_types import ColumnType, Narrowing
from glyphmill.dataset.manifest import Manifest
from glyphmill.dataset.schema import declared_type
from glyphmill.dataset.sources.synthesis import Synthesis
from glyphmill.dataset.tables import as_cells
from glyphmill.drawing.attempts import Another, Drawing, samples_of
from glyphmill.drawing.sample import Sample
from glyphmill.drawing.standards import LEAST_EM_OF_STORED, Standards
from glyphmill.errors import GlyphmillError
from glyphmill.randomness import Noise
from glyphmill.recipes.recipe import Recipe
from glyphmill.sampling.classes import classes_of_a_run
from glyphmill.sampling.table.checks import naming_the_row
from glyphmill.sampling.table.columns import Positions
from glyphmill.sampling.table.marks import Marks
from glyphmill.sampling.table.sampler import TableSampler
from glyphmill.values import Row

_TRIAL_ATTEMPTS, _OTHER_NOISES = 100, 8


class TableSynthesis(Synthesis):
    sampler: TableSampler
    _sampler_type = TableSampler

    def __init__(self, recipe: Recipe, seed: int | None = None, is_checked: bool = True) -> None:
        super().__init__(recipe, seed, is_checked)
        self._marks = Marks(self.sampler.table, recipe.transforms, self.sampler.texts.is_changed)

    def _standards(self) -> Standards:
        """The rows of a stored dataset are drawn as `render` draws edited ones."""
        standards, table = super()._standards(), self.sampler.table
        if not (table.was_drawn and table.is_whole.all()):
            return standards
        sets = table.cells["text_set"].levels if "text_set" in table.cells else ()
        return Standards(standards.classes and classes_of_a_run(standards.classes, sets), LEAST_EM_OF_STORED)

    def manifest(self) -> Manifest:
        table, source = self.sampler.table, self.recipe.values["table"]
        named = {"name": Path(source).name} if isinstance(source, str) else {}
        facts = {"sha256": table.sha256, "rows": table.size, "own_columns": list(table.own)}
        return super().manifest() | {"table": {"defines_the_data": True} | named | facts}

    def own_types(self) -> dict[str, ColumnType | None]:
        """Some of glyphmill's columns are only copied, like the user's own, and so may hold anything."""
        table = self.sampler.table
        given = {name: column.levels for name, column in table.cells.items() if declared_type(name)} | table.own
        types = {name: Narrowing(declared_type(name)).add(as_cells(cells)).type for name, cells in given.items()}
        return types | super().own_types()

    def trials(self) -> list[Sample]:
        def drawn(places: Positions) -> list[Sample]:
            def instead(at: int, attempt: int) -> Row | None:
                return self.sampler.rows_at(places[[at]], attempt)[0] if attempt < _TRIAL_ATTEMPTS else None

            return self._drawn(self.generator.sketcher(), self.sampler.rows_at(places), places, instead)

        return naming_the_row(self.sampler.table, self.sampler.tried, drawn) + super().trials()

    def rows(self, indices: Sequence[int]) -> list[Row]:
        self._marks.put(rows := super().rows(indices), self.sampler.places(indices))
        return rows

    def samples(self, indices: Sequence[int]) -> list[Sample]:
        places = self.sampler.places(indices)
        try:
            rows = self.sampler.rows(indices)
            samples = self._drawn(self.generator, rows, places, lambda at, attempt: self._another(indices[at], attempt))
        except GlyphmillError:
            if len(indices) == 1:
                with self.sampler.table.naming(places[0]):
                    raise
            for index in indices:
                self.samples([index])
            raise
        self._marks.put([sample.row for sample in samples], places)
        return samples

    def _drawn(self, generator: Generator, rows: Sequence[Row], places: Positions, another: Another) -> list[Sample]:
        """The rows of a stored dataset are drawn as `render` draws them, and others as a recipe's own run would."""
        table = self.sampler.table
        is_whole, has_noise = table.is_whole[places], [own is not None for own in table.column("noise_seed", places)]
        is_new, keeps_noise = ~(is_whole & table.was_drawn), np.where(is_whole, table.shares_noise, has_noise)
        each = zip(rows, is_new.tolist(), keeps_noise.tolist(), strict=True)
        drawings = [Drawing(row, new, shares_noise=keeps) for row, new, keeps in each]

        def instead(at: int, attempt: int) -> Row | None:
            """All that a whole row can give up is its noise."""
            if not is_whole[at]:
                return another(at, attempt)
            seed = Noise(rows[at]["noise_seed"], f"attempt {attempt}").seed()
            return rows[at] | {"noise_seed": seed} if drawings[at].is_fresh and attempt <= _OTHER_NOISES else None

        return samples_of(generator.draw, drawings, instead)
