"""Comparing stored images with what their rows draw. This needs nothing to have been recorded about them."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from glyphmill.dataset.decoding import if_whole
from glyphmill.dataset.encoding import ENCODERS
from glyphmill.dataset.part import Part
from glyphmill.dataset.sources.replay import Block, Replay
from glyphmill.dataset.stores.common import Cells
from glyphmill.errors import GlyphmillError
from glyphmill.system.workers import in_order

# Other versions of the libraries, or another processor, move a level by less than this.
_SAME_LEVEL = 32


def differing(part: Part, options: Mapping[str, Any]) -> Iterator[str]:
    """A message for each file that shows something else than its row says."""
    source = Replay(part.folder, {}, options)
    size, workers = source.block_size_and_workers(options.get("nb_processes"))
    rows = part.numbered_rows()
    tasks = ((block, list(islice(rows, len(block)))) for _, block in source.blocks(0, size))
    with closing(in_order(partial(_differing, source, part), tasks, workers)) as results:
        for messages in results:
            yield from messages


def _differing(source: Replay, part: Part, task: tuple[Block, list[Cells]]) -> list[str]:
    samples = [sample for batch in source.samples(task[0]) for sample in batch]
    return [
        f"{row[column]} in {part.folder} is not what its row draws."
        for column in part.file_columns
        for row, drawn in zip(task[1], ENCODERS[column](samples, source.recipe.values["extension"]), strict=True)
        if _differs(part, row[column], column, drawn)
    ]


def _differs(part: Part, name: str, column: str, drawn: bytes) -> bool:
    """A file that is missing or damaged has been reported as that."""
    try:
        stored = part.file(name, column)
    except (GlyphmillError, OSError):
        return False
    if stored == drawn or (theirs := if_whole(stored)) is None or (ours := if_whole(drawn)) is None:
        return False
    if theirs.size != ours.size:
        return True
    if column == "cluster_mask_name":
        return bool(np.mean(np.asarray(theirs.convert("I")) != np.asarray(ours.convert("I"))) > 0.01)
    one, other = (np.asarray(image.convert("RGB"), np.int16) for image in (theirs, ours))
    return bool(abs(one - other).max() > _SAME_LEVEL)
