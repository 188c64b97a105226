"""Words for the back of the sheet and for the next line. They follow from the row, and are never its own text."""

import unicodedata
from functools import lru_cache

from glyphmill.freetype_text_generator import Face
from glyphmill.randomness import Noise
from glyphmill.text.unicode import script_of

_NEAR = 26  # code points


def other_text(text: str, face: Face, noise: Noise) -> str:
    """Its lines with the words in another order, and each letter or digit changed for another of its kind."""
    lines = []
    for line in text.split("\n"):
        words = line.split(" ")
        choices = [_of_its_kind(character, face) for character in " ".join(words[1:] + words[:1])]
        fractions = noise.fractions(len(choices))
        lines.append("".join(own[int(at * len(own))] for own, at in zip(choices, fractions, strict=True)))
    return "\n".join(lines)


@lru_cache(maxsize=16_000)
def _of_its_kind(character: str, face: Face) -> str:
    return "".join(filter(face.glyph_index, _kin(character))) or (character if face.glyph_index(character) else " ")


@lru_cache(maxsize=4096)
def _kin(character: str) -> str:
    near = map(chr, range(max(ord(character) - _NEAR, 0), ord(character) + _NEAR) if character.isalnum() else ())
    own = _kind(character)
    return "".join(one for one in near if one != character and _kind(one) == own)


def _kind(character: str) -> tuple[str, str, bool]:
    return unicodedata.category(character), script_of(character), character.isascii()
