"""Which fonts can truly draw which texts. A set of fonts is an int with one bit for each."""

import copy
import unicodedata
from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_

import numpy as np
from numpy.typing import NDArray

from glyphmill.errors import describe_character
from glyphmill.font_library.audit.verdict_files import HOW_TO_OVERRULE
from glyphmill.font_library.findings import BEYOND_APPEAL
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.han_texts import HanTexts, is_han, regional_designs
from glyphmill.text.labels import code_points
from glyphmill.text.unicode import is_ignorable, opentype_tags, script_of

# Scripts whose words come out wrong, not merely plain, from a font with no shaping rules for them.
_SHAPED_SCRIPTS = frozenset([
    "Adlm", "Arab", "Bali", "Beng", "Deva", "Gujr", "Guru", "Java", "Khmr", "Knda", "Lana", "Mand",
    "Mlym", "Mong", "Mymr", "Nkoo", "Orya", "Phag", "Rohg", "Sinh", "Syrc", "Taml", "Telu", "Tibt",
])  # fmt: skip
_PAGE = 256  # code points. To ask a font about so many takes hardly longer than to ask about one.
_Test = Callable[[Font, NDArray[np.int64]], NDArray[np.bool_]]


class Coverage:
    def __init__(self, fonts: Sequence[Font], texts: Sequence[str], language: str | None = None) -> None:
        self.fonts, self._language = fonts, language
        # These depend on the fonts alone, so `of` shares them and adds to them.
        self._alone, self._simplified, self._suited = dict[str, int](), dict[str, int](), dict[str, int]()
        self._in_a_word, self._rules, self._regional_by_letter = dict[str, int](), dict[str, int](), dict[str, int]()
        self._look_up(code_points(texts), _joined(texts))
        self._settle(texts)

    def of(self, texts: Sequence[str]) -> "Coverage":
        """As a new one for these texts would be, but quickly."""
        if pages := {ord(character) // _PAGE for character in "".join(texts) if character not in self._suited}:
            codes = [page * _PAGE + at for page in pages for at in range(_PAGE)]
            self._look_up(codes, codes)
        other = copy.copy(self)
        other._settle(texts)
        return other

    def able(self, text: str, prefers: bool = True) -> int:
        """If it `prefers`, fonts that are made for the text's kind of Han characters push out those that would do."""
        able = self._alone[text] if len(text) == 1 else reduce(and_, map(self._in_a_word.__getitem__, text))
        if self._han_texts is None or self._simplified.keys().isdisjoint(text):
            return able
        if (simplified := self._han_texts.is_simplified(text)) is False:
            return (prefers and able & self._regional) or able
        suited = reduce(and_, (self._simplified.get(character, -1) for character in text), able)
        return suited if simplified or (prefers and suited) else able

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

    def _look_up(self, codes: Sequence[int], in_words: Sequence[int]) -> None:
        self._alone |= _sets_of_fonts(self.fonts, Font.draws, codes)
        han = [code for code in codes if code >= 0x3400 and is_han(chr(code))]
        self._simplified |= _sets_of_fonts(self.fonts, Font.suits_simplified, han)
        self._suited |= _sets_of_fonts(self.fonts, Font.suits_words, in_words)

    def _settle(self, texts: Sequence[str]) -> None:
        """The language of Han characters is told from these texts alone."""
        self._han_texts: HanTexts | None = None
        characters, self._regional = set("".join(texts)), 0
        self._in_a_word |= {c: self._able_in_a_word(c) for c in map(chr, _joined(texts)) if c not in self._in_a_word}
        if not self._simplified.keys().isdisjoint(characters):
            self._han_texts = HanTexts(characters, self._language)
            if (letter := self._han_texts.own_letter) not in self._regional_by_letter:
                self._regional_by_letter[letter] = regional_designs(self.fonts, letter)
            self._regional = self._regional_by_letter[letter]

    def _audit_note(self, character: str, among: int) -> str:
        for position, font in enumerate(self.fonts):
            for finding in font.findings:
                if among >> position & 1 and finding.covers(ord(character)):
                    if finding.kind == "user":
                        return f"; in {font.name} it is {finding.reason}"
                    advice = "" if finding.kind in BEYOND_APPEAL else f". {HOW_TO_OVERRULE}"
                    return f"; in {font.name} the audit found: {finding.reason}{advice}"
        return ""

    def _able_in_a_word(self, character: str) -> int:
        if is_ignorable(character):
            return (1 << len(self.fonts)) - 1
        if character.isdigit() or (own := script_of(character)) not in _SHAPED_SCRIPTS:
            return self._suited[character]
        if own not in self._rules:
            tags = set(opentype_tags(own))
            self._rules[own] = sum(1 << i for i, f in enumerate(self.fonts) if tags.intersection(f.layout_scripts))
        return self._suited[character] & self._rules[own]


def _joined(texts: Sequence[str]) -> list[int]:
    return code_points(text for text in texts if len(text) > 1)


def _sets_of_fonts(fonts: Sequence[Font], test: _Test, codes: Sequence[int]) -> dict[str, int]:
    if not codes:
        return {}
    asked = np.array(codes)
    table = np.packbits(np.array([test(font, asked) for font in fonts]).T, axis=1, bitorder="little")
    return {chr(code): int.from_bytes(bits.tobytes(), "little") for code, bits in zip(codes, table, strict=True)}


def members(fonts: int) -> list[int]:
    return [position for position, bit in enumerate(bin(fonts)[:1:-1]) if bit == "1"]


def drawing_all(fonts: Sequence[Font], texts: Sequence[str]) -> list[Font]:
    coverage = Coverage(fonts, texts)
    return [fonts[position] for position in members(reduce(and_, map(coverage.able, texts)))]
