"""The source of text whose images, in runs of twenty, are consecutive lines of a corpus."""

import copy
import math
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import accumulate, islice
from typing import Any, NamedTuple

import numpy as np

from glyphmill.distributions import Uniform, bounds
from glyphmill.errors import warn
from glyphmill.randomness import Draws, each_image, progress
from glyphmill.system.file_cache import sha256_of
from glyphmill.text.casing import Casing
from glyphmill.text.document_splits import COLUMNS, DocumentSplit
from glyphmill.text.labeller import Labeller
from glyphmill.text.labels import MAX_TEXT, SOFT_HYPHEN
from glyphmill.text.options import MEASURES
from glyphmill.text.sources.common import Bounds, Columns, report_ill_formed
from glyphmill.text.sources.corpus.cutting import Cutter, Goal, Size
from glyphmill.text.sources.corpus.documents import read_documents
from glyphmill.text.sources.corpus.hyphenation import HYPHEN, patterns_file
from glyphmill.text.sources.corpus.stretches import Stretch
from glyphmill.values import Spans

PASSAGE = 20  # lines
# A corpus of so few characters is read from its start, for so many lines.
SMALL, OPENING = 12_000, 20 * PASSAGE
_USUAL_WIDTH, _USUAL_HYPHENATION = Uniform((10.0, 30.0)), 0.4
_MISSES = 100  # words in a row with which no line can begin, after which a passage is given up
_MISSES_OF_A_STRETCH = 10  # To read one takes as long.
_EXAMPLES = 256
# Steps of this share of a circle fall evenly round it, however many are taken.
_GOLDEN, _CIRCLE = 0x9E3779B97F4A7C15, 2**64
WidthOf = Callable[[str, Draws], float]  # in ems, as the one image of the draws would show it


class Line(NamedTuple):
    text: str = ""
    document: str | None = None
    start: int | None = None
    end: int | None = None
    part: str | None = None
    spans: Spans | None = None


