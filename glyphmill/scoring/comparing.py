"""How a guess is held against its label, and what is counted of the differences."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from glyphmill.dataset.columns import is_number
from glyphmill.text.unicode import grapheme_spans, pattern

_BREAK = re.compile(r"\r\n|[\t\n\r]")


@dataclass(frozen=True)
class Comparison:
    ignore_case: bool = False
    ignore_spaces: bool = False
    ignore_punctuation: bool = False
    graphemes: bool = False
    of_classes: bool = False  # The labels are no texts but the values of another column, each right or wrong whole.

    def plain(self, text: str) -> str:
        if self.of_classes and is_number(text):
            return f"{float(text):.15g}"
        text = unicodedata.normalize("NFC", _BREAK.sub(" ", text))
        if self.ignore_case:
            text = unicodedata.normalize("NFC", text.casefold())
        if self.ignore_punctuation:
            text = pattern(r"[\p{P}\p{S}]+").sub("", text)
        return "".join(text.split()) if self.ignore_spaces else text.strip()

    def characters(self, plain: str) -> Sequence[str]:
        if self.of_classes:
            return [plain]
        return [plain[start:stop] for start, stop in grapheme_spans(plain)] if self.graphemes else plain


class Marks:
    """The guesses marked, one by one. None is a missing guess, which is wrong and lacks every character."""

    def __init__(self, labels: Sequence[str], guesses: Sequence[str | None], comparison: Comparison) -> None:
        self.occurrences, self.misread = Counter[str](), Counter[str]()  # of the labels' characters
        self.confusions = Counter[tuple[str, str]]()  # '' is no character
        self.words = self.word_edits = 0
        self.right = np.zeros(len(labels), bool)
        self.edits, self.lengths = np.zeros((2, len(labels)), np.int64)
        for at, (label, guess) in enumerate(zip(labels, guesses, strict=True)):
            self._mark(at, comparison.plain(label), guess and comparison.plain(guess), comparison)

    def _mark(self, at: int, label: str, guess: str | None, comparison: Comparison) -> None:
        wanted, words = comparison.characters(label), label.split()
        self.occurrences.update(wanted)
        self.lengths[at], self.words = len(wanted), self.words + len(words)
        if guess == label:
            self.right[at] = True
            return
        given = comparison.characters(guess) if guess else ""
        self.word_edits += Levenshtein.distance(words, (guess or "").split())
        self.edits[at] = len(edits := Levenshtein.editops(wanted, given))
        for edit in edits:
            lost = "" if edit.tag == "insert" else wanted[edit.src_pos]
            self.misread[lost] += 1
            if guess is not None:
                self.confusions[lost, "" if edit.tag == "delete" else given[edit.dest_pos]] += 1
