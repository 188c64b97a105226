"""Episodes from a finite set of images, held in one array."""

import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.dataset.columns import Names, listed
from glyphmill.episodes.arrays import Arrays, Dataset, load_arrays
from glyphmill.episodes.episode import Episode, EpisodeSequence, Indices, distinct
from glyphmill.episodes.splits import Split, kept_classes
from glyphmill.errors import GlyphmillError
from glyphmill.randomness import Draws
from glyphmill.synthesizer import Synthesizer
from glyphmill.text.look_alikes import COLUMN, look_of


class Episodes(EpisodeSequence):
    """Few-shot tasks from a fixed set of images.

    `episodes[i]` is an Episode, and depends only on the images, the arguments and `i`. There is no last episode.

    Args:
        source: This is an Arrays, a Synthesizer, or the folder of a stored dataset.
        ways: Each episode has this many classes.
        shots: Each class has this many support images.
        queries: Each class has this many query images.
        split: This chooses the classes. It is "train", "validation", "test" or "all", a list of classes, or a dict
            such as `{"text_set": ["greek"]}`.
        seed: Another seed gives other episodes, from the same classes.
        target: The values of this column are the classes.
        columns: These label columns are handed out with the images.
        nearest: The images of a class are chosen to be close together in these numeric columns.
        apart: The support and the queries of a class share no value of this column.

    Attributes:
        classes: This array has all the classes of the split.

    Example:
        >>> digits = glyphmill.Synthesizer(preset="meta3", dict="ascii_digits", count=6)
        >>> glyphmill.Episodes(digits, split="all").batch(range(4)).query.shape
        (4, 25, 32, 32, 3)
    """

    def __init__(
        self,
        source: Arrays | Synthesizer | Dataset,
        ways: int = 5,
        shots: int = 1,
        queries: int = 5,
        *,
        split: Split = "train",
        seed: int = 0,
        target: str = "text",
        columns: Names = (),
        nearest: Names = (),
        apart: str | None = None,
    ) -> None:
        super().__init__(ways, shots, queries, split, seed, target)
        columns, nearest = listed(columns), listed(nearest)
        if nearest and apart:
            raise GlyphmillError("Give nearest or apart, not both: each chooses a class's examples in its own way.")
        if not isinstance(source, Arrays):
            source = load_arrays(source, [target, *columns, *nearest, *listed(apart), *self._choice])
        self.arrays = source
        self._columns = {name: source[name] for name in (*columns, *nearest, *listed(apart))}
        self._columns["index"] = np.arange(len(source))
        self._vectors = np.column_stack([_numeric(source, name) for name in nearest]) if nearest else None
        self._apart = None if apart is None else np.unique(_labels(source, apart), return_inverse=True)[1]
        self._ordered = apart is not None and _labels(source, apart).dtype.kind in "iuf"

        classes, looks, self._members = self._classes(target)
        self._use_classes(classes, looks)
        needed = self.shots + self.queries
        self._keep(lambda rows: len(rows) >= needed, f"fewer than {needed} different images")
        if apart:
            self._keep(lambda rows: len(self._cuts(rows, 0)[1]) > 0, f"too few images with different {apart}")
        self._sizes = np.array(list(map(len, self._members)))
        self._starts, self._rows = np.cumsum(self._sizes) - self._sizes, np.concatenate(self._members)

    def _classes(self, target: str) -> tuple[NDArray[Any], NDArray[Any], list[Indices]]:
        values, images = _labels(self.arrays, target), self.arrays.images
        rows = np.flatnonzero(~np.isnan(values) if values.dtype.kind == "f" else values != "")
        classes, numbers = np.unique(values[rows], return_inverse=True)
        members = np.split(rows[numbers.argsort(kind="stable")], np.cumsum(np.bincount(numbers))[:-1])
        looks = self._looks(classes, rows, numbers)
        names = self._choice or self.arrays.columns.keys() & {"split"}
        columns = {name: _labels(self.arrays, name)[rows] for name in names}
        wanted = np.flatnonzero(kept_classes(self.split, self._choice, target, columns, classes, numbers, looks))
        # A recipe with few random factors draws the same picture twice, and a query must not be a copy of the support.
        unique = [{hashlib.sha1(images[row].tobytes()).digest(): row for row in members[at]} for at in wanted]
        return classes[wanted], looks[wanted], [np.array(list(own.values())) for own in unique]

    def _looks(self, classes: NDArray[Any], rows: Indices, numbers: Indices) -> NDArray[Any]:
        """From the texts, since older and merged datasets lack the column. Fonts or writers have no look-alikes."""
        columns = self.arrays.columns
        if (texts := columns.get("text")) is None:
            return classes
        own = rows[np.unique(numbers, return_index=True)[1]]
        if (texts[own][numbers] != texts[rows]).any() or len(set(texts[own])) < len(classes):
            return classes
        named = columns[COLUMN][own].tolist() if COLUMN in columns else [""] * len(own)
        return np.array([name or look_of(str(text)) for name, text in zip(named, texts[own], strict=True)], str)

    def _keep(self, suits: Callable[[Indices], bool], fault: str) -> None:
        kept = np.array(list(map(suits, self._members)))
        self._keep_classes(kept, fault)
        self._members = [self._members[at] for at in np.flatnonzero(kept)]

    def _batch(self, draws: Draws, classes: Indices) -> Episode:
        fractions = draws.uniform("examples", self.ways, self.shots + self.queries)
        centres = None
        if self._vectors is not None:
            nearest, centres = self._nearest(self._vectors, draws, classes)
            examples = np.take_along_axis(nearest, fractions.argsort(kind="stable"), -1)
        elif self._apart is not None:
            examples = self._kept_apart(draws, classes, fractions)
        else:
            examples = self._rows[self._starts[classes, None] + distinct(fractions, self._sizes[classes])]
        return self._assembled(draws, classes, examples, self.arrays.images, self._columns, centres)

    def _nearest(self, vectors: NDArray[Any], draws: Draws, classes: Indices) -> tuple[Indices, NDArray[Any]]:
        """The paper's Algorithm 2: the examples nearest to a uniform point in each class's bounding box."""
        centres = draws.uniform("centre", self.ways, vectors.shape[1])
        offsets = draws.uniform("ties", self.ways)
        nearest = np.empty((*classes.shape, self.shots + self.queries), np.int64)
        sizes = self._sizes[classes]
        for size in np.unique(sizes):
            own = sizes == size
            # Each list starts at a random example, so that ties do not always go to the same ones.
            places = (np.arange(size) + (offsets[own, None] * size).astype(np.int64)) % size
            rows = self._rows[self._starts[classes[own], None] + places]
            points = vectors[rows]
            low, high = points.min(1), points.max(1)
            centres[own] = low + centres[own] * (high - low)
            order = np.square(points - centres[own, None]).sum(2).argsort(kind="stable")
            nearest[own] = np.take_along_axis(rows, order[:, : nearest.shape[2]], 1)
        return nearest, centres

    def _kept_apart(self, draws: Draws, classes: Indices, fractions: NDArray[Any]) -> Indices:
        turns, choices = draws.uniform("turn", self.ways), draws.uniform("cut", self.ways)
        examples = np.empty(fractions.shape, np.int64)
        for at in np.ndindex(classes.shape):
            rows, cuts = self._cuts(self._members[classes[at]], float(turns[at]))
            if not len(cuts):
                rows, cuts = self._cuts(rows, 0)
            cut = cuts[int(choices[at] * len(cuts))]
            examples[at][: self.shots] = rows[distinct(fractions[at][: self.shots], cut)]
            examples[at][self.shots :] = rows[cut + distinct(fractions[at][self.shots :], len(rows) - cut)]
        return examples

    def _cuts(self, rows: Indices, turn: float) -> tuple[Indices, Indices]:
        """The examples with equal values together, and the places between values that leave enough on both sides.

        `turn` picks the order: up or down for numbers, and which comes first for names.
        """
        assert self._apart is not None
        ranks = np.unique(self._apart[rows], return_inverse=True)[1]
        orders: list[NDArray[Any]]
        if self._ordered:
            orders = [ranks, -ranks][:: 1 if turn < 0.5 else -1]
        else:
            shuffled = Draws(str(turn), ranks).uniform("order")
            by_size = np.bincount(ranks)[ranks] * len(rows) + ranks
            orders = [shuffled] if turn else [by_size, -by_size]
        for keys in orders:
            order = keys.argsort(kind="stable")
            cuts = np.flatnonzero(np.diff(keys[order])) + 1
            if len(cuts := cuts[(cuts >= self.shots) & (cuts <= len(rows) - self.queries)]):
                break
        return rows[order], cuts


def _labels(arrays: Arrays, name: str) -> NDArray[Any]:
    """One value for each image. A colour is text here, such as '(255, 0, 0)'."""
    if (column := arrays[name]).ndim == 1:
        return column
    lists = ([f"{number:.10g}" for number in own if number == number] for own in column.tolist())
    return np.array([f"({', '.join(own)})" if own else "" for own in lists], str)


def _numeric(arrays: Arrays, name: str) -> NDArray[np.float64]:
    column = arrays[name]
    try:
        numbers = column.astype(np.float64)
    except ValueError as error:
        raise GlyphmillError(f"nearest needs numbers, and column {name} has text: {error}.") from None
    if len(empty := np.nonzero(~np.isfinite(numbers))[0]):
        raise GlyphmillError(f"nearest needs a number for every image, and column {name} has none in row {empty[0]}.")
    return numbers
