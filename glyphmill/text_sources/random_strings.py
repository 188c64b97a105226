"""--random_strings: characters drawn one by one from an alphabet."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.randomness import Draws
from glyphmill.text_lists import bundled_alphabets, find_list, read_list
from glyphmill.text_sources.graphemes import is_mark
from glyphmill.text_sources.languages import letters
from glyphmill.text_sources.pattern_syntax import class_members
from glyphmill.text_sources.sources import Bounds, Columns, between, parts_of, regrouped
from glyphmill.texts import checked_label, has_ink, normal_form

USUAL_LENGTH = (2, 10)


@dataclass(frozen=True)
class RandomStrings:
    bases: list[str]
    marks: list[str]  # Each goes on a base, and adds nothing to the length.
    length: Bounds
    name: str = "random_strings"

    @property
    def characters(self) -> set[str]:
        return set("".join(self.bases + self.marks))

    @property
    def code_points(self) -> Bounds:
        longest = max(map(len, self.bases)) + max(map(len, self.marks), default=0)
        return self.length[0] * min(map(len, self.bases)), self.length[1] * longest

    @property
    def content(self) -> str:
        return "\n".join([*self.bases, *self.marks, str(self.length)])

    def draw(self, draw: Draws) -> Columns:
        counts = between(draw, "length", self.length)
        each = parts_of(draw, counts)
        units = each.among("base", self.bases)
        if self.marks:
            marked = each.uniform("marked") < len(self.marks) / (len(self.marks) + len(self.bases))
            marks = each.among("mark", self.marks)
            units = [unit + mark * on for unit, mark, on in zip(units, marks, marked.tolist(), strict=True)]
        texts = [normal_form("".join(own)) for own in regrouped(units, counts)]
        return {"text": texts, "text_set": [self.name] * len(texts)}


def load_random_strings(alphabets: Sequence[str], length: Bounds | None, language: str | None) -> RandomStrings:
    units = [unit for alphabet in alphabets for unit in _units(alphabet, language) if has_ink(unit)]
    if not (bases := [unit for unit in units if not is_mark(unit[0])]):
        raise GlyphmillError("--random_strings needs a visible character that is not a combining mark.")
    return RandomStrings(bases, [unit for unit in units if is_mark(unit[0])], length or USUAL_LENGTH)


def _units(alphabet: str, language: str | None) -> list[str]:
    if alphabet == "letters" and not os.path.isfile(alphabet):
        if not (own := letters(language)):
            raise GlyphmillError(f"The letters of {language} are not known. Give --random_strings an alphabet.")
        return own
    if find_list(alphabet):
        units = [entry.text.strip() for entry in read_list(alphabet)]
        # An alphabet is often saved as one line, or as a line for each kind of character.
        return [part for unit in units for part in _graphemes(unit)]
    if alphabet.startswith("[") and alphabet.endswith("]"):
        return [checked_label(character, "--random_strings") for character in class_members(alphabet)]
    hint = suggestion(alphabet, [*bundled_alphabets(), "letters"])
    if hint or os.path.isdir(alphabet) or re.search(r"[a-z][_/\\][a-z]|\.[a-z]{3}$|^(\w-\w)+$|([a-z]).*\2", alphabet):
        raise GlyphmillError(
            f"There is no file or bundled alphabet {alphabet}.{hint} For the characters themselves, write [{alphabet}]."
        )
    return _graphemes(checked_label(alphabet, "--random_strings"))


def _graphemes(text: str) -> list[str]:
    if text.isascii() or len(text) == 1:
        return list(text)
    from glyphmill.typesetting.unicode_text import grapheme_starts

    starts = grapheme_starts(text)
    return [text[start:stop].strip() for start, stop in zip(starts, [*starts[1:], None], strict=True)]
