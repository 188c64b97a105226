"""Capitals and small letters by Unicode's rules, with those that Greek, Turkish and some other languages add."""

import unicodedata
from functools import cache
from typing import Any

from glyphmill.text.unicode import is_in, pattern, table, word_spans

_DOT = "\u0307"
_NOT_ABOVE = r"[^\p{ccc=0}\p{ccc=230}]*"
_TURKIC = ("tr", "az")
# By language, what is respelled before the general rules apply.
_BEFORE_UPPER = {
    **dict.fromkeys(_TURKIC, (("i", "İ"),)),
    "hy": (("և", "եվ"),),
    "lt": ((rf"(?<=\p{{Soft_Dotted}}{_NOT_ABOVE}){_DOT}", ""),),
}
_BEFORE_LOWER = {
    **dict.fromkeys(_TURKIC, ((f"İ|I({_NOT_ABOVE}){_DOT}", r"i\1"), ("I", "ı"))),
    # Lithuanian keeps the dot under an accent.
    "lt": (
        ("Ì", "I\u0300"),
        ("Í", "I\u0301"),
        ("Ĩ", "I\u0303"),
        (rf"(?<=[IJĮ])(?={_NOT_ABOVE}\p{{ccc=230}})", _DOT),
    ),
}
_CASED = r"[\p{Cased}--\p{Case_Ignorable}]"
_LETTER_BEFORE, _LETTER_AFTER = rf"{_CASED}\p{{Case_Ignorable}}*", rf"\p{{Case_Ignorable}}*{_CASED}"
_FINAL_SIGMA = f"(?<={_LETTER_BEFORE})Σ(?!{_LETTER_AFTER})"
_DUTCH_IJ = r"(?:[Iiı][Jj]|(?:[Íí]|[Iiı]\u0301)[Jj]\u0301)(?!\p{M})"

_ACCENTS, _DIAERESIS, _IOTA_BELOW = "\u0300\u0301\u0302\u0303\u0311\u0342", "\u0308", "\u0345"
_GREEK_MARKS = rf"[{_ACCENTS}{_DIAERESIS}{_IOTA_BELOW}\u0304\u0306\u0313\u0314\u0343\u0344]*"
_GREEK_LETTER = rf"[[\u0370-\u03e1\u03f0-\u03ff\u1f00-\u1fff\u2126]&&\p{{Cased}}]{_GREEK_MARKS}"
_BESIDE_NO_LETTER = f"(?<!{_LETTER_BEFORE}).(?!{_LETTER_AFTER})"


def upper(text: str, language: str) -> str:
    text = _greek_capitals(text) if language == "el" else _respelled(text, _BEFORE_UPPER.get(language, ()))
    return text.upper().translate(_newer_capitals())


def lower(text: str, language: str) -> str:
    return _respelled(text, _BEFORE_LOWER.get(language, ())).lower().translate(_newer_small_letters())


def title(text: str, language: str) -> str:
    if "Σ" in text:  # Its small form depends on letters that may lie outside the part that is lowered.
        text = pattern(_FINAL_SIGMA).sub("ς", text).replace("Σ", "σ")
    return "".join(_titled(text[start:stop], language) for start, stop in word_spans(text, language))


def _titled(word: str, language: str) -> str:
    if (at := next((at for at, character in enumerate(word) if _may_lead(character)), None)) is None:
        return word
    if language == "nl" and (both := pattern(_DUTCH_IJ).match(word, at)):
        return word[:at] + both[0].upper() + lower(word[both.end() :], language)
    first = _respelled(word[at], _BEFORE_UPPER.get(language, ())).title().translate(_newer_capitals())
    return word[:at] + first + lower(word[at + 1 :], language)


def _may_lead(character: str) -> bool:
    """A letter, digit or symbol, also one that Python does not know yet, but not a letter like the apostrophe ʻ."""
    category = unicodedata.category(character)
    return is_in(character, r"\p{Cased}") if category == "Lm" else category[0] in "LNS" or category in ("Co", "Cn")


def _greek_capitals(text: str) -> str:
    """They lose their accents, except in ή, which means "or". A diaeresis then keeps apart what an accent did."""
    after_accent = None

    def capital(found: Any) -> str:
        nonlocal after_accent
        letter, *marks = list(unicodedata.normalize("NFD", found[0]))
        letter, accented, iotas = letter.upper(), not set(_ACCENTS).isdisjoint(marks), "Ι" * marks.count(_IOTA_BELOW)
        apart = _DIAERESIS in marks or (letter in "ΙΥ" and found.start() == after_accent)
        after_accent = found.end() if letter in "ΑΕΗΙΟΥΩ" and accented and not apart else None
        is_or = letter == "Η" and accented and not iotas and pattern(_BESIDE_NO_LETTER).match(text, found.start())
        return letter + "\u0301" * bool(is_or) + _DIAERESIS * apart + iotas

    return str(pattern(_GREEK_LETTER).sub(capital, text))


def _respelled(text: str, rules: tuple[tuple[str, str], ...]) -> str:
    for old, new in rules:
        text = pattern(old).sub(new, text)
    return text


@cache
def _newer_capitals() -> dict[int, str]:
    """Those that the oldest Python that we run on does not know."""
    return str.maketrans(table("newer_capitals"))


@cache
def _newer_small_letters() -> dict[int, int]:
    return {ord(capital): small for small, capital in _newer_capitals().items()}
