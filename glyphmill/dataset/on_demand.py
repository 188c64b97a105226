"""A recipe's samples by index, and the variants of it that streams and episodes draw from. Not public."""

import copy
import io
import operator
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

from glyphmill.dataset.arrangement import choose_arrangement
from glyphmill.dataset.encoding import LOSSY, encode_images, encode_masks
from glyphmill.dataset.sources.synthesis import Synthesis, destination
from glyphmill.dataset.tables import file_names, ordered
from glyphmill.dataset.write.job import block_size
from glyphmill.drawing.sample import Sample
from glyphmill.errors import GlyphmillWarning
from glyphmill.recipes.recipe import all_options, build_recipe, find_option


class OnDemand:
    def __init__(self, given: Mapping[str, Any]) -> None:
        self._given, recipe = given, build_recipe(given)
        self.source = Synthesis(recipe, destination(recipe)[1] if recipe.values.get("resume") else None)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_trials"}

    @property
    def options(self) -> dict[str, Any]:
        return self.source.recipe.values

    @cached_property
    def columns(self) -> list[str]:
        return ordered([*file_names("", 0, self.options), *(name for trial in self._trials for name in trial.row)])

    @cached_property
    def block_size(self) -> int:
        return block_size(self._trials, self.options)

    def blocks(self) -> Iterator[range]:
        return (block for _, block in self.source.blocks(0, self.block_size))

    def take(self, indices: Iterable[int]) -> list[Sample]:
        wanted, count = list(map(operator.index, indices)), self.source.count
        if outside := [index for index in wanted if not -count <= index < count]:
            raise IndexError(f"There is no sample {outside[0]} among {count:,}.")
        return list(self.drawn([index % count for index in wanted])) if wanted else []

    def drawn(self, indices: Sequence[int]) -> Iterator[Sample]:
        options, name = self.options, self.options.get("output_subdir", "sample")
        files = self.source.count * len(file_names(name, 0, options))
        arrangement = choose_arrangement(options.get("format", "folder"), files, 1)
        for index, sample in zip(indices, chain.from_iterable(self.source.samples(indices)), strict=True):
            sample.row |= file_names(arrangement.subfolder(index) + name, index, options)
            yield self.as_saved(sample)

    def as_saved(self, sample: Sample) -> Sample:
        if (extension := self.options["extension"]) in LOSSY:
            from PIL import Image

            files = encode_images([sample], extension) + encode_masks([sample], extension)
            sample.image, sample.mask = (Image.open(io.BytesIO(data)).copy() for data in files)
        return sample

    def fresh(self, name: str) -> "OnDemand":
        """The same recipe, with draws that no other name shares. It costs nothing to make."""
        other = copy.copy(self)
        other.source = copy.copy(self.source)
        other.source.sampler = copy.copy(self.source.sampler)
        other.source.sampler.key += f" ({name})"
        return other

    def with_each(self, count: int) -> "OnDemand":
        """The same recipe and seed, with this many images of each entry of its lists, in order."""
        other = copy.copy(self)
        with warnings.catch_warnings(action="ignore", category=GlyphmillWarning):  # They have all been given.
            values = self.options | {"equal_char": True, "count": count}
            values.pop("fonts_per_text", None)  # It too lets the index decide the text.
            other.source = Synthesis(replace(self.source.recipe, values=values), self.source.seed)
        return other

    def changed(self, options: Mapping[str, Any]) -> "OnDemand":
        """With these options as a later layer of the recipe."""
        known = all_options(self.source.recipe.transforms)
        older, newer = (
            {find_option(name, known, "There is no option"): value for name, value in layer.items()}
            for layer in (self._given, options)
        )
        mixed = known["mix"].read(newer.get("mix"), "mix") or {}
        kept = {
            n: value
            for n, value in older.items()
            if mixed.get(n) or newer.keys().isdisjoint([*known[n].flag.beats, *known[n].flag.dropped_by])
        }
        if "chance" in self.options and "chance" not in newer:
            kept["chance"] = {
                name: share for name, share in self.options["chance"].items() if name not in newer
            } or None
        return OnDemand(kept | {"random_seed": self.source.seed, "resume": False} | newer)

    @cached_property
    def _trials(self) -> list[Sample]:
        return self.source.trials()
