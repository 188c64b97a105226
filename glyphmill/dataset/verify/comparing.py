"""Comparing stored images with what their rows draw: which differ, for `verify`, and why, for `render`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from glyphmill.dataset.arrangement import index_in
from glyphmill.dataset.decoding import if_whole
from glyphmill.dataset.encoding import ENCODERS, encode_images
from glyphmill.dataset.part import Part
from glyphmill.dataset.sources.replay import Block, Replay
from glyphmill.dataset.sources.stored_table import StoredRow
from glyphmill.drawing.sample import Sample
from glyphmill.errors import GlyphmillError

_EDITED = "the row was edited"
_SPOILED = "the stored file is missing or has changed"
_EASED = "a value was eased anew, to keep the label true"
_UNKNOWN = "the processor differs, a file of glyphmill was edited, or a plug-in does not repeat itself"
# Other versions of the libraries, or another processor, move a level by less than this.
_SAME_LEVEL = 32


class Comparison:
    def __init__(self, source: Replay) -> None:
        self._table, self._extension = source.table, source.stored_extension
        self._encodes_otherwise = source.recipe.values["extension"] != source.stored_extension
        self._otherwise = f"it was made with {source.other_makers}" if source.other_makers else _UNKNOWN

    def __call__(self, block: Sequence[StoredRow], samples: Sequence[Sample], images: Sequence[bytes]) -> Iterator[str]:
        """The cause for each image that differs."""
        images = encode_images(samples, self._extension) if self._encodes_otherwise else images
        return filter(None, map(self._cause, block, samples, images))

    def _cause(self, row: StoredRow, sample: Sample, drawn: bytes) -> str:
        part = self._table.parts[row.part]
        name = dict(zip(self._table.header, row.cells, strict=True)).get("image_name", "")

        def was_written(data: bytes) -> bool:
            return part.checksums.usable and not part.checksums.differences(index_in(name), None, {"image_name": data})

        if part.is_packed and was_written(drawn):
            return ""  # Left unopened, a damaged database cannot stop the command that mends it.
        try:
            stored = part.file(name, "image_name")
        except (GlyphmillError, OSError):
            return _EDITED if row.is_edited else _SPOILED
        if stored == drawn or _same_pixels(stored, drawn):
            return ""
        if row.is_edited:
            return _EDITED
        if part.checksums.usable and not was_written(stored):
            return _SPOILED
        return f"{self._otherwise}, and {_EASED}" if sample.eased else self._otherwise


def _same_pixels(one: bytes, other: bytes) -> bool:
    first, second = if_whole(one), if_whole(other)
    if first is None or second is None:
        return False
    return first.size == second.size and first.convert("RGBA").tobytes() == second.convert("RGBA").tobytes()


def summary(dataset: Path, differing: Counter[str], total: int) -> str:
    causes = "; ".join(f"{count:,} because {cause}" for cause, count in differing.most_common())
    return f"{differing.total():,} of {total:,} images differ from those stored in {dataset}: {causes}."


def differing(part: Part, options: Mapping[str, Any]) -> Iterator[str]:
    """A message for each file that shows something else than its row says."""
    source = Replay(part.folder, {}, options)
    with source.each_block(partial(_differing, source, part), options.get("nb_processes")) as messages:
        yield from chain.from_iterable(messages)


def _differing(source: Replay, part: Part, block: Block) -> list[str]:
    samples, rows = source.samples(block), list(map(source.table.cells, block))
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
