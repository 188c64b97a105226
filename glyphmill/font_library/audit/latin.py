"""Whether the Latin code points hold what they should. Fonts made before Unicode put anything there."""

import unicodedata
from collections.abc import Iterable
from statistics import fmean, median
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

import numpy as np

from glyphmill.font_library.audit.glyphs import Subject
from glyphmill.font_library.audit.letter_reader import GREEK_OR_CYRILLIC, Reading, read
from glyphmill.font_library.audit.lone import outlines, shaped
from glyphmill.font_library.audit.pictures import Floats, likeness, picture, pictures, signatures
from glyphmill.font_library.audit.ruled_lines import pictures_without_lines
from glyphmill.freetype_text_generator import Box, bounds
from glyphmill.outline import Outline

# The upper half of Windows-1252, where legacy fonts keep a second script.
UPPER_HALF = frozenset(bytes(range(128, 256)).decode("cp1252", "ignore"))
_ACCENTED = {
    c: parts[0] for c in sorted(UPPER_HALF) if (parts := unicodedata.normalize("NFD", c))[0] in "ACENOUYacenouy"
}
_LOOK_ALIKES = {"I": "l1", "l": "I1", "1": "Il", "O": "0", "o": "0", "0": "Oo"}
_SIGNS = "$¢£¥€%&#@?"
_SAME_SHAPE = 0.99  # Likeness. A true £ or ¥ with hairline bars comes to 0.98 of its letter.
_ICON_NAMES = ("home", "search", "menu", "star", "close", "check", "add", "delete", "mail")
_PANOSE_PICTORIAL, _CLASS_SYMBOLIC = 5, 12
# Mean probability of the right letter: 0.01 for pictures, 0.95 for text faces.
_PLAINLY_LEGIBLE, _UNREADABLE = 0.6, 0.005
# Mean `_confusion`: 0.5 for pictures, under 0.15 for even the wildest display faces.
_CLEAR, _CONFUSED, _CHANCE = 0.1, 0.2, 0.3


