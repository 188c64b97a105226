"""Characters that have the outline of another character of the font, a copy of it, or its place.

The outline is held against the bundled fonts' pictures of both. A shape that they truly share fits both, and stays.
"""

import unicodedata
from collections import defaultdict
from string import punctuation

import numpy as np

from glyphmill.font_library.audit import trusted
from glyphmill.font_library.audit.glyphs import Subject
from glyphmill.font_library.audit.pictures import Floats
from glyphmill.font_library.audit.trusted import BY_FAR, CLEARLY, SLIGHTLY, Signatures, fit, forms
from glyphmill.text.unicode import age, script_of, skeleton

# The likeness of a moved or scaled copy, and of a retouched one. In many display faces a V is all but a U.
_COPY, _RETOUCHED, _RETOUCHED_IN_A_SCRIPT = 0.998, 0.97, 0.99
_RECOGNIZABLE = 0.7  # Below this, what two glyphs have in common may be an ornament or ruled lines.
_JUST_LIKE, _SWAPPED = 0.96, 0.3  # the likeness to another letter, and its lead
_ONE_PICTURE = 0.998  # in a trusted font
_MOST_RIVALS, _FEWEST_LETTERS = 16, 12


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


def swapped(common: Signatures) -> set[str]:
    """In a plain alphabet, a letter that is unlike itself and just like another."""
    found = set()
    for alphabet in trusted.common_letters().values():
        fits = {c: fit(common[c], trusted.with_cursive(c)) for c in alphabet if c in common}
        if len(fits) > _FEWEST_LETTERS and np.quantile(list(fits.values()), 0.25) > trusted.PLAIN:
            for c in (c for c, own in fits.items() if own < _RECOGNIZABLE):
                best = fit(common[c], "".join(alphabet))
                if best > max(_JUST_LIKE, fits[c] + _SWAPPED, fit(common[c], forms(c)) + CLEARLY):
                    found.add(c)
    return found


def _gives_way(character: str, other: str, own: Floats) -> bool:
    """Whether a picture that both have is not the character's or, where they must differ, may not be."""
    if not (trusted.has(character) and trusted.has(other)):
        return bool(_kind(character) or _kind(other)) and _seniority(character) <= _seniority(other)
    if not _must_differ(character, other):
        enough = BY_FAR if character.isascii() and not other.isascii() else CLEARLY
        return _lead(other, character, own) > enough and not trusted.share_a_shape(character, other)
    lead = fit(own, trusted.with_cursive(other)) - fit(own, trusted.with_cursive(character))
    # The less a glyph looks like either, the less the lead means.
    doubt = SLIGHTLY if max(fit(own, character), fit(own, other)) > trusted.PLAIN else BY_FAR
    return lead > (doubt if _seniority(character) > _seniority(other) else -doubt)


def _lead(other: str, character: str, own: Floats) -> float:
    return fit(own, other) - fit(own, forms(character))


def _are_one(first: str, second: str) -> bool:
    """Unicode's confusables hold between scripts. Within one they also pair common letters that readers tell apart."""
    plain = [unicodedata.normalize("NFKD", c) for c in (first, second)]
    if plain[0] == plain[1]:
        return True
    listed = skeleton(first) == skeleton(second) or skeleton(plain[0]) == skeleton(plain[1])
    if not _must_differ(first, second):
        return listed
    common = trusted.is_common(first) and trusted.is_common(second)
    return (listed and not common) or trusted.likeness(first, second) > _ONE_PICTURE


def _must_differ(first: str, second: str) -> bool:
    if first in punctuation and second in punctuation:
        return True
    return bool(_kind(first)) and _kind(first) == _kind(second) and _script(first) == _script(second)


def _kind(character: str) -> str:
    """Letter, mark or digit, and empty for a sign."""
    category = unicodedata.category(character)
    return category[0] if category in ("Lu", "Ll", "Lt", "Lo", "Mn", "Mc", "Nd") else ""


def _seniority(character: str) -> tuple[int, ...]:
    """Fonts put rare and new characters on the glyphs of common ones, and seldom the other way round."""
    common = character.isascii(), trusted.is_common(character), trusted.has(character), character.isalnum()
    return *common, -age(character)


def _script(character: str) -> str:
    return "Latn" if character.isascii() else script_of(character)
