"""Check digits for patterns, and the named patterns that have them."""

import re
from collections.abc import Callable
from itertools import cycle
from typing import NamedTuple

from glyphmill.errors import GlyphmillError

MRZ_CHARACTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ<"

_DAY = r"\d\d(<01-12><01-28>|<01-12><01-28>|<01-12><01-28>|(0[13578]|1[02])<15-31>)"
_NAME = "[A-Z][AEIOU]([BCDFGHJKLMNPRSTVWZ][AEIOUY][A-Z]?){1,2}"
_PASSPORT_NAMES = rf"P\<[A-Z]{{3}}<field39:{_NAME}  {_NAME}( {_NAME})?>"
_PASSPORT_NUMBERS = (
    r"<mrz:<mrz:<field9:[A-Z]{0,2}\d{7,9}|[A-Z0-9]{9}>><unchecked:[A-Z]{3}>"
    rf"<mrz:{_DAY}><unchecked:[FFFMMM<]><mrz:{_DAY}><mrz:<field14:|\d{{8,14}}|[A-Z0-9]{{6,14}}>>>"
)
WITH_CHECK_DIGITS = {
    "card": r"<luhn:(4\d|5[1-5])\d\d \d{4} \d{4} \d{3}>",
    "isbn": r"<ean:978-[0-4]-(\d\d-\d{6}|\d{3}-\d{5}|\d{4}-\d{4})->",
    "iban": r"<iban:DE( \d{4}){4} \d\d|AT( \d{4}){4}|GB [A-Z]{4}( \d{4}){3} \d\d|NL [A-Z]{4}( \d{4}){2} \d\d>",
    "passport_names": _PASSPORT_NAMES,
    "passport_numbers": _PASSPORT_NUMBERS,
}


class Check(NamedTuple):
    value: Callable[[list[int]], int]  # from the values of the characters, with 10 for A and 35 for Z
    takes: str  # a regular expression for one of those characters
    refusal: str
    digits: int = 1
    place: int | None = None  # of the check digits. Without it, they come last.

    def added(self, text: str, checked: str) -> str:
        """The text with the check digits of `checked`, in the script of its own digits. Separators do not count."""
        characters = re.findall(r"[^\W_]|<", checked)
        if not re.fullmatch(f"(?:{self.takes})+", "".join(characters)):
            raise GlyphmillError(f"--pattern gives {checked[:40]!r}, and {self.refusal}.")
        value = self.value([0 if own == "<" else int(own, 36) for own in characters])
        zero = next((ord(own) - int(own) for own in reversed(characters) if own.isdecimal()), ord("0"))
        digits = "".join(chr(zero + int(digit)) for digit in str(value).zfill(self.digits))
        place = len(text) if self.place is None else self.place
        return text[:place] + digits + text[place:]


def mrz_field(text: str, width: int) -> str:
    """In ASCII capitals, with < for a space or hyphen and without other signs, cut or filled to the width."""
    from anyascii import anyascii

    return re.sub("[^A-Z0-9<]", "", re.sub("[ -]", "<", anyascii(text).upper()))[:width].ljust(width, "<")


def _luhn(values: list[int]) -> int:
    return -sum(sum(divmod(value * weight, 10)) for value, weight in zip(reversed(values), cycle((2, 1)))) % 10


def _ean(values: list[int]) -> int:
    return -sum(value * weight for value, weight in zip(reversed(values), cycle((3, 1)))) % 10


def _mrz(values: list[int]) -> int:
    return sum(value * weight for value, weight in zip(values, cycle((7, 3, 1)))) % 10


def _iban(values: list[int]) -> int:
    """The country goes to the end, with two zeros."""
    return 98 - int("".join(map(str, [*values[2:], *values[:2], 0, 0]))) % 97


CHECKS = {
    "luhn": Check(_luhn, r"\d", "<luhn:...> takes digits"),
    "ean": Check(_ean, r"\d", "<ean:...> takes digits"),
    "mrz": Check(_mrz, "[0-9A-Z<]", "<mrz:...> takes 0 to 9, A to Z and <"),
    "iban": Check(_iban, "^[A-Z]{2}|(?!^)[0-9A-Z]", "<iban:...> takes a country code, then 0 to 9 and A to Z", 2, 2),
}