class Latin:
    def __init__(self, subject: Subject, left: set[str]) -> None:
        self.subject = subject
        self.glyphs = outlines(subject.face, (c for c in [*ascii_letters, *digits, *_ACCENTED] if c in left))
        plain = [c for c in self.glyphs if c.isascii()]
        self._read(plain, inks := pictures(self.glyphs[c] for c in plain))
        if len(plain) >= len(ascii_lowercase) and (self.has_false_letters() or self.false_digits()):
            self._read(plain, pictures_without_lines([self.glyphs[c] for c in plain]))
            # A second try must not be a second chance for a liar, so it has to leave no doubt.
            if self._mean_confusion(ascii_letters) > _CLEAR:
                self._read(plain, inks)

    def _read(self, characters: list[str], inks: Floats) -> None:
        self.inks = dict(zip(characters, inks, strict=True))
        self.readings: dict[str, Reading] = dict(zip(characters, read(inks), strict=True))

    def present(self, characters: Iterable[str]) -> list[str]:
        return [c for c in characters if c in self.glyphs]

    def legibility(self, characters: Iterable[str]) -> float:
        return fmean([_chance_of(c, self.readings[c]) for c in self.present(characters)] or [1])

    def declares_symbols(self) -> bool:
        """Many text faces carry such a declaration by mistake, so plain letters outweigh it."""
        os2 = self.subject.tables.reference_table("OS/2").data.ljust(33, b"\0")
        symbol_map = any(m.platform_id == 3 and m.encoding_id == 0 for m in self.subject.face.freetype.charmaps)
        declared = symbol_map or os2[30] == _CLASS_SYMBOLIC or os2[32] == _PANOSE_PICTORIAL
        return declared and self.legibility(ascii_letters) < _PLAINLY_LEGIBLE

    def spells_icons(self) -> bool:
        words = [word for word in _ICON_NAMES if len(self.present(word)) == len(word)]
        return sum(len(shaped(self.subject.face, word) or ()) == 1 for word in words) >= 3

    def has_false_letters(self) -> bool:
        return self._are_false(ascii_letters, _CONFUSED)

    def false_cases(self) -> set[str]:
        """A mathematical font may have true capitals beside symbols."""
        cases = (ascii_lowercase, ascii_uppercase)
        return {c for case in cases if self._are_false(case, _CHANCE) or self._has_strangers(case) for c in case}

    def _has_strangers(self, case: str) -> bool:
        """As phonetic fonts have in place of capitals. It tells only among plain letters, or where there are few."""
        chances = {c: _chance_of(c, self.readings[c]) for c in self.present(ascii_letters)}
        strangers = [chances[c] < _UNREADABLE for c in self.present(case)]
        return any(strangers) and fmean(strangers) > 1 / 3 and (len(chances) < 8 or median(chances.values()) > 0.9)

    def false_digits(self) -> set[str]:
        return set(digits) if self._are_false(digits, _CONFUSED) else set()

    def _are_false(self, group: str, limit: float) -> bool:
        if not (present := self.present(group)) or self.legibility(group) >= _PLAINLY_LEGIBLE:
            return False
        # Half of the Greek and Cyrillic letters look Latin, so such a font seems legible on average.
        foreign = sum(self.readings[c][GREEK_OR_CYRILLIC] > 0.9 for c in present)
        return foreign > len(present) / 5 or self._mean_confusion(group) > (limit if len(present) >= 8 else _CHANCE)

    def _mean_confusion(self, group: str) -> float:
        return fmean(_confusion(c, self.readings[c]) for c in self.present(group))

    def false_signs(self, left: set[str]) -> set[str]:
        """A € that is an O, or a ¢ that has lost its bar."""
        signs = outlines(self.subject.face, (c for c in _SIGNS if c in left))
        if not (signs and self.inks):
            return set()
        alike = signatures(pictures(signs.values())) @ signatures(np.array(list(self.inks.values()))).T
        return {c for c, own in zip(signs, alike.max(axis=1), strict=True) if own > _SAME_SHAPE}

    def false_accents(self) -> set[str]:
        """Where most of the accented letters are false, the whole upper half holds something else."""
        accented = [c for c in self.present(_ACCENTED) if _ACCENTED[c] in self.inks]
        if not accented:
            return set()
        false = {c for c in accented if not self._is_letter_with_mark(c)}
        bodies = np.array([picture(self.glyphs[c], _body(self.glyphs[c], self.glyphs[_ACCENTED[c]])) for c in accented])
        alike = likeness(bodies, pictures(self.glyphs[_ACCENTED[c]] for c in accented))
        unlike = {
            c for c, body, own in zip(accented, bodies, alike, strict=True) if own < 0.6 and self._is_not(c, body)
        }
        return set(UPPER_HALF) if len(false | unlike) > len(accented) / 2 else false

    def _is_not(self, accented: str, body: Floats) -> bool:
        """With or without its accent, it looks neither like the font's own plain letter nor like any font's."""
        plain, whole = _ACCENTED[accented], picture(self.glyphs[accented])
        chance = max(_chance_of(plain, reading) for reading in read(np.array([body, whole])))
        return chance < 0.2 and bool(likeness(whole[None], pictures([self.glyphs[plain]]))[0] < 0.6)

    def _is_letter_with_mark(self, accented: str) -> bool:
        """The mark sticks out or, in fonts that squeeze it in, lies apart or is all that tells À from Á."""
        glyph, plain = self.glyphs[accented], self.glyphs[_ACCENTED[accented]]
        (_, low, _, high), (_, plain_low, _, plain_high) = bounds(glyph), bounds(plain)
        height = plain_high - plain_low
        if low >= plain_low + height / 2 or _has_bar_for_slant(accented, glyph, plain):
            return False
        if max(high - plain_high, plain_low - low, high - low - height) > 0.04 * height:
            return True
        siblings = (self.glyphs[c] for c in self.present(_ACCENTED) if _ACCENTED[c] == _ACCENTED[accented])
        lies_apart = len(glyph.contour_ends) > len(plain.contour_ends) and high - low > 0.9 * height
        return lies_apart or any(_differ_only_on_top(glyph, other) for other in siblings)


def _differ_only_on_top(one: Outline, other: Outline) -> bool:
    below, above = np.split(np.abs(picture(one) - picture(other, bounds(one))), 2)
    return bool(below.sum() < 2 and above.sum() > 10)


def _has_bar_for_slant(accented: str, glyph: Outline, plain: Outline) -> bool:
    """Fonts for Latin or Baltic texts put a macron in the place of the grave or the acute."""
    contours = np.split(glyph.points, glyph.contour_ends[:-1] + 1)
    mark = [contour for contour in contours if contour[:, 1].mean() > bounds(plain)[3] + 0.01]
    if unicodedata.normalize("NFD", accented)[1] not in "\u0300\u0301" or not mark:
        return False
    width, height = np.ptp(np.concatenate(mark), axis=0)
    return bool(width > 4 * height > 0)


def _chance_of(character: str, reading: Reading) -> float:
    """In either case: which case it is, is another question."""
    return sum(reading[c] for c in {character.lower(), character.upper(), *_LOOK_ALIKES.get(character, "")})


def _confusion(character: str, reading: Reading) -> float:
    """The share of the other letters, or digits, that the glyph looks more like than its own."""
    own = _chance_of(character, reading)
    rivals = (digits if character.isdigit() else ascii_lowercase).replace(character.lower(), "")
    return fmean(reading[c] + reading[c.upper()] * c.isalpha() >= own for c in rivals)


def _body(accented: Outline, plain: Outline) -> Box:
    _, low, _, high = bounds(plain)
    x, y = accented.points.T
    inside = x[(y > low - 0.01) & (y < high + 0.01)]
    return (inside.min(), low, inside.max(), high) if len(inside) else bounds(accented)
