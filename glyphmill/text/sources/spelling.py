"""What changes in texts once they are chosen: native digits, vowel marks, and signs that few of the fonts have."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.errors import describe_character, some, warn
from glyphmill.randomness import Draws
from glyphmill.text.digits import NativeDigits, has_own_digits
from glyphmill.text.sources.common import Source
from glyphmill.text.sources.patterns import Pattern
from glyphmill.text.vowel_marks import VowelMarks

# Of the fonts that draw a letter, the share that draw a sign too.
ShareWith = Callable[[str, str], float]
_STAND_INS = {
    **dict.fromkeys("“”„«»「」", '"'),
    **dict.fromkeys("°ºª", ""),
    **dict(zip("’–٫٬٪[]@&", "'-.,%()--", strict=True)),
}
_ENOUGH_FONTS = 0.5  # A sign that fewer have is as much rarer, so that it at most doubles the part of those fonts.


class Spelling:
    def __init__(self, options: Mapping[str, Any], sources: Sequence[Source]) -> None:
        language, share = options.get("language", "en"), options.get("native_digits")
        held = set().union(*(source.characters for source in sources))
        adapting = set().union(*(source.characters for source in sources if adapts(source)))
        has_digits = not set("0123456789").isdisjoint(adapting if share is None else held)
        self._digits = NativeDigits(language, share) if has_digits and share != 0 and has_own_digits(language) else None
        self._marks = VowelMarks(options.get("vowel_marks", ()), language, held)
        native = self._digits.characters(held) if self._digits else set()
        typed = {sign for own in sources if isinstance(own, Pattern) and own.adapts for sign in own.pattern}
        signs = sorted((adapting | native) - typed)
        self._stand_ins = {sign: own for sign in signs if (own := _stand_in(sign)) is not None}
        self._scarce: list[tuple[str, float]] = []  # each with how often it stays
        self.characters = native | self._marks.characters | set("".join(self._stand_ins.values()))  # that it may add
        self.changes_text = bool(self._digits or self._marks.characters)
        self.settings = {
            "native_digits": self._digits and [language, share],
            "vowel_marks": self._marks.characters and self._marks.amounts,
        }

    def heed_fonts(self, share_with: ShareWith, examples: Sequence[str]) -> None:
        if lacking := [mark for mark in sorted(self._marks.characters) if not share_with("", mark)]:
            named = some(list(map(describe_character, lacking)), 2)
            warn(f"--vowel_marks: no font draws {named}, so texts that get such a mark are drawn again.")
        letter = "".join(own for own, _ in Counter(filter(str.isalpha, "".join(examples))).most_common(1))
        shares = ((sign, share_with(letter, sign) / _ENOUGH_FONTS) for sign in self._stand_ins)
        self._scarce = [(sign, share) for sign, share in shares if share < 1]

    def of_words(
        self, words: list[str], adapting: NDArray[np.bool_], counts: NDArray[np.int64], draws: Draws
    ) -> list[str]:
        """`counts` says how many go to each line. All those of a line get the same digits and signs."""
        if not (self._digits or self._scarce):
            return words
        words = list(words)
        if digits := self._digits:
            native = np.repeat(draws.uniform("native_digits") < digits.share, counts)
            for at in np.flatnonzero(native & (adapting | digits.is_asked_for)).tolist():
                words[at] = digits.written(words[at])
        fractions = np.repeat(draws.uniform("scarce signs"), counts)
        for at in np.flatnonzero(adapting).tolist():
            for sign, share in self._scarce:
                if sign in words[at] and fractions[at] >= share:
                    words[at] = words[at].replace(sign, self._stand_ins[sign]).strip()
        return words

    def of_lines(self, texts: list[str], draws: Draws) -> list[str]:
        return self._marks.choose(texts, draws) if self._marks.characters else texts


def adapts(source: Source) -> bool:
    return isinstance(source, Pattern) and source.adapts


def _stand_in(sign: str) -> str | None:
    return "" if unicodedata.category(sign) == "Sc" else _STAND_INS.get(sign)
