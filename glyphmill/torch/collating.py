"""Batches of images whose widths vary, and labels in the form that CTC takes."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import torch

from glyphmill.errors import GlyphmillError, describe_character
from glyphmill.page import TEXTS
from glyphmill.synthesizer import Synthesizer
from glyphmill.text.visual_order import in_visual_order, label_direction
from glyphmill.torch.streams import Item
from glyphmill.values import Colour, Vector

BLANK = 0


class PaddedBatch(NamedTuple):
    """The named tuple that `collate` returns.

    Attributes:
        images: This tensor is shaped (batch, channels, height, width). Images are padded with zeros, to the right and
            below.
        widths: These are the widths before padding.
        labels: Numbers and colours come as one tensor, and other labels as a list.

    Example:
        >>> images, widths, labels = batch
        >>> images.shape[-1] == int(widths.max())
        True
    """

    images: torch.Tensor
    widths: torch.Tensor
    labels: Any

    def __repr__(self) -> str:
        return f"<PaddedBatch of images {tuple(self.images.shape)}>"


class CtcBatch(NamedTuple):
    """The named tuple that a CtcCollate returns.

    Attributes:
        images: These are the padded images, as in a PaddedBatch.
        widths: These are the widths before padding.
        texts: These are the labels, each from left to right.
        targets: This tensor has the classes of all the texts' characters, end to end.
        target_lengths: This tensor has the length of each text.

    Example:
        >>> batch = next(iter(DataLoader(SampleDataset(words), batch_size=2, collate_fn=ctc)))
        >>> batch.targets.tolist(), batch.target_lengths.tolist()
        ([1, 4, 2, 3, 3], [1, 4])
    """

    images: torch.Tensor
    widths: torch.Tensor
    texts: list[str]
    targets: torch.Tensor
    target_lengths: torch.Tensor

    def __repr__(self) -> str:
        return f"<CtcBatch of images {tuple(self.images.shape)}, with {len(self.targets):,} targets>"


def collate(items: Sequence[Item]) -> PaddedBatch:
    """Make one batch of images that differ in size. Give it to a DataLoader as `collate_fn`.

    Args:
        items: These are the `(image, label)` pairs.

    Returns:
        A PaddedBatch.

    Example:
        >>> words = glyphmill.Synthesizer(text=["a", "mill"], size=32)
        >>> batch = next(iter(DataLoader(SampleDataset(words), batch_size=2, collate_fn=collate)))
        >>> batch.labels
        ['a', 'mill']
    """
    images, labels = zip(*items, strict=True)
    padded = images[0].new_zeros(len(images), *map(max, zip(*(image.shape for image in images), strict=True)))
    for room, image in zip(padded, images, strict=True):
        room[:, : image.shape[1], : image.shape[2]] = image
    widths = torch.tensor([image.shape[2] for image in images])
    are_lists = all(isinstance(label, Colour | Vector) for label in labels) and len(set(map(len, labels))) == 1
    if are_lists or all(isinstance(label, int | float) for label in labels):
        return PaddedBatch(padded, widths, torch.tensor(labels))
    return PaddedBatch(padded, widths, list(labels))


class CtcCollate:
    """A collate function that also encodes the texts for the CTC loss, with which text recognizers are trained.

    Calling it on `(image, text)` pairs gives a CtcBatch. A network reads its columns from left to right, so a
    right-to-left text is put in that order.

    Args:
        samples: This Synthesizer is the recipe. It must draw one horizontal line in each image.
        characters: These are the characters that the network can output. Without it, they are all that the recipe has.

    Attributes:
        characters: Class `k` is `characters[k - 1]`, and class 0 is CTC's blank.

    Example:
        >>> ctc = CtcCollate(words)
        >>> ctc.characters, ctc.class_count
        ('ailm', 5)
    """

    def __init__(self, samples: Synthesizer, characters: Iterable[str] | None = None) -> None:
        self.characters = "".join(dict.fromkeys("".join(samples.characters if characters is None else characters)))
        self._numbers = {character: at for at, character in enumerate(self.characters, BLANK + 1)}
        options = samples.options
        has_lines = "wrap" in options or "\n" in samples.characters or TEXTS in samples.columns
        if has_lines or options.get("direction") == "vertical":
            raise GlyphmillError("CTC reads one horizontal line, and this recipe draws several, or vertical text.")
        is_visual = label_direction(options) is not None
        self._direction = None if is_visual else label_direction(options | {"label_order": "visual"})

    def __repr__(self) -> str:
        return f"<CtcCollate of {len(self.characters):,} characters and the blank>"

    @property
    def class_count(self) -> int:
        """This is the size of the network's output layer: the characters and the blank."""
        return len(self.characters) + 1

    def __call__(self, items: Sequence[Item]) -> CtcBatch:
        images, widths, texts = collate(items)
        if not all(isinstance(text, str) for text in texts):
            raise GlyphmillError("CtcCollate takes texts: give the dataset no target and no classes.")
        if self._direction:
            texts = [in_visual_order(text, self._direction) for text in texts]
        if unknown := set("".join(texts)) - self._numbers.keys():
            raise GlyphmillError(f"A label holds {describe_character(min(unknown))}, which the characters lack.")
        targets = torch.tensor([self._numbers[character] for text in texts for character in text])
        return CtcBatch(images, widths, texts, targets, torch.tensor(list(map(len, texts))))

    def decode(self, scores: torch.Tensor, lengths: torch.Tensor) -> list[str]:
        """Read texts from a network's output, by taking the best class at each step.

        Args:
            scores: This tensor is shaped (steps, batch, classes).
            lengths: This tensor says how many steps count for each image.

        Returns:
            A list of texts, each from left to right.
        """
        paths = (path[:length] for path, length in zip(scores.argmax(2).T.tolist(), lengths.tolist(), strict=True))
        return ["".join(self.characters[at - 1] for at, _ in groupby(path) if at != BLANK) for path in paths]
