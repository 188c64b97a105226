"""The recipe's own texts as one running text, from which a page's blocks take what they need."""

import re
from collections.abc import Callable
from typing import NamedTuple

from glyphmill.text.digits import reads_as_one_number
from glyphmill.text.sources.corpus.stretches import UNSPACED
from glyphmill.text.unicode import is_in, pattern, word_spans
from glyphmill.values import Span, Spans

_LOOSE_SIGNS = r"[\s,.;:!?،؛؟、。，：；！？।۔]+"
_LONGEST_WORD, _WORTH_KEEPING, _BATCH, _BATCH_OF_WORDS = 30, 100, 1_500, 500  # characters


class Piece(NamedTuple):
    text: str
    spans: Spans | None = None


Batch = Callable[[int, int], list[Piece]]  # by its number, and how many characters are wanted


class Prose:
    def __init__(self, batch: Batch, language: str | None) -> None:
        self._batch, self._language, self._batches = batch, language, 0
        self._text, self._styles = "", list[Span | None]()

    def peek(self, length: int) -> Piece:
        """At least so many characters, up to the end of a word."""
        while len(self._text) <= length + _LONGEST_WORD:
            for piece in self._batch(self._batches, max(length, _BATCH)):
                gap = _gap(self._text[-8:], piece.text)
                self._text += gap + piece.text
                self._styles += [None] * len(gap) + (piece.spans or Spans()).by_character(len(piece.text))
            self._batches += 1
        if (end := self._text.find(" ", length, length + _LONGEST_WORD)) < 0:
            ahead = word_spans(self._text[: length + _LONGEST_WORD], self._language)
            end = max((start for start, _ in ahead if start >= length), default=length + _LONGEST_WORD)
        styles = self._styles[:end]
        return Piece(self._text[:end], Spans.gathered(styles) if any(styles) else None)

    def take(self, length: int) -> None:
        length = len(self._text) - len(self._text[length:].lstrip())
        self._text, self._styles = self._text[length:], self._styles[length:]


class Words:
    """For short texts, each of which begins with one of the recipe's own."""

    def __init__(self, batch: Batch, language: str | None) -> None:
        self._batch, self._language, self._batches = batch, language, 0
        self._waiting: list[str] = []

    def take(self, count: int) -> str:
        """Without the signs at their ends."""
        taken = ""
        while count > 0:
            if not self._waiting:
                self._waiting = [own.text for own in reversed(self._batch(self._batches, _BATCH_OF_WORDS))]
                self._batches += 1
            ends = word_ends(text := self._waiting.pop(), self._language)[:count]
            if len(rest := text[ends[-1] :]) > _WORTH_KEEPING:
                self._waiting.append(pattern(f"^{_LOOSE_SIGNS}").sub("", rest) or rest)
            part = pattern(f"{_LOOSE_SIGNS}$").sub("", text[: ends[-1]]) or text[: ends[-1]]
            taken, count = taken + _gap(taken[-8:], part) + part, count - len(ends)
        return taken


def word_ends(text: str, language: str | None) -> list[int]:
    if text.isascii() or not pattern(UNSPACED).search(text):
        return [found.end() for found in re.finditer(r"\S+", text)]
    return [end for start, end in word_spans(text, language) if text[start].isalnum()] or [len(text)]


def _gap(before: str, after: str) -> str:
    if not before or (before[-1].isascii() and after[0].isascii()):
        return " " * bool(before)
    is_closed_up = is_in(before[-1], UNSPACED) and is_in(after[0], UNSPACED) and not is_in(after[0], r"\p{sc=Thai}")
    return "" if is_closed_up and not reads_as_one_number(before, after) else " "
