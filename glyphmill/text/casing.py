"""--case: each text is put in upper, lower, title or sentence case."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from glyphmill.randomness import Draws
from glyphmill.text.case_rules import lower, title, upper
from glyphmill.text.labels import normal_form
from glyphmill.text.languages import primary

_RULES = {"upper": upper, "lower": lower, "title": title}
_OWN_RULES_FOR_ASCII = ("tr", "az", "nl")  # dotted İ, and IJ
_PLAIN_WORDS = re.compile(r"[A-Za-z]*[,.?!:;]?(?: [A-Za-z]*[,.?!:;]?)*")
_FIRST_WORDS = re.compile(r"(^\W*|[.?!։]\s+)(\w[\w\u0300-\u036f]*)")
_GREEK_FIRST_WORDS = re.compile(_FIRST_WORDS.pattern.replace("?!", "?!;"))


class Casing:
    def __init__(self, cases: Sequence[str], language: str | None) -> None:
        self.cases, self.distinct = sorted(cases), sorted(set(cases))
        self.changes_text = self.distinct != ["keep"]
        self._language = primary(language)
        self._ascii_is_plain = self._language not in _OWN_RULES_FOR_ASCII

    def choose(self, texts: list[str], draws: Draws) -> list[str]:
        return list(map(self.apply, texts, draws.among("case", self.cases))) if self.changes_text else texts

    def forms(self, text: str) -> list[str]:
        return [self.apply(text, case) for case in self.distinct]

    def apply(self, text: str, case: str) -> str:
        if case == "keep":
            return text
        if case == "sentence":
            first_words = _GREEK_FIRST_WORDS if self._language == "el" else _FIRST_WORDS
            text = self.apply(text, "lower") if text.isupper() else text
            return normal_form(first_words.sub(self._capitalized, text))
        if text.isascii() and self._ascii_is_plain and (case != "title" or _PLAIN_WORDS.fullmatch(text)):
            return text.upper() if case == "upper" else text.lower() if case == "lower" else text.title()
        return normal_form(_RULES[case](text, self._language))

    def characters(self, before: Collection[str]) -> set[str]:
        """All that texts of these characters can hold once cased, before marks compose."""
        if not self.changes_text:
            return set(before)
        marks = [character for character in before if unicodedata.combining(character)]
        cased = [character for character in before if character.lower() != character.upper()]
        # Case depends on the place in a word, as for Σ, and on marks, as for the Lithuanian Í.
        probes = [*before, *(letter * 3 for letter in cased), *(letter + mark for letter in cased for mark in marks)]
        cases = set(self.distinct) | ({"keep", "lower", "title"} if "sentence" in self.distinct else set())
        after = set("".join(self.apply(probe, case) for probe in probes for case in cases))
        # In Greek capitals, a diaeresis stands in for the accent of the vowel before.
        return after | ({"\u0308"} if self._language == "el" and "upper" in cases else set())

    def _capitalized(self, match: re.Match[str]) -> str:
        before, word = match.groups()
        return before + (self.apply(word, "title") if word.islower() and word[0].isalpha() else word)
