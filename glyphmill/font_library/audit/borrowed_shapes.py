"""An alphabet or a set of digits that is drawn in another script's shapes, whether or not the font has that script."""

from collections import defaultdict
from functools import cache
from statistics import fmean, median
from string import digits

import numpy as np

from glyphmill.font_library.audit import trusted
from glyphmill.font_library.audit.pictures import Floats
from glyphmill.font_library.audit.trusted import BY_FAR, CLEARLY, PLAIN, SLIGHTLY, Signatures, fit, forms
from glyphmill.text.unicode import script_of

_UNRELATED, _NO_ZERO = 0.4, 0.5  # a glyph's likeness to a trusted picture
_FEWEST = 4  # A stroke or two may resemble anything.


def borrowed(common: Signatures) -> set[str]:
    """ASCII has a reader of its own."""
    letters: dict[tuple[str, bool], Signatures] = defaultdict(dict)
    numerals: dict[int, Signatures] = defaultdict(dict)
    for c, own in common.items():
        if not c.isascii():
            (numerals[ord(c) - int(c)] if c.isdecimal() else letters[script_of(c), c.isupper()])[c] = own
    return set().union(*map(_letters, letters.values()), *map(_digits, numerals.values()))


def _letters(letters: Signatures) -> set[str]:
    odd = {c: own for c, own in letters.items() if fit(own, c) < 1 - CLEARLY}
    if len(odd) < (enough := max(_FEWEST, len(letters) / 4)):
        return set()
    rivals = _letters_beyond(script_of(min(odd)))
    best = {c: float((rivals @ own).max()) for c, own in letters.items()}
    if sum(best[c] > max(PLAIN, fit(own, forms(c)) + CLEARLY) for c, own in odd.items()) < enough:
        return set()
    # In such a font an α that looks like an a is one.
    return {c for c, own in letters.items() if best[c] > fit(own, c) + SLIGHTLY}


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
    plain = [c for c in telling if lead[c] > CLEARLY and (known or theirs[c] > PLAIN)]
    if len(plain) >= _FEWEST and fmean(lead[c] for c in telling) > SLIGHTLY:
        return telling
    if not known:
        return set()
    if found := {c for c in numerals if _is_plainly_another(c, numerals[c], fits[c])}:
        # Arabic and Persian digits differ in too few to be told by their number.
        found |= {c for c in numerals if theirs[c] > PLAIN and lead[c] > SLIGHTLY / 2 and found.intersection(plain)}
    # Other digits have regional forms that no bundled font shows. A zero has none.
    return found | {c for c in numerals if not int(c) and fits[c] < _NO_ZERO and median(fits.values()) > PLAIN}


def _is_plainly_another(digit: str, own: Floats, own_fit: float) -> bool:
    """Related scripts have each other's forms as variants, so it takes more than for a Latin digit."""
    latin, *others = (fit(own, rivals[int(digit)]) for rivals in trusted.digit_sets())
    if latin > max(PLAIN, own_fit + BY_FAR) and not trusted.share_a_shape(digit, str(int(digit))):
        return True
    return max(others) > PLAIN and own_fit < _UNRELATED
