"""--random_strings: characters drawn one by one from an alphabet."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from glyphmill.distributions import Distribution, Uniform
from glyphmill.errors import GlyphmillError, describe_character, some, suggestion, warn
from glyphmill.randomness import Draws
from glyphmill.system.assets import BUNDLED_PREFIX
from glyphmill.text.labeller import Labeller
from glyphmill.text.labels import has_ink, normal_form, spelled_in_utf8
from glyphmill.text.languages import letters
from glyphmill.text.list_files import (
    ALPHABETS,
    bundled_alphabets,
    check_something_left,
    find_list,
    read_lines,
    read_list,
)
from glyphmill.text.sources.common import Bounds, Columns, between, parts_of, regrouped
from glyphmill.text.sources.pattern_syntax import Parser
from glyphmill.text.syllables import belongs_on, flaw
from glyphmill.text.unicode import grapheme_spans, is_mark

USUAL_LENGTH = Uniform((2, 10))
LETTERS = "letters"


@dataclass(frozen=True)
class RandomStrings:
    bases: list[str]
    marks: list[str]  # Each goes on a letter of its script, and adds nothing to the length.
    length: Distribution
    name: str = "random_strings"

    @property
    def characters(self) -> set[str]:
        return set("".join(self.bases + self.marks))

    @property
    def code_points(self) -> Bounds:
        longest = max(map(len, self.bases)) + max(map(len, self.marks), default=0)
        least, most = self.length.bounds
        return least * min(map(len, self.bases)), most * longest

    @property
    def content(self) -> str:
        return "\n".join([*self.bases, *self.marks, str(self.length)])

    def carrier(self, mark: str) -> str:
        """A base that it goes on. Empty if there is none."""
        return next((base for base in self.bases if _goes_on(mark, base)), "")

    @cached_property
    def _marks_of(self) -> dict[str, list[str]]:
        return {base: [mark for mark in self.marks if _goes_on(mark, base)] for base in self.bases}

    def choose(self, draws: Draws) -> Columns:
        counts = between(draws, "length", self.length)
        each = parts_of(draws, counts)
        units = each.among("base", self.bases)
        if self.marks:
            marked = each.uniform("marked") < len(self.marks) / (len(self.marks) + len(self.bases))
            fractions = each.uniform("mark")
            for at in np.flatnonzero(marked).tolist():
                if own := self._marks_of[units[at]]:
                    units[at] += own[int(fractions[at] * len(own))]
        texts = [normal_form("".join(own)) for own in regrouped(units, counts)]
        return {"text": texts, "text_set": [self.name] * len(texts)}


def load_random_strings(
    alphabets: Sequence[str], length: Distribution | None, language: str | None, labeller: Labeller
) -> RandomStrings:
    labels = (labeller.label(unit, "--random_strings") for own in alphabets for unit in _units(own, language))
    # Letters and marks that were only written side by side are no syllable.
    units = [unit for own in labels for unit in (own if flaw(own) else [own]) if has_ink(unit)]
    if not (bases := [unit for unit in units if not is_mark(unit[0])]):
        raise GlyphmillError("--random_strings needs a visible character that is not a combining mark.")
    made = RandomStrings(bases, [unit for unit in units if is_mark(unit[0])], length or USUAL_LENGTH)
    if stray := [mark for mark in made.marks if not made.carrier(mark)]:
        named = some([describe_character(mark) for mark in dict.fromkeys(stray)], 3)
        warn(f"--random_strings leaves out marks that make no syllable with any of its letters: {named}.")
    return replace(made, marks=[mark for mark in made.marks if mark not in stray])


def _goes_on(mark: str, base: str) -> bool:
    return belongs_on(mark[0], base[0]) and not flaw(normal_form(base + mark))


def _units(alphabet: str, language: str | None) -> list[str]:
    if alphabet.removeprefix(BUNDLED_PREFIX) == LETTERS and not os.path.isfile(alphabet):
        if not (own := letters(language)):
            raise GlyphmillError(f"The letters of {language} are not known. Give --random_strings an alphabet.")
        return own
    if path := find_list(alphabet):
        if path.is_relative_to(ALPHABETS):
            return [entry.text for entry in read_list(str(path))]
        # An alphabet is often saved as one line, or as a line for each kind of character.
        units = [unit for line in read_lines(path) for unit in _graphemes(line)]
        check_something_left(sum(map(has_ink, units)), 0, path)
        return units
    if alphabet.startswith("[") and alphabet.endswith("]"):
        return list(Parser(alphabet, {}).whole_class())
    hint = suggestion(alphabet, [*bundled_alphabets(), LETTERS])
    if hint or os.path.isdir(alphabet) or re.search(r"[a-z][_/\\][a-z]|\.[a-z]{3}$|^(\w-\w)+$|([a-z]).*\2", alphabet):
        raise GlyphmillError(
            f"There is no file or bundled alphabet {alphabet}.{hint} For the characters themselves, write [{alphabet}]."
        )
    return _graphemes(alphabet)


def _graphemes(text: str) -> list[str]:
    if text.isascii() or len(text) == 1 or text != spelled_in_utf8(text):
        return list(text)
    return [text[start:stop].strip() for start, stop in grapheme_spans(text)]
