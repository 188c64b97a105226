"""An alphabet or a set of digits that is drawn in another script's shapes, whether or not the font has that script."""

from collections import defaultdict
from functools import cache
from statistics import fmean
from string import digits

import numpy as np

from glyphmill.font_library.audit import trusted
from glyphmill.font_library.audit.pictures import Floats
from glyphmill.font_library.audit.trusted import BY_FAR, CLEARLY, SLIGHTLY, Signatures, fit, forms
from glyphmill.typesetting.unicode_text import script_of

_PLAIN, _UNMISTAKABLE = 0.88, 0.93  # a glyph's likeness to a trusted picture
_FEWEST = 4  # A stroke or two may resemble anything.


def borrowed(common: Signatures) -> set[str]:
    """ASCII has a reader of its own."""
    groups: dict[str, Signatures] = defaultdict(dict)
    for c, own in common.items():
        if not c.isascii():
            groups[chr(ord(c) - int(c)) if c.isdecimal() else script_of(c)][c] = own
    return {c for name, group in groups.items() for c in (_digits if name.isdecimal() else _letters)(group)}


def _letters(letters: Signatures) -> set[str]:
    odd = {c: own for c, own in letters.items() if fit(own, c) < 1 - CLEARLY}
    if len(odd) < (enough := max(_FEWEST, len(letters) / 4)):
        return set()
    rivals = _letters_beyond(script_of(min(odd)))
    best = {c: float((rivals @ own).max()) for c, own in odd.items()}
    lead = {c: best[c] - fit(own, forms(c)) for c, own in odd.items()}
    if sum(best[c] > _PLAIN and lead[c] > CLEARLY for c in odd) < enough:
        return set()
    return {c for c in odd if lead[c] > SLIGHTLY}


@cache
def _letters_beyond(script: str) -> Floats:
    letters = (c for c in trusted.alphabetic() if script_of(c) != script)
    return np.concatenate([trusted.looks(c, 4 if c.isascii() else 2) for c in letters])


def _digits(numerals: Signatures) -> set[str]:
    """Held against the digits of the same values. Those that no bundled font has, against the Latin ones alone."""
    fits = {c: fit(own, c if int(c) else forms(c)) for c, own in numerals.items()}  # A round zero may be any O.
    if min(fits.values()) > 1 - CLEARLY:
        return set()
    known = all(map(trusted.has, numerals))
    rivals = max(
        trusted.digit_sets() if known else [digits],
        key=lambda rivals: sum(fit(own, rivals[int(c)]) for c, own in numerals.items()),
    )
    theirs = {c: fit(own, rivals[int(c)]) for c, own in numerals.items()}
    lead = {c: theirs[c] - fits[c] for c in numerals}
    telling = {c for c in numerals if lead[c] > CLEARLY or not trusted.share_a_shape(c, rivals[int(c)])}
    plain = [c for c in telling if lead[c] > CLEARLY and (known or theirs[c] > _PLAIN)]
    if len(plain) >= _FEWEST and fmean(lead[c] for c in telling) > SLIGHTLY:
        return telling
    return {c for c in numerals if known and _is_plainly_another(c, numerals[c], fits[c])}


def _is_plainly_another(digit: str, own: Floats, own_fit: float) -> bool:
    best = max(fit(own, rivals[int(digit)]) for rivals in trusted.digit_sets())
    return best > _UNMISTAKABLE and best - own_fit > BY_FAR
