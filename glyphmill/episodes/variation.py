"""Queries that are support images with one factor chosen again, and all else kept, noise included."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing.attempts import Drawing
from glyphmill.drawing.sample import Sample
from glyphmill.episodes.episode import Indices
from glyphmill.errors import GlyphmillError
from glyphmill.recipes.recipe import column_options
from glyphmill.rows import Rows
from glyphmill.synthesizer import Synthesizer
from glyphmill.values import Row

_TRIAL_ROWS, _FONT_TRIALS = 1024, 12
_FONT_NAMES = {"font_file", "family_name", "style_name", "postscript_name"}
_FONT = (*_FONT_NAMES, "font_face", "font_weight", "font_axes", "variable_font_weight", "fallback_fonts")


class Variation:
    def __init__(self, names: Sequence[str], support: Synthesizer, query: Synthesizer) -> None:
        drawn = column_options(query.source.recipe.transforms).keys() - {"text", "logical_text"}
        if idle := [name for name in names if name not in drawn | _FONT_NAMES]:
            raise GlyphmillError(f"vary takes columns that decide how a text is drawn, and {idle[0]} does not.")
        self.names, self._recipes = names, (support, query)
        self._swapped = [*names, *(_FONT if _FONT_NAMES.intersection(names) else ())]
        self._following = ["spans"] if _FONT_NAMES.intersection(names) else []  # Their bold is of the font's family.
        self._to_check = set(names) - _FONT_NAMES  # The other row has the same text, so its font draws it.

    def possible(self, firsts: Indices) -> NDArray[np.bool_]:
        """For the classes that begin at these indices, whether the factor takes several values. Fonts go by class."""
        able = np.ones(len(firsts), bool)
        for name in self.names:
            if name in _FONT_NAMES:
                table = np.array(self._trial_values(name, firsts, _FONT_TRIALS), object)
                able &= (table != table[0]).any(0)
            else:
                some = firsts[:: -(len(firsts) // -_TRIAL_ROWS)]
                if len(set(chain(*self._trial_values(name, some, _TRIAL_ROWS // len(some))))) < 2:
                    raise GlyphmillError(f"vary: {name} is the same in every image. Give it a range in the recipe.")
        return able

    def queries(self, samples: Synthesizer, indices: list[int], models: Sequence[Row]) -> list[Sample | None]:
        """The models with values from these rows. None where a value is the same, or the rest could not be kept."""
        sampler, drawings = samples.source.sampler, {}
        for at, (model, donor) in enumerate(zip(models, sampler.rows(indices), strict=True)):
            given = Rows.given([model | {name: donor.get(name) for name in self._swapped}], self._to_check)
            given.chosen.update(given.columns.keys() & self._following)
            doubts: list[str] = []
            with suppress(GlyphmillError):  # Values are chosen to suit each other, so one from another row may not.
                (row,) = sampler.builder.build(given, on_doubt=doubts.append)
                if not doubts and all(row[name] != model.get(name) for name in self.names):
                    drawings[at] = Drawing(row, is_new=True)
        samples.source.generator.draw(drawings.values())
        outcomes = (drawings[at].outcome if at in drawings else None for at in range(len(models)))
        return [samples.as_saved(own) if isinstance(own, Sample) else None for own in outcomes]

    def _trial_values(self, name: str, indices: Indices, times: int) -> list[list[Any]]:
        return [
            [row.get(name) for row in samples.fresh(f"trial {time} {side}").source.sampler.rows(indices)]
            for time in range(times)
            for side, samples in enumerate(self._recipes)
        ]
