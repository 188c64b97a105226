"""glyphmill from Python."""

import io
import operator
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Self, SupportsIndex, overload

import numpy as np

from glyphmill.dataset.arrangement import Arrangement, choose_arrangement, file_endings
from glyphmill.dataset.column_types import Types
from glyphmill.dataset.encoding import LOSSY, encode_images, encode_masks
from glyphmill.dataset.manifest import stored_recipe
from glyphmill.dataset.schema import types_of_run
from glyphmill.dataset.sources.synthesis import Synthesis, synthesis_of
from glyphmill.dataset.tables import ordered
from glyphmill.dataset.write.appending import Progress, Written
from glyphmill.dataset.write.folder import check_free, choose_folder
from glyphmill.dataset.write.job import BLOCK_ROWS, block_size
from glyphmill.dataset.write.writing import destination, write_dataset
from glyphmill.drawing.sample import Sample
from glyphmill.easing import EASED, warn_of
from glyphmill.errors import GlyphmillError, GlyphmillWarning, counted, some, warn
from glyphmill.recipes.core_options import CORE_OPTIONS
from glyphmill.recipes.keywords import TakesOptions
from glyphmill.recipes.layers import find_option
from glyphmill.recipes.recipe import build_recipe
from glyphmill.rows import Rows
from glyphmill.sampling.cells import CellReader
from glyphmill.sampling.design.edited_levels import EditedLevels
from glyphmill.system.user_folders import expanded
from glyphmill.text.titled_tables import table_of
from glyphmill.values import Function, Row


class Samples(list[Sample]):
    """A list that prints as one line, and shows as one picture."""

    def __init__(self, samples: Iterable[Sample], source: Synthesis) -> None:
        super().__init__(samples)
        self._source = source  # Its fonts draw the captions.

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self[:],)

    def __repr__(self) -> str:
        texts = [repr(sample.row["text"][:12]) for sample in self]
        return f"<{counted(len(self), 'sample')}: {some(texts, 4)}>" if self else "[]"

    def _repr_png_(self) -> bytes | None:
        from glyphmill.showing.notebook import samples_png

        return samples_png(self, self._source, f"A list of {counted(len(self), 'sample')}") if self else None


