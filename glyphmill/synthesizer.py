"""glyphmill from Python."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from glyphmill.dataset.manifest import stored_recipe
from glyphmill.dataset.on_demand import OnDemand
from glyphmill.dataset.sources.synthesis import destination
from glyphmill.dataset.write.folder import check_free, choose_folder
from glyphmill.dataset.write.writing import Progress, Written, write_dataset
from glyphmill.drawing.sample import Sample
from glyphmill.errors import warn
from glyphmill.pixels.colours import check_fixed_colours
from glyphmill.recipes.core_options import CORE_COLUMNS, CORE_OPTIONS
from glyphmill.recipes.recipe import all_options, column_options, find_option
from glyphmill.sampling.classes import Classes, bundled_classes
from glyphmill.sampling.edits import check_seed, check_whole, made_consistent
from glyphmill.text import look_alikes


class Synthesizer:
    """The samples of a recipe, drawn on demand. Options are named as the flags are.

    >>> samples = Synthesizer(preset="meta3", random_seed=0, rotation=(-10, 10))
    >>> len(samples), samples[0].image.size, samples[0].row["alphabet"]
    (28180, (32, 32), 'arabic')
    """

    def __init__(self, **options: Any) -> None:
        self.on_demand = OnDemand(options)
        self._source = self.on_demand.source

    @property
    def seed(self) -> int:
        return self._source.seed

    @property
    def characters(self) -> str:
        """Every code point that a label can hold, in order."""
        return "".join(sorted(self._source.sampler.texts.characters))

    @property
    def columns(self) -> list[str]:
        """Those of `raw_labels.csv`."""
        return self.on_demand.columns

    def __len__(self) -> int:
        return self._source.count

    def __getitem__(self, index: int) -> Sample:
        return self.take([index])[0]

    def __iter__(self) -> Iterator[Sample]:
        return chain.from_iterable(map(self.on_demand.drawn, self.on_demand.blocks()))

    def take(self, indices: Iterable[int]) -> list[Sample]:
        """The samples at these indices, drawn together, which is several times as fast as one by one."""
        return self.on_demand.take(indices)

    def render(self, row: Mapping[str, Any]) -> Sample:
        """Draw a row of this recipe, perhaps changed: `samples.render(samples[0].row | {"rotation": 0})`."""
        source = self._source
        pipeline = source.recipe.transforms
        known = {name: name for name in (*CORE_COLUMNS, *self.columns, *column_options(pipeline))}
        known |= {option.name: option.column for option in all_options(pipeline).values() if option.flag.column}
        edited = {known[find_option(name, known, "There is no column")]: value for name, value in row.items()}
        check_seed(str(edited.get("noise_seed")), "The row")
        for name, option in column_options(pipeline).items():
            if (value := edited.get(name)) is not None and str(value):
                edited[name] = option.read_cell(str(value), f"Column {name}")
        edited = made_consistent(edited, source.sampler.fonts.named, self._classes)
        check_whole([edited], pipeline)
        check_fixed_colours([edited])
        return self.on_demand.as_saved(source.generator.samples([edited])[0])

    @cached_property
    def _classes(self) -> Classes:
        sampler = self._source.sampler
        sets = sampler.texts.sets() if sampler.texts.needs_every_text else {}
        bundled = {(row["text"], row["text_set"]): row for row in bundled_classes([self._source.recipe.values])}
        return Classes(
            bundled.get((text, name), {"text": text, "text_set": name})
            | {look_alikes.COLUMN: sampler.look_alikes.get(text)}
            for name, texts in sets.items()
            for text in texts
            if name
        )

    def write(self, **options: Any) -> Path:
        """Write the dataset and return its folder. It takes output_dir, output_subdir and nb_processes."""
        recipe = self._source.recipe
        known = {name: CORE_OPTIONS[name] for name in ("output_dir", "output_subdir", "nb_processes")}
        given = {find_option(name, known, "write() has no option"): value for name, value in options.items()}
        recipe = replace(recipe, values=recipe.values | {n: known[n].read(v, n) for n, v in given.items()})
        return write_dataset(self._source, destination(recipe)[0], recipe.values, None).folder


def render_dataset(
    dataset: str | PathLike[str],
    changes: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Written:
    """`glyphmill render`: draw a stored dataset again from its rows. `changes` is what --set takes."""
    from glyphmill.dataset.sources.replay import RENDER_OPTIONS, Replay
    from glyphmill.dataset.verify.comparing import Comparison, summary

    given = {find_option(name, RENDER_OPTIONS, "render has no option"): value for name, value in options.items()}
    values = {name: RENDER_OPTIONS[name].read(value, f"--{name}") for name, value in given.items()}
    source = Replay(dataset := Path(dataset).expanduser(), changes or {}, values, as_new=True)
    resume = bool(values.get("resume"))
    parent = values.get("output_dir") or CORE_OPTIONS["output_dir"].default
    folder = choose_folder(parent, values.get("output_subdir"), resume, stored_recipe(source.recipe))
    check_free(folder, resume)
    run = {"resume": resume, "nb_processes": values.get("nb_processes")}
    if changes and source.other_makers:
        warn(f"{dataset} was made with {source.other_makers}, so its images may differ in more than what is set.")
    written = write_dataset(
        source, folder, source.recipe.values | run, progress, None if changes else Comparison(source)
    )
    if written.new.differing:
        warn(summary(dataset, written.new.differing, written.new.images))
    return written
