"""Telling Simplified Chinese from the other languages that are written with Han characters."""

from collections.abc import Collection, Sequence
from functools import cache

import numpy as np

from glyphmill.font_library.findings import NOT_SIMPLIFIED
from glyphmill.font_library.font import Font
from glyphmill.system.text_files import read_text
from glyphmill.text.languages import script
from glyphmill.text.list_files import ALPHABETS

# By a language's script, a letter that a design made for it has.
_OWN_LETTERS = {"Jpan": "あ", "Kore": "가", "Hant": "這", "Hans": "这"}


class HanTexts:
    """Most characters are shared, so a text that shows no language takes that of the texts around it."""

    def __init__(self, characters: Collection[str], language: str | None = None) -> None:
        self._script = script(language) if language else ""
        self.own_letter = _OWN_LETTERS.get(self._script, "あ" if any("ぁ" <= c <= "ヺ" for c in characters) else "這")
        self._han = set(filter(is_han, characters))
        self._only = set(filter(is_only_simplified, self._han))
        self._never = set(filter(_is_never_simplified, characters))
        # A fifth or more of Chinese text is like that; a Japanese list may hold a stray one.
        self._around = True if len(self._only) > 0.03 * len(self._han) else False if self._never else None

    def is_simplified(self, text: str) -> bool | None:
        """None when nothing tells."""
        if self._han.isdisjoint(text) or any(map(_is_kana_or_hangul, text)):
            return False
        if self._script in _OWN_LETTERS:
            return self._script == "Hans"
        if not self._only.isdisjoint(text):
            return True
        return self._never.isdisjoint(text) and self._around


def regional_designs(fonts: Sequence[Font], own_letter: str) -> int:
    """The fonts that come first for a text that is not Simplified Chinese."""
    letter = np.array(ord(own_letter))
    foreign = (any(finding.kind == NOT_SIMPLIFIED for finding in font.findings) for font in fonts)
    return sum(1 << at for at, is_so in enumerate(foreign) if is_so and fonts[at].draws(letter))


def is_han(character: str) -> bool:
    code = ord(character)
    in_the_first_plane = 0x3400 <= code <= 0x4DBF or 0x4E00 <= code <= 0x9FFF or 0xF900 <= code <= 0xFAFF
    return in_the_first_plane or 0x20000 <= code <= 0x323AF


def _is_kana_or_hangul(character: str) -> bool:
    code = ord(character)
    return 0x3041 <= code <= 0x3096 or 0x30A1 <= code <= 0x30FA or 0xAC00 <= code <= 0xD7A3


def is_only_simplified(character: str) -> bool:
    """It is in China's standard table, and in neither Japan's nor Taiwan's character set."""
    return character in _standard() and not any(character.encode(code, "ignore") for code in ("cp932", "cp950"))


def _is_never_simplified(character: str) -> bool:
    return _is_kana_or_hangul(character) or (is_han(character) and character not in _standard())


@cache
def _standard() -> frozenset[str]:
    return frozenset(read_text(ALPHABETS / "coarse" / "chinese.txt").split())
