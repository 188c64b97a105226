"""The styles of a text's spans: where they may begin and end, and how they follow a text that is rewritten."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence

from glyphmill.text.labels import MAX_TEXT
from glyphmill.text.unicode import grapheme_spans, is_ignorable, is_in, is_mark, pattern
from glyphmill.values import Span, Spans

STYLES = (
    "bold", "italic", "size", "small_caps", "superscript", "subscript", "underline", "strike", "print", "hand",
    "borrowed",
)  # fmt: skip
RIVALS = {"superscript": "subscript", "subscript": "superscript", "print": "hand", "hand": "print"}
LEAST_SIZE, MOST_SIZE = 0.5, 2
# What a style must not part: joined letters as in Arabic, stacked consonants, and a Thai vowel and its letter.
_BOUND = (
    r"(?<=[\p{jt=D}\p{jt=L}\p{jt=C}]\p{jt=T}*)(?=[\p{jt=D}\p{jt=R}\p{jt=C}])"
    r"|(?<=[\p{InSC=Virama}\p{InSC=Invisible_Stacker}\p{Logical_Order_Exception}\u200d])(?=\p{L})"
)
# Small, these capitals are their own small letters.
_ALIKE_IN_BOTH_CASES = "COSUVWXZΙΚΟΠΤВГДЖЗИКЛМНОПСТХЦЧШЩЪЫЬЭЮЯ"
# Raised or lowered, these are each other.
_TOLD_BY_HEIGHT = r"[\s.,·_¯‚„\p{Quotation_Mark}]"


def restyled(span: Span | None, add: Iterable[str] = (), remove: Collection[str] = ()) -> Span | None:
    """A style takes the place of its rival. None for a span that has no style left."""
    span = span or Span(0, 0)
    names = {*span.styles.split(), *(add := set(add))}.difference(remove, map(RIVALS.get, add))
    return span._replace(styles=" ".join(name for name in STYLES if name in names)) if names else None


def checked(spans: Spans) -> Spans:
    """As a user may have edited them, with their styles put in order."""
    start = 0
    for span in spans:
        if not start <= span.start < span.end <= MAX_TEXT:
            raise ValueError(f"they must lie in order between 0 and {MAX_TEXT:,}, and may not overlap")
        start = span.end
    return Spans(map(_with_known_styles, spans))


def _with_known_styles(span: Span) -> Span:
    names = span.styles.split()
    if unknown := [name for name in names if name not in STYLES]:
        raise ValueError(f"{unknown[0]} is no style. The styles are {', '.join(STYLES)}")
    if both := [name for name in names if RIVALS.get(name) in names]:
        raise ValueError(f"a span cannot be both {both[0]} and {RIVALS[both[0]]}")
    if not LEAST_SIZE <= span.size <= MOST_SIZE or ("size" in names) != (span.size != 1):
        raise ValueError(f"the style size goes with a size from {LEAST_SIZE} to {MOST_SIZE} other than 1")
    return restyled(span) or span


def names_in(spans: Spans | None) -> str | None:
    used = {name for span in spans or () for name in span.styles.split()}
    return " ".join(name for name in STYLES if name in used) or None


def shows_its_case(word: str) -> bool:
    """Whether its letters, at any size, can be told to be capitals or small ones."""
    letters = (letter for letter in unicodedata.normalize("NFD", word) if letter.upper() != letter.lower())
    return any(letter.upper() not in _ALIKE_IN_BOTH_CASES for letter in letters)


def settled(text: str, spans: Spans) -> Spans | None:
    """Grown to what can only be set whole, and without the styles that would show nothing or another text."""
    each = spans.by_character(len(text))
    for start, stop in _inseparable(text):
        own = next(filter(None, each[start:stop]), None)
        if own and "small_caps" in own.styles and not text[start].isupper():
            own = restyled(own, remove=["small_caps"])
        each[start:stop] = [own] * (stop - start)
    for span in Spans.gathered(each):
        part, own = text[span.start : span.end], each[span.start]
        if all(is_in(character, _TOLD_BY_HEIGHT) for character in part):
            own = restyled(own, remove=["superscript", "subscript"])
        if part.isspace() and not all(each[max(span.start - 1, 0) : span.end + 1]):
            own = None
        each[span.start : span.end] = [own] * len(part)
    return Spans.gathered(each) or None


def _inseparable(text: str) -> Iterator[tuple[int, int]]:
    bound, start = set() if text.isascii() else {found.start() for found in pattern(_BOUND).finditer(text)}, 0
    for _, stop in grapheme_spans(text):
        if stop not in bound:
            yield start, stop
            start = stop


def with_the_rest(spans: Spans, length: int) -> Spans:
    """Beside handwritten spans the rest is print, and beside printed ones alone it is handwritten."""
    if not (makers := {"print", "hand"}.intersection((names_in(spans) or "").split())):
        return spans
    rest = ["print" if "hand" in makers else "hand"]
    each = spans.by_character(length)
    return Spans.gathered(own if own and makers & {*own.styles.split()} else restyled(own, rest) for own in each)


def moved(spans: Spans, old: str, new: str) -> Spans | None:
    """For a text that was put in another case or normal form, or that gained or lost signs, marks and spaces."""
    if new == old:
        return settled(new, spans)
    was, each = spans.by_character(len(old)), list[Span | None]([None] * len(new))
    before, at = _spelled_out(old), 0
    for position, character in _spelled_out(new):
        while at < len(before) and before[at][1] != character and _may_go(before[at][1], character):
            at += 1
        if at < len(before) and (before[at][1] == character or (character.isalnum() and before[at][1].isalnum())):
            each[position], at = was[before[at][0]], at + 1
        elif 0 < at < len(before) and was[before[at - 1][0]] == was[before[at][0]]:  # It is new, inside a span.
            each[position] = was[before[at][0]]
    return settled(new, Spans.gathered(each))


def of_a_line(words: Sequence[str], spans: Sequence[Spans | None], line: str) -> Spans | None:
    """Of a line that was made of these words, each with its own spans."""
    each = [
        own for word, of_it in zip(words, spans, strict=True) for own in (of_it or Spans()).by_character(len(word) + 1)
    ]
    return moved(Spans.gathered(each), " ".join(words), line) if any(spans) else None


def _spelled_out(text: str) -> Sequence[tuple[int, str]]:
    """Without case or marks, each with the position that it comes from."""
    parts = ((at, unicodedata.normalize("NFD", character.casefold())) for at, character in enumerate(text))
    return [(at, part) for at, own in parts for part in own if not (is_mark(part) or is_ignorable(part))]


def _may_go(character: str, next_kept: str) -> bool:
    return not character.isalnum() and next_kept.isalnum()
