"""Numbers in the digits of a language (--native_digits), and what passes for a digit beside one."""

import re
import unicodedata
from contextlib import suppress
from functools import cache

from glyphmill.text.languages import cldr, is_english, region, script
from glyphmill.text.unicode import script_name, script_of

_ARABIC = {"arab": "ARABIC-INDIC", "arabext": "EXTENDED ARABIC-INDIC"}
_ARABIC_SIGNS = str.maketrans(".,%", "٫٬٪")
# A number with its signs, and not a part of a date such as 1.5.2020.
_AMOUNT = re.compile(r"(?<![\d.,])\d+(?:,\d{3})*(?:\.\d+)?(?![.,]?\d)%?")
_WORD_WITH_DIGITS = re.compile(r"(?<!\S)[^\s0-9]*[0-9]\S*")
# Without the flag: where CLDR makes them the default, where that depends on the country, and where it never does.
_ALWAYS, _BY_COUNTRY, _SELDOM = 1.0, 0.5, 0.2
# Letters of Arabic, Cyrillic, Greek, Armenian, Hebrew and Myanmar.
LIKE_DIGITS = "اهوОЗІӀΟΙՕוןסဝ"
# A danda, and its kin in Myanmar, Tibetan and Khmer, is a 1 or a 7. A dot is the zero of Arabic digits.
_STROKES = "[।॥၊။།។]"
_A_FALSE_DIGIT = re.compile(rf"(?<=\d){_STROKES}|(?<=[٠-٩۰-۹])[.۔]")
# In either case, since a text gets its case later. After a number, Latin letters are a unit, as in 5lb.
_A_LETTER_FOR_A_DIGIT = re.compile(rf"\d[{LIKE_DIGITS}]|[{LIKE_DIGITS}ilo]\d", re.IGNORECASE)


class NativeDigits:
    def __init__(self, language: str, share: float | None) -> None:
        """For a language that `has_own_digits`."""
        self.is_asked_for = share is not None
        self.share = _usual_share(language) if share is None else share
        zero = ord(_zero(language))
        self._digits = {ord("0") + value: zero + value for value in range(10)}
        self._has_signs = script_of(chr(zero)) == "Arab"

    def characters(self, before: set[str]) -> set[str]:
        """Those that it may add to texts of these."""
        table = self._digits | (_ARABIC_SIGNS if self._has_signs else {})
        return set("".join(before).translate(table))

    def written(self, text: str) -> str:
        return _WORD_WITH_DIGITS.sub(self._word, text)

    def _word(self, found: re.Match[str]) -> str:
        if re.search("[A-Za-z]", word := found[0]):  # a code, such as A4
            return word
        if self._has_signs:
            word = _AMOUNT.sub(lambda amount: amount[0].translate(_ARABIC_SIGNS), word)
        return word.translate(self._digits)


def without_false_digits(text: str) -> str:
    """Without the signs that would read as the last digit of the number before them."""
    return text if text.isascii() else _A_FALSE_DIGIT.sub("", text)


def reads_as_one_number(left: str, right: str) -> bool:
    """If the two were closed up."""
    return right[:1].isdecimal() and (left[-1:].isdecimal() or bool(re.fullmatch(_STROKES, left[-1:])))


def has_a_letter_for_a_digit(text: str) -> bool:
    return bool(_A_LETTER_FOR_A_DIGIT.search(text))


def has_own_digits(language: str) -> bool:
    return not is_english(language) and bool(_zero(language))


@cache
def _zero(language: str) -> str:
    """Empty unless it has ten digits that work by position: Chinese numerals do not."""
    if (locale := cldr(language)) and script(language) != "Latn":
        system = locale.other_numbering_systems.get("native", "latn")
        with suppress(KeyError):
            return unicodedata.lookup(f"{_ARABIC.get(system) or script_name(system[:4].title())} DIGIT ZERO")
    return ""


def _usual_share(language: str) -> float:
    locale = cldr(language)
    assert locale
    if locale.default_numbering_system != "latn":
        return _ALWAYS
    if locale.language in ("ar", "ur"):
        return 0.0 if region(language) else _BY_COUNTRY
    return _SELDOM
