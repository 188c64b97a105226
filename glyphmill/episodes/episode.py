"""An episode, and what every endless sequence of episodes has in common."""

import itertools
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.episodes.splits import Split, read_split
from glyphmill.errors import GlyphmillError, counted, some, warn, whole
from glyphmill.randomness import Draws
from glyphmill.stages import Pixels

Indices = NDArray[np.int64]
Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Episode:
    """One few-shot task: some images to learn the classes from, and others to classify.

    In a batch of episodes, every array has one more axis in front. A notebook shows a row of images for each class.

    Attributes:
        support: These are the images to learn from, shuffled. The array is uint8, and is shaped
            (ways * shots, height, width, channels).
        support_labels: These are their classes, as numbers from 0 to ways - 1.
        query: These are the images to classify, shuffled. There are ways * queries of them.
        query_labels: These are their classes.
        classes: This array has the class that each number stands for.
        support_columns: This dict has an array for each label column that was asked for. With Episodes, its `index`
            is each image's position in the dataset.
        query_columns: This dict has the same for the queries.
        centres: With `nearest`, this array has the point round which each class's images were chosen.

    Example:
        >>> episode = glyphmill.FreshEpisodes(digits, ways=3, shots=2, split="all")[0]
        >>> episode.support.shape, episode.query_labels.shape
        ((6, 32, 32, 3), (15,))
    """

    support: Pixels
    support_labels: Indices
    query: Pixels
    query_labels: Indices
    classes: NDArray[Any]
    support_columns: Columns
    query_columns: Columns
    centres: NDArray[np.floating] | None = None

    def __repr__(self) -> str:
        *batch, ways = self.classes.shape
        shots, queries = (labels.shape[-1] // ways for labels in (self.support_labels, self.query_labels))
        name = f"Batch of {counted(batch[0], 'episode')}" if batch else "Episode"
        return f"<{name} {_task(ways, shots, queries)}, images {self.support.shape[-3:]}>"

    def _repr_png_(self) -> bytes:
        from glyphmill.showing.notebook import episode_png

        one, which = (_first(self), ", first episode") if self.classes.ndim > 1 else (self, "")
        support, query = (
            [images[labels == way] for way in range(len(one.classes))]
            for images, labels in ((one.support, one.support_labels), (one.query, one.query_labels))
        )
        return episode_png(one.classes.tolist(), support, query, repr(self).strip("<>") + which)


class EpisodeSequence(ABC):
    """Episode `i` depends on the arguments and on `i` alone."""

    classes: NDArray[Any]
    _groups: Indices  # a number for each class, which only its look-alikes share

    def __init__(self, ways: int, shots: int, queries: int, split: Split, seed: int, target: str) -> None:
        self.ways, self.shots = whole("ways", ways, 1), whole("shots", shots, 1)
        self.queries = whole("queries", queries, 1)
        self.split, self._choice = read_split(split, target)
        self._key = f"episodes {whole('seed', seed, 0)} {self.split}"

    def __repr__(self) -> str:
        task, classes = _task(self.ways, self.shots, self.queries), counted(len(self.classes), "class", "classes")
        return f"<{type(self).__name__} {task}, from {classes}, split {self.split}>"

    def __getitem__(self, index: int | slice) -> Episode:
        """One episode, or the batch of those that a slice names."""
        if isinstance(index, slice):
            if index.stop is None:
                raise IndexError("There is no last episode, so a slice needs an end, as in episodes[:100].")
            return self.batch(range(index.start or 0, index.stop, 1 if index.step is None else index.step))
        return _first(self.batch([index]))

    def __iter__(self) -> Iterator[Episode]:
        """Without end."""
        return map(self.__getitem__, itertools.count())

    def batch(self, indices: Iterable[int]) -> Episode:
        """Make several episodes together, which is faster than making them one by one.

        Args:
            indices: These are the numbers of the episodes, from 0.

        Returns:
            An Episode in which every array has one more axis in front.
        """
        wanted = list(map(operator.index, indices))
        if not wanted or min(wanted) < 0:
            raise IndexError("A batch takes at least one episode, and episodes are numbered from 0, without end.")
        draws = Draws(self._key, np.array(wanted, np.int64))
        return self._batch(draws, self._classes_of(draws))

    def _classes_of(self, draws: Draws) -> Indices:
        """A class that looks like an earlier one of its episode gives way to one that looks like none."""
        classes = distinct(draws.uniform("classes", self.ways), len(self.classes))
        clashing = np.flatnonzero((np.diff(np.sort(self._groups[classes])) == 0).any(1))
        for at in clashing:
            others = draws.only(np.array([at])).uniform("other classes", len(self.classes))[0].argsort(kind="stable")
            queue = np.concatenate([classes[at], others])
            classes[at] = queue[np.sort(np.unique(self._groups[queue], return_index=True)[1])[: self.ways]]
        return classes

    @abstractmethod
    def _batch(self, draws: Draws, classes: Indices) -> Episode:
        """`classes` holds positions in `self.classes`, shaped (episodes, ways)."""

    def _use_classes(self, classes: NDArray[Any], looks: NDArray[Any]) -> None:
        """Classes with equal `looks` never meet in an episode."""
        self.classes, self._groups = classes, np.unique(looks, return_inverse=True)[1]
        if (unlike := len(np.unique(looks))) < self.ways:
            advice = "" if self.split == "all" else ' split="all" takes every class.'
            part = "the split" if self._choice else f"split {self.split}"
            counted = ", with look-alikes counted once" * (unlike < len(classes))
            raise GlyphmillError(f"{self.ways} ways need as many classes, and {part} has {unlike:,}{counted}.{advice}")

    def _keep_classes(self, kept: NDArray[np.bool_], fault: str) -> None:
        shown = some([repr(name) for name in self.classes[~kept].tolist()])
        message = f"{(~kept).sum():,} of {len(kept):,} classes have {fault}: {shown}."
        if len(np.unique(self._groups[kept])) < self.ways:
            raise GlyphmillError(f"{message} That leaves too few for {self.ways} ways.")
        if not kept.all():
            warn(f"{message} They are left out.")
        self.classes, self._groups = self.classes[kept], self._groups[kept]

    def _assembled(
        self,
        draws: Draws,
        classes: Indices,
        examples: Indices,
        images: Pixels,
        columns: Mapping[str, NDArray[Any]],
        centres: NDArray[np.floating] | None = None,
    ) -> Episode:
        """`examples` holds positions in the images and columns, shaped (episodes, ways, shots + queries)."""
        parts: dict[str, Any] = {}
        for name, own in (("support", examples[..., : self.shots]), ("query", examples[..., self.shots :])):
            order = draws.uniform(name, own[0].size).argsort(kind="stable")
            rows = np.take_along_axis(own.reshape(order.shape), order, 1)
            parts[name], parts[f"{name}_labels"] = images[rows], order // own.shape[2]
            parts[f"{name}_columns"] = {column: values[rows] for column, values in columns.items()}
        return Episode(**parts, classes=self.classes[classes], centres=centres)


def distinct(fractions: NDArray[np.floating], among: int | Indices) -> Indices:
    """Along the last axis, numbers below `among` without replacement. Its cost does not depend on `among`."""
    count = fractions.shape[-1]
    picks = (fractions * (np.asarray(among)[..., None] - np.arange(count))).astype(np.int64)
    # Each pick counts among what the earlier ones left, so it steps over them, the latest first.
    for at in range(count - 2, -1, -1):
        later = picks[..., at + 1 :]
        later += later >= picks[..., at, None]
    return picks


def _first(batch: Episode) -> Episode:
    def first(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: column[0] for name, column in value.items()}
        return None if value is None else value[0]

    return Episode(**{name: first(value) for name, value in vars(batch).items()})


def _task(ways: int, shots: int, queries: int) -> str:
    return f"with {counted(ways, 'way')}, {counted(shots, 'shot')} and {counted(queries, 'query', 'queries')}"
