"""A stretch of a document as running text, with the places where a line may end."""

import re
from bisect import bisect_left, bisect_right

from glyphmill.text.labels import MAX_TEXT, SOFT_HYPHEN
from glyphmill.text.markup import PARAGRAPH_END, read_markup
from glyphmill.text.sources.corpus.documents import Document
from glyphmill.text.spans import moved
from glyphmill.text.unicode import UNSPACED_SCRIPTS, is_in, line_breaks, pattern, word_spans
from glyphmill.values import Span, Spans

# What the breaker must see on either side of a place, above all to find the words of Thai or Khmer.
_CONTEXT = 100
_LENGTH = 2 * MAX_TEXT + 5 * _CONTEXT
# With the full-width signs of Chinese and Japanese, and the signs that part words in Ethiopic and Tibetan.
UNSPACED = (
    "[" + "".join(rf"\p{{sc={own}}}" for own in sorted(UNSPACED_SCRIPTS)) + "\u3001-\u30ff\uff01-\uff65\u1361\u0f0b]"
)
_NO_BREAK_SPACES = "\xa0\u2007\u202f"
_SIGNS_OF_ANY_SCRIPT = "“”‘’—…·"
_GAPS = re.compile(r"[\s\ufeff]{2,}|[^\S \u3000]|\ufeff")

_CUT_TAG = re.compile(r"<[^<>\s]{0,30}\Z")


class Stretch:
    """Its text has one space for each gap, and a line feed only at the end of a paragraph."""

    def __init__(self, document: Document, offset: int, language: str | None, markup: bool = False) -> None:
        first = max(0, offset - _CONTEXT - MAX_TEXT * markup)  # An opening tag may be so far back.
        raw = document.text(first, offset + _LENGTH)
        self.is_last = first + len(raw) == document.size
        self._styles: list[Span | None] = []  # of each character, where there is markup
        if markup:
            raw = raw if self.is_last else _CUT_TAG.sub("", raw)
            read = read_markup(raw, document.name, language, is_whole=False)
            read = [own for own in read if first + own.at >= offset - _CONTEXT]
            self.text, places = _tidied("".join(own.shown for own in read), 0)
            self._styles = [read[at].span for at in places[:-1]]
            self._offsets = [*(first + read[at].at for at in places[:-1]), first + len(raw)]
        else:
            self.text, self._offsets = _tidied(raw, first)
        # A soft hyphen is no break by itself, since the line must then show a hyphen.
        self.breaks = [at for at in line_breaks(self.text, language) if self.text[at - 1] != SOFT_HYPHEN]
        self.breaks = [0, *self.breaks[: bisect_left(self.breaks, len(self.text))], len(self.text)]
        self.paragraph_ends = [found.end() for found in re.finditer("\n", self.text)]

    def place(self, offset: int) -> int:
        """In its text, of an offset in the document."""
        return bisect_left(self._offsets, offset)

    def offset(self, place: int) -> int:
        return self._offsets[place]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Of a line in the document, without the spaces round it."""
        line = self.text[start:end]
        return self._offsets[end - len(line.lstrip())], self._offsets[start + len(line.rstrip()) - 1] + 1

    def styled(self, start: int, end: int, label: str) -> Spans | None:
        """The spans of the label that was made of this part."""
        spans = Spans.gathered(self._styles[start:end])
        return moved(spans, self.text[start:end], label) if spans else None

    def break_from(self, place: int) -> int:
        return self.breaks[bisect_left(self.breaks, min(place, len(self.text)))]

    def ends_after(self, place: int) -> list[int]:
        """Where a line that starts there may end."""
        reach = min(place + MAX_TEXT, len(self.text) - (not self.is_last))
        return self.breaks[bisect_right(self.breaks, place) : bisect_right(self.breaks, reach)]

    def no_break_spaces_after(self, place: int) -> list[int]:
        """The end of each that a line from there can reach."""
        return [place + found.end() for found in re.finditer("\xa0(?=.)", self.text[place : place + MAX_TEXT])]

    def word_at(self, place: int) -> tuple[int, int]:
        """The breaks on either side of the character there."""
        after = bisect_right(self.breaks, place)
        return self.breaks[after - 1], self.breaks[after]

    def has_room_after(self, place: int) -> bool:
        """For a line of any length."""
        return place < len(self.text) - (0 if self.is_last else MAX_TEXT + _CONTEXT)


def word_count(line: str, language: str | None) -> int:
    if line.isascii() or not pattern(UNSPACED).search(line):
        return len(line.split())
    return sum(line[start].isalnum() for start, _ in word_spans(line, language))


def _tidied(raw: str, first: int) -> tuple[str, list[int]]:
    """With the offset in the document of each character, and of the end."""
    parts, offsets, done = [], list[int](), 0
    for gap in _GAPS.finditer(raw):
        start, stop = gap.span()
        kept = _in_place_of(gap[0].replace("\ufeff", ""), raw[max(0, start - 2) : start], raw[stop : stop + 1])
        parts += [raw[done:start], kept]
        offsets += range(first + done, first + start + len(kept))
        done = stop
    return "".join([*parts, raw[done:]]), [*offsets, *range(first + done, first + len(raw) + 1)]


def _in_place_of(gap: str, before: str, after: str) -> str:
    if not (gap and before):
        return ""
    if PARAGRAPH_END.search(gap):
        return "\n"
    if "\n" not in gap:
        return " " if gap.strip(_NO_BREAK_SPACES) else "\xa0"
    # The file's own lines were broken here, and a break takes the place of a space only where words have spaces.
    in_a_word = before[-1] == SOFT_HYPHEN or (before[0].isalpha() and before[-1] in "-\u2010")
    sides = (before[-1] + after).strip(_SIGNS_OF_ANY_SCRIPT)
    return "" if in_a_word or (sides and all(is_in(side, UNSPACED) for side in sides)) else " "
