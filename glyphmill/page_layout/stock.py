"""What the recipe's texts give to the pages of one kind: batches of prose, and a specimen to choose fonts by."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from glyphmill.distributions import Uniform
from glyphmill.errors import GlyphmillError
from glyphmill.page_layout.prose import Piece, word_ends
from glyphmill.randomness import Draws
from glyphmill.rows import Rows
from glyphmill.text.digits import without_false_digits
from glyphmill.text.languages import primary
from glyphmill.text.options import MEASURES, SOURCES
from glyphmill.text.sources.corpus.source import PASSAGE
from glyphmill.text.sources.kind_texts import KindTexts
from glyphmill.text.sources.lines import signs_of
from glyphmill.text.spans import restyled
from glyphmill.text.unicode import script_of
from glyphmill.values import Spans

_PROBE, _SPECIMEN, _COMMON = 3_000, 120, 0.003  # characters, characters, and a letter's share of all
_BARREN_BATCHES = 200
_ONE_SCRIPT = {"Hira": "Hani", "Kana": "Hani"}


def for_pages(options: Mapping[str, Any]) -> Mapping[str, Any]:
    """A corpus is cut into long pieces and no word is broken, since the blocks make the lines."""
    if "corpus" not in options:
        return options
    if any(name in options for name in SOURCES if name != "corpus"):
        return {**{name: own for name, own in options.items() if name != "line_width"}, "hyphenation": 0}
    kept = {name: own for name, own in options.items() if name not in MEASURES}
    return kept | {"hyphenation": 0, "length": Uniform((1, 400))}


class Stock:
    def __init__(self, texts: KindTexts, kind: str, options: Mapping[str, Any], draws: Callable[[str], bool]) -> None:
        """`draws` says whether the fonts have all the characters of a text."""
        self._texts, self._kind, self._draws = texts, kind, draws
        self._step = PASSAGE if "corpus" in options else 1
        probe = self._columns("probe", 0, 2 * PASSAGE)["text"]
        self._mean = max(sum(map(len, probe)) / len(probe), 1)
        probe += self._columns("probe", 1, int(_PROBE / self._mean) + 1)["text"]
        self.script, self.specimen = _specimen(" ".join(filter(draws, probe)).replace("\n", " "), options)
        self.is_right_to_left = any(unicodedata.bidirectional(own) in ("R", "AL") for own in self.specimen)
        stop = signs_of(primary(options.get("language")), self.script)[1].strip()
        self._stop = stop if options.get("punctuation") and "corpus" not in options and draws(stop) else ""

    def batch(
        self, key: str, part: str | None, styled: Callable[[dict[str, Any], Draws], Rows] | None, at: int, length: int
    ) -> list[Piece]:
        """About so many characters. `part` is the page's split, which its documents must share."""
        count = math.ceil((length / self._mean + 2) / self._step) * self._step
        for attempt in range(_BARREN_BATCHES):
            columns = self._columns(own_key := f"{key} {attempt}", at, count)
            texts = [text.replace("\n", " ") for text in columns["text"]]
            spans = columns.get("spans") or [None] * count
            if styled:
                spans = styled({"text": texts, "spans": spans}, Draws(f"{own_key} {at}", np.arange(count))).column(
                    "spans"
                )
            parts = columns.get("image_split") or [None] * count
            kept = [n for n in range(count) if parts[n] in (None, part) and self._draws(texts[n])]
            if kept:
                return [Piece(self._ended(texts[n]), _within_a_text(spans[n], len(texts[n]))) for n in kept]
        raise GlyphmillError(f"Hardly any of the recipe's text can be drawn{f' in the part {part}' * bool(part)}.")

    def _columns(self, key: str, at: int, count: int) -> dict[str, list[Any]]:
        draws = Draws(f"{key} {at}", np.arange(count))
        return self._texts.choose_columns(draws, self._step == 1, [self._kind] * count)

    def _ended(self, text: str) -> str:
        """Words that were put together with some signs become a sentence."""
        if not (self._stop and text[-1].isalnum()):
            return text
        return text + without_false_digits(text[-1] + self._stop)[1:]


def _within_a_text(spans: Spans | None, length: int) -> Spans | None:
    """Without print and hand, which would each turn the whole of a paragraph into the other."""
    each = spans.by_character(length) if spans else ()
    return Spans.gathered(own and restyled(own, remove=["print", "hand"]) for own in each) or None


def _specimen(text: str, options: Mapping[str, Any]) -> tuple[str, str]:
    """The main script of the text, and a few of its words that hold its common letters."""
    letters = Counter(filter(str.isalpha, text)) or Counter(text.replace(" ", ""))
    if not letters:
        raise GlyphmillError("Hardly any of the recipe's text can be drawn.")
    scripts = Counter[str]()
    for letter, count in letters.items():
        scripts[_script(letter)] += count
    script = scripts.most_common(1)[0][0]
    wanted = {own for own, count in letters.items() if count >= _COMMON * letters.total() and _script(own) == script}
    ends: Sequence[int] = word_ends(text, options.get("language"))
    words = [text[start:end].strip() for start, end in zip([0, *ends], ends, strict=False)]
    taken: list[str] = []
    for word in sorted(words, key=lambda own: not own.isalpha()):
        if not wanted.isdisjoint(word) and len(" ".join(taken)) < _SPECIMEN:
            taken.append(word[:_SPECIMEN])
            wanted.difference_update(word)
    return script, " ".join(taken or words[:1])


def _script(letter: str) -> str:
    return _ONE_SCRIPT.get(own := script_of(letter), own)