class Synthesizer(TakesOptions):
    """The samples of a recipe, which are drawn on demand.

    A Synthesizer is a sequence: it has a length, and you can index it, slice it and iterate over it. A slice or a list
    of indices gives a list of samples. It can be pickled, and a notebook shows a spread of its images.

    Args:
        **options: These are the flags of the command, without their dashes. A pair is a range, as in
            `rotation=(-10, 10)`, and None turns off what a preset has set.

    Example:
        >>> samples = glyphmill.Synthesizer(preset="meta3", random_seed=0, rotation=(-10, 10))
        >>> len(samples), samples[0].image.size, samples[0].row["alphabet"]
        (28180, (32, 32), 'arabic')
    """

    _has_warned = False

    def _start(self, options: dict[str, Any]) -> None:
        if callable(options.get("text")):
            options = options | {"text": Function(options["text"])}
        if not isinstance(rows := options.get("table"), str | PathLike | bool | Function | None):
            options = options | {
                "table": Function(partial(table_of, list(rows) if isinstance(rows, Iterator) else rows))
            }
        self._given, recipe = options, build_recipe(options)
        self.source = synthesis_of(recipe, destination(recipe)[1] if recipe.values.get("resume") else None)

    @classmethod
    def from_rows(cls, rows: Any, **options: Any) -> Self:
        """Make one sample for each row of a table of your own.

        Args:
            rows: This is a list of dicts, or a pandas DataFrame. A column that glyphmill does not know is passed on.
            **options: These make the recipe, which chooses whatever a row leaves out.

        Returns:
            A Synthesizer whose samples are in the order of the rows.

        Example:
            >>> glyphmill.Synthesizer.from_rows([{"text": "a", "rotation": 30}])[0].row["rotation"]
            30.0
        """
        if rows is None or "table" in options:
            raise GlyphmillError("from_rows takes a list of dicts or a DataFrame, and no other table.")
        return cls(table=rows, **options)

    def __repr__(self) -> str:
        return f"<Synthesizer of {counted(len(self), 'sample')}, seed {self.seed}>"

    def _repr_png_(self) -> bytes:
        from glyphmill.showing.notebook import recipe_png

        return recipe_png(self.source, repr(self).strip("<>"))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_trials", "_cell_reader")}

    @property
    def seed(self) -> int:
        """This is the seed of the run. If none was given, it is the one that was drawn."""
        return self.source.seed

    @property
    def options(self) -> dict[str, Any]:
        """This dict holds the whole recipe, with the values of the preset and the defaults."""
        return self.source.recipe.values

    @property
    def characters(self) -> str:
        """This string holds each character that a label can have. Of a text function, it holds those of some trials."""
        return "".join(sorted(self.source.sampler.texts.characters))

    @cached_property
    def columns(self) -> list[str]:
        """This list names the columns that the label table will have."""
        return ordered([*file_endings(self.options), *(name for trial in self._trials for name in trial.row)])

    def __len__(self) -> int:
        return self.source.count

    @overload
    def __getitem__(self, index: int | np.integer) -> Sample: ...
    @overload
    def __getitem__(self, index: slice | Iterable[SupportsIndex]) -> list[Sample]: ...
    def __getitem__(self, index: Any) -> Sample | list[Sample]:
        """One sample, or the list of those that a slice or a list of indices names."""
        if isinstance(index, slice):
            return self.take(range(len(self))[index])
        return self.take(index) if getattr(index, "ndim", isinstance(index, Iterable)) else self.take([index])[0]

    def __iter__(self) -> Iterator[Sample]:
        return self._warning_once(chain.from_iterable(map(self.drawn, self.blocks())))

    def take(self, indices: Iterable[SupportsIndex]) -> list[Sample]:
        """Draw several samples together, which is faster than drawing them one by one.

        Args:
            indices: These are the positions of the samples. A negative one counts from the end.

        Returns:
            A list of samples, which a notebook shows as one picture.

        Example:
            >>> glyphmill.Synthesizer(text=["a", "b", "c"]).take([2, 0])
            <2 samples: 'c', 'a'>
        """
        if not {bool, np.bool_}.isdisjoint(map(type, indices := list(indices))):
            raise TypeError("Indices are whole numbers, not a mask of True and False.")
        wanted, count = list(map(operator.index, indices)), self.source.count
        if outside := [index for index in wanted if not -count <= index < count]:
            raise IndexError(f"There is no sample {outside[0]} among {count:,}.")
        return Samples(self._warning_once(self.drawn([index % count for index in wanted])), self.source)

    __getitems__ = take  # A PyTorch DataLoader asks for its batches by this name.

    def rows(self) -> Iterator[Row]:
        """Choose the rows without drawing their images.

        Returns:
            An iterator of dicts. They lack the names of files, and whatever drawing measures or weakens.

        Example:
            >>> [row["text"] for row in glyphmill.Synthesizer(text=["a", "b"], count=3).rows()]
            ['a', 'b', 'a']
        """
        return chain.from_iterable(self.source.rows(block) for _, block in self.source.blocks(0, BLOCK_ROWS))

    @overload
    def render(self, row: Mapping[str, Any]) -> Sample: ...
    @overload
    def render(self, row: Iterable[Mapping[str, Any]]) -> list[Sample]: ...
    def render(self, row: Any) -> Sample | list[Sample]:
        """Draw a row of this recipe again, with any changes that you have made to it.

        Args:
            row: This is a sample's row, a list of rows, or a DataFrame.

        Returns:
            A sample for one row, and otherwise a list of samples.

        Example:
            >>> samples = glyphmill.Synthesizer(rotation=(-30, 30))
            >>> samples.render(samples[0].row | {"rotation": 0}).row["rotation"]
            0.0
        """
        row = row.to_dict("records") if hasattr(row, "iterrows") else row  # a DataFrame
        if is_one := hasattr(row, "items") or not isinstance(row, Iterable):
            row = [row]
        given = (Rows.given([own], {"text", *own}) for own in map(self._cell_reader.row, row))
        rows = [self._edited_levels.checked(self.source.sampler.builder.build(own)[0]) for own in given]
        samples = Samples(map(self.as_saved, self.source.generator.samples(rows)), self.source)
        return samples[0] if is_one else samples

    def write(self, **options: Any) -> Path:
        """Write the dataset to disk, as the command would.

        Args:
            **options: These may be `output_dir`, `output_subdir` and `nb_processes`. The Synthesizer takes all others.

        Returns:
            The dataset's folder.

        Example:
            >>> glyphmill.Synthesizer(text=["007", "NA"], count=4, rotation=10).write(output_subdir="codes").name
            'codes'
        """
        recipe = self.source.recipe
        known = {name: CORE_OPTIONS[name] for name in ("output_dir", "output_subdir", "nb_processes")}
        given = {find_option(name, known, "write() has no option"): value for name, value in options.items()}
        recipe = replace(recipe, values=recipe.values | {n: known[n].read(v, n) for n, v in given.items()})
        return write_dataset(self.source, destination(recipe)[0], recipe.values, None).folder

    # The rest is for episodes, arrays and streams, and may change between releases.

    @cached_property
    def column_types(self) -> Types:
        return types_of_run(self.columns, [trial.row for trial in self._trials], self.source.own_types())

    @cached_property
    def block_size(self) -> int:
        return block_size(self._trials, self.options)

    def blocks(self) -> Iterator[range]:
        return (block for _, block in self.source.blocks(0, self.block_size))

    def drawn(self, indices: Sequence[int]) -> Iterator[Sample]:
        """`take`, a block at a time, and for indices past the count too."""
        endings, name = file_endings(self.options), self.options.get("output_subdir", "sample")
        blocks = (self.source.samples(indices[at : at + BLOCK_ROWS]) for at in range(0, len(indices), BLOCK_ROWS))
        for index, sample in zip(indices, chain.from_iterable(blocks), strict=True):
            sample.row |= {column: self._arrangement.file_name(name, index, end) for column, end in endings.items()}
            yield self.as_saved(sample)

    def as_saved(self, sample: Sample) -> Sample:
        if (extension := self.options["extension"]) in LOSSY:
            from PIL import Image

            files = encode_images([sample], extension) + encode_masks([sample], extension)
            sample.image, sample.mask = (Image.open(io.BytesIO(data)).copy() for data in files)
        return sample

    def fresh(self, stream: str) -> "Synthesizer":
        """The same recipe, with random values that no other stream shares."""
        return self._with_source(self.source.variant(stream))

    def with_each(self, count: int) -> "Synthesizer":
        """The same recipe and seed, with this many images of each entry of its lists, in order."""
        values = self.options | {"equal_char": True, "count": count}
        for name in ("fonts_per_text", "grid", "text_shares", "long_tail"):  # They too say which text an index has.
            values.pop(name, None)
        with warnings.catch_warnings(action="ignore", category=GlyphmillWarning):  # They have all been given.
            return self._with_source(synthesis_of(replace(self.source.recipe, values=values), self.seed))

    def changed(self, options: Mapping[str, Any]) -> "Synthesizer":
        """With these options as a later layer of the recipe."""
        return self._with_source(synthesis_of(build_recipe(self._given, options), self.seed))

    def _warning_once(self, samples: Iterable[Sample]) -> Iterator[Sample]:
        """Of those that the column `eased` marks, when the last has been taken."""
        marked, total = Counter[str](), 0
        try:
            for sample in samples:
                total += 1
                if cell := sample.row.get(EASED):
                    marked[cell] += 1
                yield sample
        finally:
            if marked and not self._has_warned:
                self._has_warned = True
                warn_of(marked, total)

    def _with_source(self, source: Synthesis) -> "Synthesizer":
        other = object.__new__(Synthesizer)  # Not a copy, which would keep what is cached of this source.
        other._given, other.source = self._given, source
        return other

    @cached_property
    def _trials(self) -> list[Sample]:
        return self.source.trials()

    @cached_property
    def _arrangement(self) -> Arrangement:
        files = len(self) * len(file_endings(self.options))
        return choose_arrangement(self.options.get("format", "folder"), files, 1)

    @cached_property
    def _edited_levels(self) -> EditedLevels:
        factors = self.source.sampler.design.factors
        return EditedLevels(self.source.recipe, {name: own.among.levels for name, own in factors.items()})

    @cached_property
    def _cell_reader(self) -> CellReader:
        return CellReader(self.source.recipe.transforms, self.columns)


def render_dataset(
    dataset: str | PathLike[str],
    changes: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Written:
    """Draw a stored dataset again from its rows, into a new one. This is `glyphmill render`.

    Args:
        dataset: This is the dataset's folder.
        changes: This dict has the values to change in every row, as `--set` takes them.
        progress: This function is called from time to time with the number of images done, and their total.
        **options: These are the other flags of `render`, such as `output_subdir` and `output_mask`.

    Returns:
        An object whose `folder` is that of the new dataset.

    Example:
        >>> glyphmill.render_dataset("out/codes", {"rotation": 0}, output_subdir="upright").folder.name
        'upright'
    """
    from glyphmill.dataset.sources.replay import RENDER_OPTIONS, Replay
    from glyphmill.dataset.verify.comparing import Comparison, summary

    given = {find_option(name, RENDER_OPTIONS, "render has no option"): value for name, value in options.items()}
    values = {name: RENDER_OPTIONS[name].read(value, f"--{name}") for name, value in given.items()}
    source = Replay(dataset := expanded(dataset), changes or {}, values, as_new=True)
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
