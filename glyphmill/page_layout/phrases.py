"""A template's own texts: fixed ones with fields in braces, and patterns."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from glyphmill.page_layout.dice import Dice
from glyphmill.text.digits import NativeDigits, has_own_digits
from glyphmill.text.sources.patterns import Pattern

Phrase = tuple[str, ...]  # fixed text and the names of fields in turn
_PART = re.compile(r"\{\{|\}\}|\{([^{}]+)\}|([{}])")


def phrase_of(text: str) -> Phrase:
    """Raises ValueError."""
    parts, done = [""], 0
    for found in _PART.finditer(text):
        if found[2]:
            raise ValueError(f"a {found[2]} stands alone. A field is written {{name}}, and a brace is written twice")
        parts[-1] += text[done : found.start()] + ("" if found[1] else found[0][0])
        parts += [found[1].strip(), ""] if found[1] else []
        done = found.end()
    parts[-1] += text[done:]
    return tuple(parts)


class Patterns:
    """Those of one run, each parsed once."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._language, share = options.get("language"), options.get("native_digits")
        self._known: dict[str, Pattern] = {}
        has_digits = self._language and share != 0 and has_own_digits(self._language)
        self._digits = NativeDigits(str(self._language), share) if has_digits else None

    @property
    def characters(self) -> set[str]:
        return set[str]().union(*(own.characters for own in self._known.values()))

    def parsed(self, pattern: str) -> Pattern:
        if pattern not in self._known:
            self._known[pattern] = Pattern(pattern, self._language)
        return self._known[pattern]

    def text(self, patterns: Sequence[str], dice: Dice) -> str:
        own = self.parsed(dice.one_of(patterns))
        text = own.text_from(iter(dice.fraction, -1))
        return self.in_digits(text, dice) if own.adapts or (self._digits and self._digits.is_asked_for) else text

    def in_digits(self, text: str, dice: Dice) -> str:
        """A page keeps to one kind of digits."""
        return self._digits.written(text) if self._digits and dice.held("digits") < self._digits.share else text