class Corpus:
    name = "corpus"

    def __init__(self, options: Mapping[str, Any], labeller: Labeller) -> None:
        self._documents, found, sha256 = read_documents(options["corpus"])
        self._starts = list(accumulate((document.size for document in self._documents), initial=0))
        self._language, self._key, self._count = options.get("language"), "", options.get("count", 1)
        self._width_of: WidthOf = _rough_width
        self._markup = bool(options.get("markup"))
        self._measures_in_fonts = "line_width" in options
        self._sizes = [options.get(name, math.inf) for name in MEASURES]
        if options.keys().isdisjoint(MEASURES):
            self._sizes[-1] = _USUAL_WIDTH
        least, most = zip(*((0, own) if own == math.inf else bounds(own) for own in self._sizes), strict=True)

        self._hyphenation = options.get("hyphenation", _USUAL_HYPHENATION)
        patterns = patterns_file(self._language) if self._hyphenation else None
        hyphenates = bool(self._hyphenation and (patterns or SOFT_HYPHEN in found))
        self._cutter = Cutter(Size(*least), Size(*most), self._language, hyphenates, labeller)
        if options.get("hyphenation") and not hyphenates:
            cause = f"{self._language} has no patterns for it" if self._language else "no --language is given"
            warn(f"--hyphenation does nothing, since {cause} and the corpus has no soft hyphens.")

        self._split = None
        if "image_split" in options:
            sizes = {document.name: document.size for document in self._documents}
            self._split = DocumentSplit(sizes, options["image_split"])
        self.columns = [*COLUMNS, *(["image_split"] if self._split else [])]
        visible = {own for own in found - {SOFT_HYPHEN, "\ufeff"} if not own.isspace() or own == "\u3000"}
        self.characters = visible | {" "} | ({HYPHEN} if hyphenates else set())
        if self._markup:  # by its escapes and small capitals
            self.characters |= {*"<>", *Casing(["upper"], self._language).characters(visible)}
        self.code_points: Bounds = int(least[0]) or 2, MAX_TEXT
        self.content = (
            f"{sha256} {least} {most} {self._language} {self._hyphenation} {patterns and sha256_of(patterns)}"
        ) + " markup" * self._markup

    def look_over(self) -> None:
        """Report what is drawn again."""
        report_ill_formed(self.choose(Draws("examples", np.arange(_EXAMPLES)))["text"], "lines of --corpus")

    def for_run(self, key: str, width_of: WidthOf) -> "Corpus":
        """`key` is that of the run's first attempts. Any other gives lines from elsewhere."""
        other = copy.copy(self)
        other._key, other._width_of = key, width_of if self._measures_in_fonts else _rough_width
        return other

    def choose(self, draws: Draws) -> Columns:
        total, indices = self._starts[-1], draws.indices.tolist()
        opening = OPENING if total <= SMALL and draws.key == self._key else 0
        passages: dict[int, int] = defaultdict(int)  # from the index of each one's first line to the last one wanted
        for index in indices:
            first = 0 if index < opening else index - index % PASSAGE
            passages[first] = max(passages[first], index)
        turn = int(Draws(draws.key, np.zeros(1, np.int64)).uniform("corpus").item() * _CIRCLE)
        lines: dict[int, Line] = {}
        for first, last in passages.items():
            place = 0 if first < opening else (turn + first // PASSAGE * _GOLDEN) % _CIRCLE * total // _CIRCLE
            passage = np.arange(first, last + 1)
            goals = self._goals(Draws(draws.key, passage, progress(passage, self._count)))
            lines.update(enumerate(islice(self._lines_from(place, goals), len(goals)), first))
        *cells, spans = zip(*(lines.get(index, Line()) for index in indices), strict=True)
        columns = dict(zip(["text", *self.columns], map(list, cells), strict=False))
        return columns | {"text_set": [self.name] * len(indices)} | ({"spans": list(spans)} if self._markup else {})

    def _goals(self, draws: Draws) -> list[Goal]:
        sizes = (each_image(draws.value(n, own), len(draws)) for n, own in zip(MEASURES, self._sizes, strict=True))
        hyphens = (draws.uniform("hyphenation") < self._hyphenation).tolist()
        return [
            Goal(Size(*size), hyphens[at], partial(self._width, draws, at))
            for at, size in enumerate(zip(*sizes, strict=True))
        ]

    def _width(self, draws: Draws, at: int, text: str) -> float:
        return self._width_of(text, draws.only(np.array([at])))

    def _lines_from(self, place: int, goals: list[Goal]) -> Iterator[Line]:
        """`place` counts the characters of all documents. The last document is followed by the first."""
        number = bisect_right(self._starts, place) - 1
        offset, may_start, done, misses = place - self._starts[number], False, 0, 0
        while misses < _MISSES:
            document = self._documents[number]
            stretch = Stretch(document, offset, self._language, self._markup)
            start = stretch.place(offset) if may_start else stretch.break_from(stretch.place(offset))
            while start < len(stretch.text) and misses < _MISSES:
                text, end = self._cutter.cut(stretch, start, goals[done])
                span = stretch.span(start, end)
                part = self._split.part(document.name, *span) if self._split else None
                if text and (part or not self._split):
                    yield Line(text, document.name, *span, part, stretch.styled(start, end, text))
                    done, misses = done + 1, -1
                start, misses = end, misses + 1
                if not stretch.has_room_after(start):
                    break
            may_start, misses = start < len(stretch.text), misses + _MISSES_OF_A_STRETCH
            number, offset = (
                ((number + 1) % len(self._documents), 0) if stretch.is_last else (number, stretch.offset(start))
            )


def _rough_width(text: str, _draws: Draws) -> float:
    """Whatever the font: an em for a wide character, and half of one for another that is no mark."""
    if text.isascii():
        return len(text) / 2
    return sum(1 if unicodedata.east_asian_width(c) in "WF" else (unicodedata.category(c) != "Mn") / 2 for c in text)
