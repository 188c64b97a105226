"""Why an image that `render` draws is not the one that was stored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from glyphmill.dataset.arrangement import index_in
from glyphmill.dataset.decoding import if_whole
from glyphmill.dataset.encoding import encode_images
from glyphmill.dataset.sources.replay import Replay
from glyphmill.dataset.sources.stored_table import StoredRow
from glyphmill.drawing.sample import Sample
from glyphmill.errors import GlyphmillError

_EDITED = "the row was edited"
_SPOILED = "the stored file is missing or has changed"
_EASED = "a value was eased anew, to keep the label true"
_UNKNOWN = "the processor differs, a file of glyphmill was edited, or a plug-in does not repeat itself"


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
