"""The boxes of a dataset that stored none: its rows are drawn again."""

from collections.abc import Generator, Mapping
from functools import partial
from itertools import chain
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.dataset.decoding import decoded
from glyphmill.dataset.reading import StoredDataset
from glyphmill.dataset.sources.replay import Block, Replay
from glyphmill.errors import GlyphmillError
from glyphmill.exporting.writer import Boxes
from glyphmill.stages import Pixels

# JPEG, a palette and other versions of the libraries move a grey level by less than this.
_SAME_LEVEL = 48


def redrawn_boxes(dataset: StoredDataset, options: Mapping[str, Any]) -> Generator[Boxes | None, None, None]:
    """One for each row. None where the stored image does not have its text just where the row draws it today."""
    folders = [dataset.folder] if dataset.manifest else [part.folder for part in dataset.parts]
    rows = dataset.rows()
    for folder in folders:
        try:
            source = Replay(folder, {}, options)
        except GlyphmillError as error:
            raise GlyphmillError(f"{folder} holds no boxes, and its rows cannot be drawn again. {error}") from None
        with source.each_block(partial(_drawn, source), options.get("nb_processes")) as blocks:
            for (grey, near, boxes), row in zip(chain.from_iterable(blocks), rows, strict=False):
                stored = np.asarray(decoded(dataset.file(row), row["image_name"]).convert("L"), np.int16)
                yield boxes if stored.shape == grey.shape and abs(stored - grey)[near].max() <= _SAME_LEVEL else None


def _drawn(source: Replay, block: Block) -> list[tuple[Pixels, NDArray[np.bool_], Boxes]]:
    samples = source.samples(block)
    return [(np.asarray(s.image.convert("RGB").convert("L")), _near_the_text(s.mask_pixels), s.boxes) for s in samples]


def _near_the_text(mask: Pixels) -> NDArray[np.bool_]:
    """Its ink and a rim of ground. What another version drew further off, such as other lines, moves no box."""
    return cv2.dilate(mask, np.ones((3, 3), np.uint8)) >= mask.max() / 4
