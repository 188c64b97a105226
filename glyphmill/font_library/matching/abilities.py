"""Which fonts are able to draw the texts that some characters make, as they stand or built from bases and marks."""

import unicodedata
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

from glyphmill.font_library.findings import WITHHOLDING
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.choice import FontChoice
from glyphmill.font_library.matching.coverage import Coverage, members
from glyphmill.font_library.opening import font_at
from glyphmill.text.labels import as_shown
from glyphmill.typesetting.faults import asks_for_a_form, fault, in_parts

Stretches = Sequence[tuple[int, int]]
Shares = Sequence[tuple[int, Stretches]]


class Abilities:
    def __init__(
        self,
        choice: FontChoice,
        characters: Collection[str],
        words: bool,
        language: str | None,
        earlier: Coverage | None = None,
    ) -> None:
        """`words` says whether any text has several characters. `earlier` saves work, and changes no answer."""
        self._choice, self._language = choice, language
        visible = sorted(set(characters) - {"\n"})
        self._parts = {ord(c): parts for c in visible if not c.isascii() and (parts := in_parts(c)) != c}
        self._everything = as_shown("".join(visible)) + " "
        texts = [self._everything, *visible] if words else visible
        self.coverage = earlier.of(texts) if earlier else Coverage(choice.fonts, texts, language)
        self.alone = {c: self.coverage.able(c) or self._building_alone(c) for c in visible}
        self._lacking = {c for c in visible if words and not self.alone[c] and not self.able(c * 2)}
        self.asking = {c for c in visible if words and not c.isascii() and asks_for_a_form(c)}

    def able(self, text: str) -> int:
        if len(text) == 1:
            return self.alone[text]
        if "\n" in text:
            text = text.replace("\n", "") * 2
        if not text:
            return (1 << len(self._choice.fonts)) - 1
        return self.coverage.able(text := as_shown(text)) or self._building(text)

    def shares(self, text: str, may_fall_back: bool) -> Shares | str:
        """The fonts for each part of the text; or else the piece that none draws."""
        if not self._lacking.isdisjoint(text):
            return min(self._lacking.intersection(text), key=text.index)
        if able := self.able(text):
            return [(able, [(0, len(text))])]
        if len(text) == 1 or not may_fall_back:
            return text
        from glyphmill.font_library.matching.fallback import share_out

        # Twice over, since a character alone is judged without its shaping.
        return share_out(text, lambda piece: self.able(piece * 2 if len(piece) == 1 else piece))

    @cached_property
    def _coverage_of_parts(self) -> Coverage:
        return self.coverage.of([self._everything.translate(self._parts)])

    def _building(self, text: str) -> int:
        """The fonts in which HarfBuzz builds its letters from bases and marks, and finds no false one ready-made."""
        if (spelled := text.translate(self._parts)) == text or not (able := self._coverage_of_parts.able(spelled)):
            return 0
        parts = [self._parts[code] for code in set(map(ord, text)) if code in self._parts]
        stages = {
            ord(c) for own in parts for end in range(len(own)) for c in unicodedata.normalize("NFC", own[: end + 1])
        }
        for at in members(able):
            findings = (finding for finding in self._choice.fonts[at].findings if finding.kind not in WITHHOLDING)
            able &= ~(any(finding.covers(code) for finding in findings for code in stages) << at)
        return able

    def _building_alone(self, character: str) -> int:
        fonts, cells = self._choice.fonts, self._choice.cells
        building = members(self._building(character))
        return sum(1 << at for at in building if not fault_in(fonts[at], cells(at), character, self._language))


def fault_in(font: Font, cells: dict[str, Any], text: str, language: str | None) -> str:
    """What is wrong with the text once it is shaped as these cells of a row say."""
    return fault(text, font_at(font.file, cells["font_face"], cells["font_weight"], cells["font_axes"]), language)
