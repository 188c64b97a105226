"""Which fonts can truly draw which texts. A set of fonts is an int with one bit for each."""

from collections.abc import Sequence
from functools import reduce
from operator import and_

import numpy as np

from glyphmill.errors import describe_character
from glyphmill.font_library.font import Font
from glyphmill.texts import code_points, is_ignorable

# Scripts whose words come out wrong, not merely plain, from a font with no shaping rules for them.
_SHAPED_SCRIPTS = frozenset(
    "Adlm Arab Bali Beng Deva Gujr Guru Java Khmr Knda Lana Mand Mlym Mong Mymr Nkoo Orya Phag Rohg Sinh Syrc "
    "Taml Telu Tibt".split()
)  # fmt: skip


class Coverage:
    def __init__(self, fonts: Sequence[Font], texts: Sequence[str]) -> None:
        self.fonts = fonts
        needed = np.array(code_points(texts))
        table = np.packbits(np.array([font.draws(needed) for font in fonts]).T, axis=1, bitorder="little")
        self._alone = {
            chr(c): int.from_bytes(bits.tobytes(), "little") for c, bits in zip(needed, table, strict=True)
        }
        self._rules: dict[str, int] = {}
        self._in_a_word = {c: self._able_in_a_word(c) for c in set("".join(t for t in texts if len(t) > 1))}

    def able(self, text: str) -> int:
        if len(text) == 1:
            return self._alone[text]
        return reduce(and_, map(self._in_a_word.__getitem__, text))

    def why_not(self, text: str) -> str:
        """For a text that no font can draw."""
        able = -1
        for character in text:
            own = self._alone[character] if len(text) == 1 else self._in_a_word[character]
            if own and (able := able & own):
                continue
            named = describe_character(character)
            if own:
                return f"no one font draws {named} as well as the characters before it"
            return (
                f"no font has shaping rules for {named}"
                if self._alone[character]
                else f"no font draws {named}"
            )
        raise AssertionError(f"{text!r} can be drawn")

    def _able_in_a_word(self, character: str) -> int:
        if is_ignorable(character):
            return (1 << len(self.fonts)) - 1
        if character.isascii() or character.isdigit():
            return self._alone[character]
        from fontTools import unicodedata

        if (script := unicodedata.script(character)) not in _SHAPED_SCRIPTS:
            return self._alone[character]
        if script not in self._rules:
            tags = set(unicodedata.ot_tags_from_script(script))
            self._rules[script] = sum(
                1 << i for i, f in enumerate(self.fonts) if tags.intersection(f.layout_scripts)
            )
        return self._alone[character] & self._rules[script]


def members(fonts: int) -> list[int]:
    return [position for position, bit in enumerate(bin(fonts)[:1:-1]) if bit == "1"]
