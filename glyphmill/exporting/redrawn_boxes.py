"""The boxes of a dataset that stored none: its rows are drawn again."""

from collections.abc import Collection, Generator, Mapping
from functools import partial
from itertools import chain, compress
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.dataset.decoding import decoded
from glyphmill.dataset.reading import StoredDataset
from glyphmill.dataset.sources.replay import Block, Replay
from glyphmill.drawing.sample import boxes_of
from glyphmill.errors import GlyphmillError
from glyphmill.exporting.writer import Boxes
from glyphmill.stages import Pixels

# JPEG, a palette and other versions of the libraries move a grey level by less than this.
_SAME_LEVEL = 48
Flags = NDArray[np.bool_]
Drawn = tuple[Pixels, Flags, Boxes]  # its grey levels, where its text is, and its boxes


def redrawn_boxes(
    dataset: StoredDataset, options: Mapping[str, Any], levels: Collection[str], wanted: Flags
) -> Generator[Boxes | None, None, None]:
    """One for each row. None if it is not wanted, or its stored text is not just where the row draws it today."""
    folders = [dataset.folder] if dataset.manifest else [part.folder for part in dataset.parts]
    rows = dataset.rows()
    for folder in folders:
        try:
            source = Replay(folder, {}, options)
        except GlyphmillError as error:
            raise GlyphmillError(f"{folder} holds no boxes, and its rows cannot be drawn again. {error}") from None
        with source.each_block(partial(_drawn, source, levels, wanted), options.get("nb_processes")) as blocks:
            for drawn, row in zip(chain.from_iterable(blocks), rows, strict=False):
                yield drawn[2] if drawn and _is_as_stored(dataset, row, *drawn[:2]) else None
        wanted = wanted[source.count :]


def _drawn(source: Replay, levels: Collection[str], of_all: Flags, block: Block) -> list[Drawn | None]:
    wanted = of_all[[row.position for row in block]]
    samples = source.samples(list(compress(block, wanted))) if any(wanted) else []
    greys = (np.asarray(sample.image.convert("RGB").convert("L")) for sample in samples)
    drawn = zip(greys, (_near_the_text(own.mask_pixels) for own in samples), boxes_of(samples, levels), strict=True)
    return [next(drawn) if own else None for own in wanted]


def _is_as_stored(dataset: StoredDataset, row: Mapping[str, str], grey: Pixels, near: Flags) -> bool:
    stored = np.asarray(decoded(dataset.file(row), row["image_name"]).convert("L"), np.int16)
    return bool(stored.shape == grey.shape and abs(stored - grey)[near].max() <= _SAME_LEVEL)


def _near_the_text(mask: Pixels) -> Flags:
    """Its ink and a rim of ground. What another version drew further off, such as other lines, moves no box."""
    return cv2.dilate(mask, np.ones((3, 3), np.uint8)) >= mask.max() / 4
