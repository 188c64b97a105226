"""Capitals under a lower-case label, and the reverse."""

import unicodedata
from collections.abc import Iterable
from statistics import fmean, median
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from glyphmill.font_library.audit import trusted
from glyphmill.font_library.audit.glyphs import Subject
from glyphmill.font_library.audit.latin import Latin
from glyphmill.font_library.audit.lone import outlines
from glyphmill.font_library.audit.pictures import likeness, pictures
from glyphmill.freetype_text_generator import bounds
from glyphmill.text.unicode import script_of

# The small letters that differ from their capitals in more than size, in print and in handwriting.
_TELLING = {"Latn": "abdeghnqr", "Cyrl": "абе", "Grek": "αγδηλμσω", "Armn": ""}
_SAME_DESIGN, _SAME_SHAPE = 0.85, 0.995
_SMALL_CAPITAL = 0.95  # the likeness to its capital, whose strokes are thinner for its size
_SAME_PLACE = 0.01  # em


def wrong_case(subject: Subject, latin: Latin, left: set[str]) -> tuple[set[str], set[str]]:
    """The small letters that are drawn as capitals, and the capitals that are drawn as small letters."""
    small = {c for c in left if c.islower() and script_of(c) in _TELLING}
    telling = [c for c in _TELLING["Latn"] if c in left and c in latin.readings]
    capital_look = {c: _capital_look(latin, c) for c in ascii_lowercase if c in left and c in latin.readings}
    twins = _twins(latin, capital_look)
    all_caps = len(telling) >= 3 and fmean(capital_look[c] for c in telling) > 0.5

    as_capitals, as_small = set(), set()
    for script in _TELLING:
        own = None if script == "Latn" else _repeats_capitals(subject, script, left)
        if all_caps if own is None else own:
            as_capitals |= {c for c in small if script_of(c) == script}
        elif script != "Latn":
            as_capitals |= _small_capitals(subject, script, left)
    # Unicase fonts have one shape for both cases, and take it now from one, now from the other.
    unicase = len(set(twins) & set(telling)) >= 4
    no_caps = unicase and fmean(capital_look[c] for c in telling) < 0.25
    if no_caps:
        as_small |= set(ascii_uppercase) & left
    as_capitals.update(c for c in telling if _is_stray_capital(latin, c))
    for letter in twins:
        if unicase and not no_caps and capital_look[letter] > 0.5:
            as_capitals.add(letter)
        elif unicase and (not all_caps or (letter in "aebdghr" and _capital_look(latin, letter.upper()) < 0.02)):
            as_small.add(letter.upper())
    has_both_cases = not (all_caps or unicase)
    for letter in sorted(small):
        capital = letter.upper()
        if capital == letter or capital in as_small or not _is_one_picture(subject, latin, letter):
            continue
        if letter in "aebdghr" and capital_look.get(letter, 1) < 0.02:
            as_small.add(capital)
            continue
        # Among letters that have both their cases, either of the two may be the wrong one.
        base = unicodedata.normalize("NFD", letter)[0]
        if (
            has_both_cases
            and base.isascii()
            and base not in as_capitals - {letter}
            and not _is_a_capital(latin, letter)
        ):
            as_small.add(capital)
        as_capitals.add(letter)
    return _with_accents(as_capitals, left), _with_accents(as_small, left)


def _is_one_picture(subject: Subject, latin: Latin, letter: str) -> bool:
    """Whether it has the outline of its capital, or all but so."""
    capital = letter.upper()
    if subject.shape(letter) == subject.shape(capital):
        return True
    if letter not in latin.inks or capital not in latin.inks:
        return False
    apart = np.abs(np.subtract(bounds(latin.glyphs[letter]), bounds(latin.glyphs[capital]))).max()
    return bool(apart < _SAME_PLACE and likeness(latin.inks[letter][None], latin.inks[capital][None])[0] > _SAME_SHAPE)


def _is_a_capital(latin: Latin, letter: str) -> bool:
    """By its look, and by reaching as high as the font's capitals."""
    if letter not in latin.readings or not (capitals := latin.present(ascii_uppercase)):
        return False
    top = median(bounds(latin.glyphs[c])[3] for c in capitals)
    return _capital_look(latin, letter) > 0.5 and bounds(latin.glyphs[letter])[3] > 0.9 * top


def _capital_look(latin: Latin, letter: str) -> float:
    reading = latin.readings[letter]
    upper, lower = reading[letter.upper()], reading[letter.lower()]
    return upper / (upper + lower + 1e-12)


def _is_stray_capital(latin: Latin, letter: str) -> bool:
    """The font's own capital, at any size. Not e or q, whose small forms many scripts take for their capitals."""
    if letter in "eq" or letter.upper() not in latin.inks or latin.readings[letter][letter.upper()] < 0.8:
        return False
    return bool(likeness(latin.inks[letter][None], latin.inks[letter.upper()][None])[0] > _SAME_DESIGN)


def _twins(latin: Latin, letters: Iterable[str]) -> list[str]:
    """Those with the design and the height of their capital."""

    def height(letter: str) -> float:
        return float(np.ptp(latin.glyphs[letter].points[:, 1]))

    tall = [c for c in letters if c.upper() in latin.inks and height(c) > 0.9 * height(c.upper())]
    if not tall:
        return []
    alike = likeness(np.array([latin.inks[c] for c in tall]), np.array([latin.inks[c.upper()] for c in tall]))
    return [c for c, own in zip(tall, alike, strict=True) if own > _SAME_DESIGN]


def _repeats_capitals(subject: Subject, script: str, left: set[str]) -> bool | None:
    letters = [c for c in _TELLING[script] if c in left and c.upper() in left]
    if len(letters) < 3:
        return None
    lower, upper = (outlines(subject.face, case).values() for case in (letters, map(str.upper, letters)))
    if len(lower) != len(upper):
        return None
    return bool(np.quantile(likeness(pictures(lower), pictures(upper)), 0.2) > _SAME_DESIGN)


def _small_capitals(subject: Subject, script: str, left: set[str]) -> set[str]:
    """Those among true small letters. It takes several to tell, since an honest ι may be a plain bar."""
    letters = [c for c in trusted.common_letters().get(script, ()) if c.islower() and {c, c.upper()} <= left]
    letters = [c for c in letters if trusted.likeness(c, c.upper()) < _SMALL_CAPITAL]  # Unlike ο or т.
    own = trusted.signatures_of(subject.face, [*letters, *map(str.upper, letters)])
    lead = {
        c: trusted.fit(own[c], c.upper()) - trusted.fit(own[c], trusted.with_cursive(c))
        for c in letters
        if c in own and c.upper() in own and own[c] @ own[c.upper()] > _SMALL_CAPITAL
    }
    several = sum(lead[c] > trusted.CLEARLY for c in lead) >= 3
    return {c for c in lead if several and lead[c] > trusted.SLIGHTLY / 2}


def _with_accents(letters: set[str], left: set[str]) -> set[str]:
    return {c for c in left if c < "\u2000" and unicodedata.normalize("NFD", c)[0] in letters} | letters
