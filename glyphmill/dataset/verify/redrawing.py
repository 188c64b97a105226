"""Comparing stored images with what their rows draw. This needs nothing to have been recorded about them."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from glyphmill.dataset.decoding import if_whole
from glyphmill.dataset.encoding import ENCODERS
from glyphmill.dataset.part import Part
from glyphmill.dataset.sources.replay import Block, Replay
from glyphmill.errors import GlyphmillError

# Other versions of the libraries, or another processor, move a level by less than this.
_SAME_LEVEL = 32


def differing(part: Part, options: Mapping[str, Any]) -> Iterator[str]:
    """A message for each file that shows something else than its row says."""
    source = Replay(part.folder, {}, options)
    with source.each_block(partial(_differing, source, part), options.get("nb_processes")) as messages:
        yield from chain.from_iterable(messages)


def _differing(source: Replay, part: Part, block: Block) -> list[str]:
    samples, rows = list(chain.from_iterable(source.samples(block))), list(map(source.table.cells, block))
    return [
        f"{row[column]} in {part.folder} is not what its row draws."
        for column in part.file_columns
        for row, drawn in zip(rows, ENCODERS[column](samples, source.recipe.values["extension"]), strict=True)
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
