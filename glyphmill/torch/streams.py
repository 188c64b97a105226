"""A map-style and an endless dataset of (image, label) pairs, drawn on demand."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.utils.data import Dataset, IterableDataset

from glyphmill.dataset.columns import known_names
from glyphmill.drawing.sample import Sample
from glyphmill.episodes.arrays import pixels_of
from glyphmill.errors import GlyphmillError, whole
from glyphmill.randomness import Draws
from glyphmill.synthesizer import Synthesizer
from glyphmill.text.options import MAX_COUNT
from glyphmill.torch.processes import collector_paused, enter_worker, group_place, launcher_place
from glyphmill.values import SPLITS

MAX_WORKERS = 1024
_BLOCK, _MOST_MISSED, _ATTEMPTS = 256, 10_000, 50
_SPLIT = "image_split"

Target = str | Callable[[Sample], Any]
Item = tuple[torch.Tensor, Any]


class _Drawing:
    def __init__(self, samples: Synthesizer, target: Target = "text", classes: Iterable[Any] | None = None) -> None:
        if not isinstance(samples, Synthesizer):
            raise GlyphmillError(f"{type(self).__name__} draws from a Synthesizer. load_arrays reads stored datasets.")
        if not callable(target):
            known_names([target], samples.columns)
        self.samples, self._target = samples, target
        self._numbers = None if classes is None else {name: at for at, name in enumerate(classes)}
        # One for each worker, in shared memory: workers hold copies of the dataset, which may outlive an epoch.
        self._epochs = torch.zeros(MAX_WORKERS, dtype=torch.int64).share_memory_()

    def __repr__(self) -> str:
        target = getattr(self._target, "__name__", "a function") if callable(self._target) else self._target
        return f"<{type(self).__name__} of {self.samples!r}, labelled by {target}>"

    def set_epoch(self, epoch: int) -> None:
        """Choose the draws of the next pass over the loader. The call reaches persistent workers too.

        Args:
            epoch: This is the number of the pass, from 0.
        """
        self._epochs.fill_(whole("epoch", epoch, 0))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._epochs.share_memory_()  # Plain pickling makes a private copy.

    def _items(self, samples: Sequence[Sample]) -> list[Item]:
        images: list[torch.Tensor] = []
        for _, alike in itertools.groupby(map(pixels_of, samples), np.shape):
            floats = np.array(list(alike)).transpose(0, 3, 1, 2).astype(np.float32, order="C")
            floats /= 255
            images += map(torch.from_numpy, floats)
        return list(zip(images, map(self._label, samples), strict=True))

    def _label(self, sample: Sample) -> Any:
        label = self._target(sample) if callable(self._target) else sample.row.get(self._target)
        if self._numbers is None:
            return label
        if label not in self._numbers:
            raise GlyphmillError(f"The label {label!r} is not among the classes given.")
        return self._numbers[label]


class SampleDataset(_Drawing, Dataset):
    """A map-style PyTorch dataset of `(image, label)` pairs, which are drawn on demand.

    Item `i` is `samples[i]`, until `set_epoch` asks for other draws of the same recipe. An image is a float32 tensor
    from 0 to 1, with its channels first.

    Args:
        samples: This Synthesizer is the recipe.
        target: The label is the value of this column, or what this function makes of the Sample.
        classes: These are all the possible labels. With them, a label is given as its position among them.

    Example:
        >>> image, label = SampleDataset(digits, classes="0123456789")[59]
        >>> tuple(image.shape), label
        ((3, 32, 32), 9)
    """

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, index: int) -> Item:
        return self.__getitems__([index])[0]

    @collector_paused()
    def __getitems__(self, indices: Sequence[int]) -> list[Item]:
        enter_worker()
        epoch = int(self._epochs[0])
        drawn = (self.samples.fresh(f"epoch {epoch}") if epoch else self.samples).take(indices)
        if epoch and "corpus" in self.samples.options and _SPLIT in self.samples.columns:
            drawn = list(map(partial(self._in_its_part, epoch), indices, drawn))
        return self._items(drawn)

    def _in_its_part(self, epoch: int, index: int, sample: Sample) -> Sample:
        """Or else an index that was picked for training would bring the documents that are kept for testing."""
        first = self.samples[index]
        others = (self.samples.fresh(f"epoch {epoch} attempt {at}")[index] for at in range(_ATTEMPTS))
        return next((own for own in itertools.chain([sample], others) if own.row[_SPLIT] == first.row[_SPLIT]), first)


class SampleStream(_Drawing, IterableDataset):
    """An endless PyTorch dataset of `(image, label)` pairs, in random order.

    Each worker, each rank and each pass over the loader has draws of its own. An image is a float32 tensor from 0 to 1,
    with its channels first.

    Args:
        samples: This Synthesizer is the recipe.
        target: The label is the value of this column, or what this function makes of the Sample.
        classes: These are all the possible labels. With them, a label is given as its position among them.
        split: If the recipe has the column `image_split`, as with `hold_out`, only this part is drawn. None draws all.

    Example:
        >>> from torch.utils.data import DataLoader
        >>> images, angles = next(iter(DataLoader(SampleStream(digits, "rotation"), batch_size=8)))
        >>> tuple(images.shape), tuple(angles.shape)
        ((8, 3, 32, 32), (8,))
    """

    def __init__(
        self,
        samples: Synthesizer,
        target: Target = "text",
        classes: Iterable[Any] | None = None,
        *,
        split: str | None = "train",
    ) -> None:
        super().__init__(samples, target, classes)
        if split not in (None, *SPLITS):
            raise GlyphmillError(f"split is one of {', '.join(SPLITS)} or None, and not {split!r}.")
        if split in SPLITS[1:] and _SPLIT not in samples.columns:
            raise GlyphmillError(f"The recipe has no {split} part. Give it image_split or hold_out.")
        self._split = split if _SPLIT in samples.columns else None
        self._place: tuple[int, int] | None = None
        self._size = min(_BLOCK, samples.block_size)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_place": group_place() or self._place}

    def __iter__(self) -> Iterator[Item]:
        worker = enter_worker()
        rank, _ = group_place() or self._place or launcher_place()
        epoch = int(self._epochs[worker])
        self._epochs[worker] = epoch + 1
        names = (f"rank {rank} worker {worker} epoch {epoch} block {block}" for block in itertools.count())
        return self._until_barren(map(self._block, names))

    def _until_barren(self, blocks: Iterable[list[Item]]) -> Iterator[Item]:
        missed = 0
        for block in blocks:
            if (missed := 0 if block else missed + self._size) > _MOST_MISSED:
                raise GlyphmillError(f"None of {missed:,} images of the recipe is in its {self._split} part.")
            yield from block

    @collector_paused()
    def _block(self, name: str) -> list[Item]:
        # Every position in a block has indices of its own, among which any text can come up.
        positions, each = np.arange(self._size), MAX_COUNT // self._size
        indices = positions * each + Draws(f"{self.samples.seed} {name}", positions).below("index", each)
        drawn = self.samples.fresh(name).drawn(indices.tolist())
        return self._items([own for own in drawn if not self._split or (own.row[_SPLIT] or SPLITS[0]) == self._split])
