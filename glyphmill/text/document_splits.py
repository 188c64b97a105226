"""Train, validation and test for lines of a corpus, so that no text is in two of them."""

import hashlib
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate

from glyphmill.errors import counted, warn
from glyphmill.values import SPLITS

# The file's name, and where the line starts and ends in it, in characters.
COLUMNS = DOCUMENT, START, END = "document", "document_start", "document_end"


class DocumentSplit:
    """The documents are shuffled, laid end to end and cut at the shares: between two of them, if there are enough."""

    def __init__(self, sizes: Mapping[str, int], shares: Sequence[float], salt: str = "") -> None:
        names = sorted(sizes, key=lambda name: hashlib.sha256((salt + name).encode()).digest())
        starts = list(accumulate(map(sizes.__getitem__, names), initial=0))
        self._starts = dict(zip(names, starts, strict=False))
        self._parts = [part for part, share in zip(SPLITS, shares, strict=True) if share]
        self._cuts = [starts[-1] * reached / sum(shares) for reached in accumulate(filter(None, shares))][:-1]
        if len(names) < len(self._parts):
            warn(
                f"With {counted(len(names), 'document')} for {len(self._parts)} parts, each part is one stretch of "
                "the text. To keep chapters or articles whole, give each a file."
            )
            return
        before = 0
        for number, cut in enumerate(self._cuts):
            leaving_one_each = range(before + 1, len(names) - len(self._cuts) + number + 1)
            before = min(leaving_one_each, key=lambda at: abs(starts[at] - cut))
            self._cuts[number] = starts[before]

    def part(self, document: str, start: int, end: int) -> str | None:
        """None for a line that lies across a cut."""
        first, last = (bisect_right(self._cuts, self._starts[document] + at) for at in (start, end - 1))
        return self._parts[first] if first == last else None
