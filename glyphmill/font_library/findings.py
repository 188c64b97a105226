"""What the audit can hold against some characters of a font."""

from typing import NamedTuple

from glyphmill.font_library.ranges import holds

# Names the audit in the cache: change it when a check or the letter reader changes.
INSPECTION = "font-5"
REASONS = {
    "empty": "empty outlines",
    "unshapable": "HarfBuzz gives up on its shaping rules",
    "box": "copies of the missing-glyph box",
    "placeholder": "one shape stands for several characters",
    "inked-space": "spaces that have ink",
    "colour": "colour glyphs",
    "checksum": "a wrong checksum shows that the file is damaged",
    "symbol": "it declares itself a symbol font",
    "icons": "it turns words into icons",
    "not-letters": "pictures, bars or another script in place of letters",
    "not-digits": "other shapes in place of digits",
    "not-accents": "other shapes in place of accented letters",
    "not-signs": "a letter or digit in place of a sign, such as O for €",
    "borrowed": "the letters or digits of another script in place of their own",
    "impostor": "the shape of another of its characters",
    "capitals": "capitals in place of lower case",
    "lower-case": "lower case in place of capitals",
    "not-simplified": "Han characters in a Japanese, Korean or Traditional design",
    "shaping": "broken shaping rules, so it draws single characters only",
    "misshapen": "letters that pile up, do not join or misplace their signs in words, so they are drawn only alone",
    "seen": "its specimen shows something else",
    "user": "rejected by a verdict file",
}
# The characters of these stay. They are only withheld from Simplified Chinese, and from words.
WITHHOLDING = NOT_SIMPLIFIED, BROKEN_SHAPING, MISSHAPEN = "not-simplified", "shaping", "misshapen"
NOT_IN_WORDS = (BROKEN_SHAPING, MISSHAPEN)
# Overruling these would only make the drawing fail.
BEYOND_APPEAL = frozenset({"empty", "unshapable", BROKEN_SHAPING})


class Finding(NamedTuple):
    kind: str
    characters: list[int]  # as `to_ranges` gives them
    note: str = ""  # what was seen, where the kind alone does not say

    @property
    def reason(self) -> str:
        return self.note or REASONS[self.kind]

    def covers(self, code_point: int) -> bool:
        return holds(self.characters, code_point)
