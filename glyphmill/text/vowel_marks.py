"""--vowel_marks: Arabic and Hebrew words with marks that obey the rules of spelling.

The vowels are chosen by chance, so a word can be read aloud, but is seldom the word of the dictionary.
"""

import re
from collections.abc import Callable, Collection, Sequence
from random import Random
from typing import NamedTuple

from glyphmill.randomness import Draws
from glyphmill.text.labels import normal_form
from glyphmill.text.languages import primary, script

Chance = Callable[[], float]

FATHATAN, DAMMATAN, KASRATAN, FATHA, DAMMA, KASRA, SHADDA, SUKUN = map(chr, range(0x64B, 0x653))
_SHORT = FATHA * 5 + KASRA * 3 + DAMMA * 2
_ARTICLE = re.compile("(?:[وف]?[بك]?ال|[وف]?لل)(?=..)")
_SUN_LETTERS, _HAMZAS, _ALIFS = "تثدذرزسشصضطظلن", "ءأإؤئ", "اىآ"
# So common that chance would soon be noticed.
_PARTICLES = "فِي مِنْ عَلَى إِلَى أَنْ عَنْ مَعَ لَا مَا لَمْ قَدْ ثُمَّ هُوَ هِيَ أَوْ هَذَا هَذِهِ ذَلِكَ كُلُّ حَتَّى الَّذِي الَّتِي"
_ARABIC_WORDS = {re.sub(f"[{FATHATAN}-{SUKUN}]", "", word): word for word in _PARTICLES.split()}

SHEVA, HATAF_SEGOL, HATAF_PATAH, _, HIRIQ, TSERE, SEGOL, PATAH, QAMATS, HOLAM, _, QUBUTS, DAGESH = map(
    chr, range(0x5B0, 0x5BD)
)
SHIN_DOT, SIN_DOT = "\u05c1", "\u05c2"
_POINTS = PATAH * 4 + QAMATS * 4 + SEGOL * 2 + HIRIQ * 2 + TSERE * 2 + HOLAM + QUBUTS
_GUTTURALS, _STOPS = "אהחע", "בגדכפת"


def _one_of(marks: str, chance: Chance) -> str:
    return marks[int(chance() * len(marks))]


def _arabic(word: str, chance: Chance) -> list[str]:
    """The marks of each letter."""
    if word in _ARABIC_WORDS:
        return re.split("[ء-ي]", _ARABIC_WORDS[word])[1:]
    if "لله" in word:  # Fonts draw it as a ligature that has its marks already.
        return [""] * len(word)
    article = found[0] if (found := _ARTICLE.match(word)) else ""
    stem = word[len(article) :]
    marks = _arabic_stem(stem, chance, definite=bool(article))
    if not article:
        return marks
    # The l of the article is not spoken before a sun letter, which is doubled instead.
    doubled = stem[0] in _SUN_LETTERS
    before = ["" if letter == "ا" else KASRA if letter in "بل" else FATHA for letter in article[:-1]]
    return [*before, "" if doubled else KASRA if stem[0] == "ا" else SUKUN, SHADDA * doubled + marks[0], *marks[1:]]


def _arabic_stem(stem: str, chance: Chance, definite: bool) -> list[str]:
    marks: list[str] = []
    takes_tanwin = not definite and len(stem) > 2
    for at, letter in enumerate(stem):
        vowel_before, rest = marks[-1][-1:] if marks else "", stem[at + 1 :]
        closes = vowel_before in (FATHA, DAMMA, KASRA)  # so it may end a syllable
        is_long = (vowel_before, letter) in ((DAMMA, "و"), (KASRA, "ي")) and (rest == "ا" or not _needs_fatha(rest))
        if letter in _ALIFS or (is_long and (letter, rest) != ("ي", "ا")):
            marks.append("")
            continue
        if letter == "إ":
            vowel = KASRA
        elif rest == "ا" and takes_tanwin and chance() < 0.6:
            vowel = FATHATAN
        elif _needs_fatha(rest):
            vowel = FATHA
        elif not rest:
            endings = FATHA + DAMMA + KASRA + (DAMMATAN + KASRATAN) * takes_tanwin
            vowel = _one_of(endings + (FATHATAN * takes_tanwin if letter == "ة" else SUKUN * closes), chance)
        elif rest[0] in "وي" and (len(rest) == 1 or rest == "وا" or chance() < 0.8):
            vowel = DAMMA if rest[0] == "و" else KASRA
        elif (closes and chance() < 0.5) or (at == 1 and stem[0] == "ا" and len(rest) > 1):
            vowel = SUKUN
        else:
            vowel = _one_of(_SHORT, chance)
        if letter == "أ" and vowel in (KASRA, KASRATAN):  # The hamza would stand below.
            vowel = FATHA
        is_doubled = closes and vowel != SUKUN and letter not in _HAMZAS + "ة"
        marks.append(SHADDA * (is_doubled and chance() < (0.8 if letter + rest == "ية" else 0.12)) + vowel)
    return marks


