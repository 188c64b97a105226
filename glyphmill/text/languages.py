"""Language tags, and what Unicode's CLDR says of a language: its script and its letters."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from glyphmill.text.unicode import table

if TYPE_CHECKING:
    from babel import Locale

_TAG = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,4}")
_RENAMED = {"in": "id", "iw": "he", "ji": "yi", "jw": "jv", "mo": "ro"}


def language_tag(typed: str) -> str:
    """In BCP 47's spelling: pt_br gives pt-BR, and deu gives de."""
    import icu4py.locale

    if _TAG.fullmatch(typed):
        first, *others = re.split("[-_]", typed.lower())
        code = icu4py.locale.Locale(first).language or first
        tag = "-".join([_RENAMED.get(code, code), *map(_in_its_case, others)])
        if script(tag) or code in _names():
            return tag
    codes = {name.lower(): code for code, name in _names().items() if "_" not in code}
    hint = f". Did you mean {codes[typed.lower()]}?" if typed.lower() in codes else ", such as de, ar or sr-Latn"
    raise ValueError(f"{typed!r} is not a language code{hint}")


def primary(language: str | None) -> str:
    return (language or "").partition("-")[0]


def is_english(language: str | None) -> bool:
    return primary(language) in ("", "en")


@cache
def script(language: str) -> str:
    """The ISO 15924 code that the tag names or implies; empty for an unknown language."""
    from babel.core import get_global

    code, named, region = _parts(language)
    likely, successor = get_global("likely_subtags"), get_global("language_aliases").get(code, "").partition("_")[0]
    return named or next(
        (likely[key].split("_")[1] for key in (f"{code}_{region}", code, successor) if key in likely), ""
    )


def region(language: str) -> str:
    """Empty unless the tag names one."""
    return _parts(language)[2]


def likely_region(language: str) -> str:
    """That which the tag names, or else where most people write the language."""
    from babel.core import get_global

    likely, code = get_global("likely_subtags"), primary(language)
    return region(language) or (likely.get(f"{code}_{script(language)}") or likely.get(code, "")).split("_")[-1]


@cache
def cldr(language: str) -> "Locale | None":
    """Its names and formats, if CLDR has any in its script."""
    import babel

    code, written = primary(language), script(language)
    for name in (f"{code}_{written}_{region(language)}".strip("_"), f"{code}_{written}"):
        with suppress(babel.UnknownLocaleError, ValueError):
            # Left to itself, Babel would take the language in another script.
            if script(str(found := babel.Locale.parse(name)).replace("_", "-")) == written:
                return found
    return None


def exemplars(language: str) -> str:
    """The characters that the language is written with, without capitals. Empty if CLDR has none."""
    code, _, region = _parts(language)
    known, written = table("exemplars"), f"{code}-{script(language)}"
    return str(known.get(f"{written}-{region}") or known.get(written, ""))


def letters(language: str | None) -> list[str]:
    """Its exemplars without the marks and signs."""
    return [letter for letter in exemplars(language or "en") if unicodedata.category(letter) in ("Ll", "Lo")]


def _names() -> Mapping[str, str]:
    """In English, by code."""
    import babel

    return babel.Locale("en").languages


def _parts(tag: str) -> tuple[str, ...]:
    """Its language, script and region."""
    found = re.match(r"([^-]*)(?:-([A-Z][a-z]{3})\b)?(?:-([A-Z]{2}|\d{3})\b)?", tag)
    assert found
    return found.groups("")


def _in_its_case(subtag: str) -> str:
    """A region is in capitals and a script starts with one."""
    return subtag.upper() if len(subtag) == 2 else subtag.title() if re.fullmatch("[a-z]{4}", subtag) else subtag
