"""Which fonts can truly draw which texts. A set of fonts is an int with one bit for each."""

import unicodedata
from collections.abc import Sequence
from functools import reduce
from operator import and_

import numpy as np
from numpy.typing import NDArray

from glyphmill.errors import describe_character
from glyphmill.font_library.audit.verdict_files import HOW_TO_OVERRULE
from glyphmill.font_library.findings import BEYOND_APPEAL
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.han_texts import HanTexts, is_han
from glyphmill.text.labels import code_points
from glyphmill.text.unicode import is_ignorable, opentype_tags, script_of

# Scripts whose words come out wrong, not merely plain, from a font with no shaping rules for them.
_SHAPED_SCRIPTS = frozenset([
    "Adlm", "Arab", "Bali", "Beng", "Deva", "Gujr", "Guru", "Java", "Khmr", "Knda", "Lana", "Mand",
    "Mlym", "Mong", "Mymr", "Nkoo", "Orya", "Phag", "Rohg", "Sinh", "Syrc", "Taml", "Telu", "Tibt",
])  # fmt: skip


class Coverage:
    def __init__(self, fonts: Sequence[Font], texts: Sequence[str], language: str | None = None) -> None:
        self.fonts = fonts
        needed = np.array(code_points(texts))
        self._alone = _sets_of_fonts(needed, [font.draws(needed) for font in fonts])
        han = np.array([code for code in needed[needed >= 0x3400].tolist() if is_han(chr(code))], np.int64)
        self._simplified = _sets_of_fonts(han, [font.suits_simplified(han) for font in fonts]) if len(han) else {}
        self._han_texts = HanTexts(self._alone, language) if self._simplified else None
        self._regional = self._han_texts.regional_designs(fonts) if self._han_texts else 0
        self._rules: dict[str, int] = {}
        joined = np.array(code_points(text for text in texts if len(text) > 1), np.int64)
        suited = _sets_of_fonts(joined, [font.suits_words(joined) for font in fonts]) if len(joined) else {}
        self._in_a_word = {c: self._able_in_a_word(c, own) for c, own in suited.items()}

    def able(self, text: str) -> int:
        able = self._alone[text] if len(text) == 1 else reduce(and_, map(self._in_a_word.__getitem__, text))
        if self._han_texts is None or self._simplified.keys().isdisjoint(text):
            return able
        if (simplified := self._han_texts.is_simplified(text)) is False:
            return able & self._regional or able
        suited = reduce(and_, (self._simplified.get(character, -1) for character in text), able)
        return suited if suited or simplified else able

    def why_not(self, text: str) -> str:
        """For a text that no font can draw."""
        able = -1
        simplified = self._han_texts and self._han_texts.is_simplified(text)
        for character in text:
            own = self._alone[character] if len(text) == 1 else self._in_a_word[character]
            suited = own & self._simplified.get(character, -1) if simplified else own
            if able & suited:
                able &= suited
                continue
            named = describe_character(character)
            if suited:
                reason = f"no one font draws {named} as well as the characters before it"
            elif own:
                reason = f"no font draws {named} as in Simplified Chinese"
            elif self._alone[character]:
                reason = f"no font has shaping rules that work for {named}"
            elif unicodedata.category(character) in ("Cc", "Zl", "Zp"):
                reason = f"{named} is a control character, which has no picture"
            else:
                reason = f"no font draws {named}"
            return reason + self._audit_note(character, able)
        raise AssertionError(f"{text!r} can be drawn")

    def _audit_note(self, character: str, among: int) -> str:
        for position, font in enumerate(self.fonts):
            for finding in font.findings:
                if among >> position & 1 and finding.covers(ord(character)):
                    if finding.kind == "user":
                        return f"; in {font.name} it is {finding.reason}"
                    advice = "" if finding.kind in BEYOND_APPEAL else f". {HOW_TO_OVERRULE}"
                    return f"; in {font.name} the audit found: {finding.reason}{advice}"
        return ""

    def _able_in_a_word(self, character: str, suited: int) -> int:
        if is_ignorable(character):
            return (1 << len(self.fonts)) - 1
        if character.isdigit() or (own := script_of(character)) not in _SHAPED_SCRIPTS:
            return suited
        if own not in self._rules:
            tags = set(opentype_tags(own))
            self._rules[own] = sum(1 << i for i, f in enumerate(self.fonts) if tags.intersection(f.layout_scripts))
        return suited & self._rules[own]


def _sets_of_fonts(code_points: NDArray[np.int64], by_font: Sequence[NDArray[np.bool_]]) -> dict[str, int]:
    table = np.packbits(np.array(by_font).T, axis=1, bitorder="little")
    return {chr(c): int.from_bytes(bits.tobytes(), "little") for c, bits in zip(code_points, table, strict=True)}


def members(fonts: int) -> list[int]:
    return [position for position, bit in enumerate(bin(fonts)[:1:-1]) if bit == "1"]


def drawing_all(fonts: Sequence[Font], texts: Sequence[str]) -> list[Font]:
    coverage = Coverage(fonts, texts)
    return [fonts[position] for position in members(reduce(and_, map(coverage.able, texts)))]