def _needs_fatha(following: str) -> bool:
    return following.startswith((*_ALIFS, "ة"))


def _hebrew(word: str, chance: Chance) -> list[str]:
    marks: list[str] = []
    carries = False  # whether this letter only carries, or lengthens, the vowel of the one before
    before, is_silent = "", True  # the last vowel, and whether it closed a syllable
    for at, letter in enumerate(word):
        rest = word[at + 1 :]
        if carries:
            before = _one_of(HOLAM + DAGESH, chance) if letter == "ו" else ""
            marks.append(before)
            carries = is_silent = False
            continue
        after_short = before in (PATAH, HIRIQ, SEGOL, QUBUTS)
        if not rest:
            vowel = _one_of(SHEVA + QAMATS, chance) if letter == "ך" else ""
        elif carries := rest[0] in "וי" and rest[1:2] not in ("ו", "י"):
            vowel = "" if rest[0] == "ו" else _one_of(HIRIQ * 4 + TSERE, chance)
        elif rest in ("ה", "א"):
            vowel = _one_of(QAMATS * 3 + SEGOL, chance)
        elif len(rest) > 1 and before not in (SHEVA, HATAF_PATAH, HATAF_SEGOL) and chance() < 0.35:
            vowel = _one_of(HATAF_PATAH * 3 + HATAF_SEGOL, chance) if letter in _GUTTURALS else SHEVA
        else:
            vowel = _one_of(_POINTS, chance)
        may_double = bool(rest) and after_short and letter not in _GUTTURALS + "רו"
        has_dagesh = (is_silent and letter in _STOPS) or (may_double and chance() < 0.3)
        dot = _one_of(SHIN_DOT * 6 + SIN_DOT, chance) if letter == "ש" else ""
        marks.append(vowel + DAGESH * has_dagesh + dot)
        before, is_silent = vowel, vowel == SHEVA and after_short and not has_dagesh
    return marks


class _Writing(NamedTuple):
    language: str
    letters: str  # as a class
    marks: str
    choose: Callable[[str, Chance], list[str]]


_WRITINGS = {
    "Arab": _Writing("ar", "ء-غف-ي", FATHATAN + DAMMATAN + KASRATAN + FATHA + DAMMA + KASRA + SHADDA + SUKUN, _arabic),
    "Hebr": _Writing("he", "א-ת", _POINTS + SHEVA + HATAF_SEGOL + HATAF_PATAH + DAGESH + SHIN_DOT + SIN_DOT, _hebrew),
}
_FEW = (0.05, 0.4)  # the bounds of the share of letters
_WORD = re.compile("[\u0591-\u05bd\u05bf-\u05f4\u0620-\u065f\u066e-\u06d3\u06d5-\u06ed\u200c\u200d\"']+")


class VowelMarks:
    def __init__(self, amounts: Sequence[str], language: str, characters: Collection[str]) -> None:
        """For texts of these characters. Persian, Urdu and Yiddish have other rules, and are left alone."""
        self.amounts, held = sorted(amounts), "".join(characters)
        self._writings = [
            (re.compile(f"[{own.letters}]{{2,}}"), own)
            for name, own in _WRITINGS.items()
            if set(amounts) - {"none"}
            and re.search(f"[{own.letters}]", held)
            and (primary(language) == own.language or script(language) != name)
        ]
        self.characters = {mark for _, own in self._writings for mark in own.marks}

    def choose(self, texts: list[str], draws: Draws) -> list[str]:
        amounts, seeds = draws.among("vowel_marks", self.amounts), draws.below("vowels", 2**48).tolist()
        return list(map(self._marked, texts, amounts, seeds))

    def _marked(self, text: str, amount: str, seed: int) -> str:
        if amount == "none":
            return text
        chance = Random(seed).random
        share = 1 if amount == "full" else _FEW[0] + (_FEW[1] - _FEW[0]) * chance()

        def marked(found: re.Match[str]) -> str:
            # A word that has marks, or letters of another language, stays as it is.
            for letters, writing in self._writings:
                if letters.fullmatch(word := found[0]):
                    pairs = zip(word, writing.choose(word, chance), strict=True)
                    return "".join(letter + (own if chance() < share else "") for letter, own in pairs)
            return found[0]

        return normal_form(_WORD.sub(marked, text))
