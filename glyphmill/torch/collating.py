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
    images: torch.Tensor  # (batch, channels, tallest, widest)
    widths: torch.Tensor  # before padding
    labels: Any

    def __repr__(self) -> str:
        return f"<PaddedBatch of images {tuple(self.images.shape)}>"


class CtcBatch(NamedTuple):
    images: torch.Tensor
    widths: torch.Tensor
    texts: list[str]  # from left to right
    targets: torch.Tensor  # the texts' code points end to end, numbered from 1
    target_lengths: torch.Tensor

    def __repr__(self) -> str:
        return f"<CtcBatch of images {tuple(self.images.shape)}, with {len(self.targets):,} targets>"


def collate(items: Sequence[Item]) -> PaddedBatch:
    """Images are padded with zeros, to the right and below. Numbers become a tensor, and other labels a list."""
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
    """A collate function for a recipe's texts. Class 0 is the blank, and class `k` is `characters[k - 1]`.

    A network reads its columns from left to right, so right-to-left text is put in that order.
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
        """With the blank."""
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
        """The best path of (steps, batch, classes) scores, as texts from left to right."""
        paths = (path[:length] for path, length in zip(scores.argmax(2).T.tolist(), lengths.tolist(), strict=True))
        return ["".join(self.characters[at - 1] for at, _ in groupby(path) if at != BLANK) for path in paths]
