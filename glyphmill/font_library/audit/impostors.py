"""Characters that have the outline of another character of the font, or a copy of it.

The outline is held against the bundled fonts' pictures of both. A shape that they truly share fits both, and stays.
"""

import unicodedata
from collections import defaultdict

import icu
import numpy as np

from glyphmill.font_library.audit import trusted
from glyphmill.font_library.audit.characters import skeleton
from glyphmill.font_library.audit.glyphs import Subject
from glyphmill.font_library.audit.pictures import Floats
from glyphmill.font_library.audit.trusted import BY_FAR, CLEARLY, SLIGHTLY, Signatures, fit, forms
from glyphmill.typesetting.unicode_text import script_of

# The likeness of a moved or scaled copy, and of a retouched one. In many display faces a V is all but a U.
_COPY, _RETOUCHED, _RETOUCHED_IN_A_SCRIPT = 0.998, 0.97, 0.99
_RECOGNIZABLE = 0.7  # Below this, what two glyphs have in common may be an ornament or ruled lines.
_ONE_PICTURE = 0.99  # in a trusted font
_LETTERS, _MARKS = ("Lu", "Ll", "Lt", "Lo"), ("Mn", "Mc")
_MOST_RIVALS = 16


def on_one_glyph(subject: Subject, left: set[str]) -> set[str]:
    sharing = defaultdict(list)
    for character in sorted(left):
        if (kind := unicodedata.category(character)[0]) != "C":
            # Marks of one outline may be put in different places.
            sharing[subject.parts[character] if kind == "M" else subject.shape(character)].append(character)
    found = set()
    for group in sharing.values():
        pairs = [(c, other) for c in group for other in group[:_MOST_RIVALS] if c != other and not _are_one(c, other)]
        for own in trusted.signatures_of(subject.face, group[:1]).values() if pairs else ():
            found |= {c for c, other in pairs if _gives_way(c, other, own)}
    return found


def copies(common: Signatures) -> set[str]:
    characters, stacked = list(common), np.array(list(common.values()), ndmin=2)
    alike, found = stacked @ stacked.T, set()
    for first, second in np.argwhere(alike > _RETOUCHED):
        character, other, likeness = characters[first], characters[second], alike[first, second]
        if character.lower() == other.lower() or _are_one(character, other):
            continue
        if not trusted.has(character) or fit(common[character], other) < _RECOGNIZABLE:
            continue
        if likeness > _COPY or _script(character) != _script(other):
            is_false = _gives_way(character, other, common[character])
        else:
            is_false = likeness > _RETOUCHED_IN_A_SCRIPT and _lead(other, character, common[character]) > BY_FAR
        if is_false:
            found.add(character)
    return found


def _gives_way(character: str, other: str, own: Floats) -> bool:
    """Whether a picture that both have is not the character's or, where they must differ, may not be."""
    kinds = {unicodedata.category(character), unicodedata.category(other)}
    if not (trusted.has(character) and trusted.has(other)):
        return not kinds.isdisjoint((*_LETTERS, *_MARKS, "Nd")) and _seniority(character) <= _seniority(other)
    must_differ = _script(character) == _script(other) and any(map(kinds.issubset, (_LETTERS, _MARKS, ["Nd"])))
    if not must_differ:
        return _lead(other, character, own) > _enough(character, other) and not trusted.share_a_shape(character, other)
    if trusted.likeness(character, other) > _ONE_PICTURE:
        return False
    lead = fit(own, other) - fit(own, character)
    if _seniority(character) == _seniority(other):
        return lead > -SLIGHTLY
    return lead > (
        _enough(character, other) if _seniority(character) > _seniority(other) else -_enough(other, character)
    )


def _enough(character: str, other: str) -> float:
    """The lead at which it gives way to the other."""
    return BY_FAR if character.isascii() and not other.isascii() else CLEARLY


def _lead(other: str, character: str, own: Floats) -> float:
    return fit(own, other) - fit(own, forms(character))


def _are_one(first: str, second: str) -> bool:
    plain = [unicodedata.normalize("NFKD", c) for c in (first, second)]
    return skeleton(first) == skeleton(second) or skeleton(plain[0]) == skeleton(plain[1])


def _seniority(character: str) -> tuple[int, ...]:
    """Fonts put rare and new characters on the glyphs of common ones, and seldom the other way round."""
    unicode_version = int(icu.Char.charAge(ord(character)).partition(".")[0])
    return character.isascii(), trusted.has(character), character.isalnum(), -unicode_version


def _script(character: str) -> str:
    return "Latn" if character.isascii() else script_of(character)
