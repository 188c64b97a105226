"""--pattern: dates, prices, names and the user's own."""

import threading
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from glyphmill.errors import GlyphmillError, suggestion, warn
from glyphmill.randomness import Draws
from glyphmill.text.invisibles import invisible_in
from glyphmill.text.labeller import Labeller
from glyphmill.text.labels import checked_label, normal_form
from glyphmill.text.languages import is_english
from glyphmill.text.sources.common import Bounds, Columns, report_ill_formed
from glyphmill.text.sources.pattern_syntax import Parser, Part
from glyphmill.text.sources.words.lists import built_in_words
from glyphmill.text.syllables import is_sign

_EXAMPLES, _REMEMBERED = 256, 30_000


class Pattern:
    def __init__(self, pattern: str, language: str | None) -> None:
        from glyphmill.text.sources.named.catalogue import NAMES, adapts

        self._language = language
        if pattern.replace("_", "").isalpha() and pattern not in NAMES:
            if hint := suggestion(pattern, NAMES):
                raise GlyphmillError(f"There is no pattern {pattern}.{hint} For the word itself, write ({pattern}).")
            if pattern.isascii() and pattern.islower():
                warn(f"There is no pattern {pattern}, so that word itself is drawn. The names are {', '.join(NAMES)}.")
        self.is_named = pattern in NAMES
        self.name = pattern if self.is_named else "pattern"
        self.pattern = f"<{pattern}>" if self.is_named else "".join(checked_label(c, "--pattern") for c in pattern)
        part = _parsed(self.pattern, language)
        self.characters = set(part.characters)
        self.code_points: Bounds = part.shortest, part.longest
        adapting = sorted(name for name in part.names if adapts(name, language))
        self.adapts = bool(adapting)  # to the language's digits, and to the signs of the fonts
        self.content = f"{self.pattern} {is_english(language) and 'date' in part.names}"
        # What follows varies with the versions of wordfreq, Babel and glyphmill.
        if not is_english(language) and "word" in part.names:
            self.content += built_in_words("everyday", language).content
        self.content += "".join(text for name in adapting for text in _examples(f"<{name}>", language))

    def look_over(self, labeller: Labeller) -> None:
        """Report what its labels lose, and what is drawn again."""
        if not any(is_sign(character) or invisible_in(character) for character in self.characters):
            return
        texts = _examples(self.pattern, self._language)
        labels = list(map(labeller.shown, texts))
        labeller.count("".join(sorted({c for c in self.pattern if not any(c in label for label in labels)})), "")
        self.characters |= set("".join(labels))
        report_ill_formed(labels, f"texts of --pattern {self.pattern[:40]}")

    def choose(self, draws: Draws) -> Columns:
        texts = _remembering()(self.pattern, self._language, draws)
        return {"text": list(texts), "text_set": [self.name] * len(draws)}

    def text_from(self, fractions: Iterator[float]) -> str:
        return normal_form(_parsed(self.pattern, self._language).write(fractions))


def _asked(pattern: str, language: str | None, draws: Draws) -> tuple[object, ...]:
    return pattern, language, draws.key, draws.indices.astype(np.int64).tobytes()


@cache
def _remembering() -> Callable[[str, str | None, Draws], tuple[str, ...]]:
    """Every set-up tries the same examples several times, and the studio sets up again after each change."""
    from cachetools import FIFOCache, cached

    return cached(FIFOCache(_REMEMBERED, lambda texts: 1 + len(texts)), _asked, threading.Lock())(_texts)


def _texts(pattern: str, language: str | None, draws: Draws) -> tuple[str, ...]:
    part = _parsed(pattern, language)
    return tuple(normal_form(part.write(iter(own.tolist()))) for own in draws.uniform("pattern", part.steps))


def _examples(pattern: str, language: str | None) -> tuple[str, ...]:
    return _remembering()(pattern, language, Draws("examples", np.arange(_EXAMPLES)))


@cache
def _parsed(pattern: str, language: str | None) -> Part:
    """Kept out of the Pattern, as functions made here would not pickle."""
    from glyphmill.text.sources.named.catalogue import named_parts

    return Parser(pattern, named_parts(language)).whole()
