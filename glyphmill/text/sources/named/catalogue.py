"""Each name that a pattern may spell, as a part, in a language."""

import unicodedata
from collections.abc import Callable
from functools import cache, partial
from random import Random

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.text.digits import LIKE_DIGITS, has_a_letter_for_a_digit
from glyphmill.text.languages import cldr, is_english, primary, region, script
from glyphmill.text.sources.check_digits import WITH_CHECK_DIGITS
from glyphmill.text.sources.named import names, phrases
from glyphmill.text.sources.named.conventions import conventions, day_at
from glyphmill.text.sources.named.parts import Definitions, any_of, by_weight, in_case
from glyphmill.text.sources.pattern_syntax import DIGITS, Fractions, Parser, Part
from glyphmill.text.sources.words.lists import built_in_words
from glyphmill.text.sources.words.offensive import is_offensive
from glyphmill.text.sources.words.other_languages import why_no_words
from glyphmill.text.syllables import flaw
from glyphmill.text.unicode import grapheme_spans

# Without a language, these mix the usual forms of several countries. Stored recipes rely on what they give.
INTERNATIONAL = {
    "number": r"\d|<10-99>|<10-99>|<100-999>|<100-999>|<1900-2039>|[1-9]\d{3,5}|<1-999>,\d{3}|<0-99>\.\d{1,2}|<1-100>%",
    "price": r"[$$$€£](<0-9>|<1-99>|<10-999>|<1-9>,\d{3})(\.(\d\d|99|00|50))?|<0-99>\.\d\d|<0-199>,\d\d ?€",
    "time": r"<00-23>:<00-59>|<0-23>:<00-59>|<00-23>:<00-59>:<00-59>|<1-12>:<00-59> ?(AM|PM|am|pm)",
    "phone": r"\([2-9]\d\d\) [2-9]\d\d-\d{4}|([2-9]\d\d-){1,2}\d{4}|0\d{2,4} \d{6}|\+<1-99> \d{2,3} \d{3} \d{4}",
    "plate": r"[A-Z]{3}[- ]?\d{3,4}|[A-Z]{2}\d\d [A-Z]{3}|[A-Z]{2}-\d{3}-[A-Z]{2}|[1-9][A-Z]{3}\d{3}|\d{4} [A-Z]{3}",
}
_BY_LOCALE = ("number", "price", "time", "date")
# These are drawn again until they are decent and well-formed.
COMPOSED = (
    "year", "amount", "percent", "quantity", "code", "abbreviation", "name", "coinage", "place", "person", "shop",
    "company", "address", "field", "item", "form", "prose", "marked",
)  # fmt: skip
_OF_WORD_LISTS = ("term", "common_word")
NAMES = ("date", *INTERNATIONAL, "word", *_OF_WORD_LISTS, "web", *COMPOSED, *WITH_CHECK_DIGITS)

_MARKED = r'["“]<term>|<term>["”]|<quoted>|<quoted>|\(<term>\)|<term>-<term>|<term>-|<term>\.\.\.|<term>!'
_NUMERIC_DATES = ("{y}-{m:02}-{d:02}", "{d:02}/{m:02}/{y}", "{m:02}/{d:02}/{y}", "{d:02}.{m:02}.{y}", "{m}/{d}/{yy:02}")
_ENGLISH_DATES = ("{d} {month} {y}", "{month} {d}, {y}", "{d} {month:.3} {y}")
_MONTHS = "January February March April May June July August September October November December"


def named_parts(language: str | None) -> dict[str, Callable[[], Part]]:
    return {name: partial(_decent if name in COMPOSED else _part, name, language) for name in NAMES}


def adapts(name: str, language: str | None) -> bool:
    """Whether it gives texts by the language's data, and not those of a fixed pattern."""
    return name in (*COMPOSED, *_OF_WORD_LISTS) or (name in _BY_LOCALE and _has_locale(language))


def _has_locale(language: str | None) -> bool:
    """English has one only with a country, as in en-GB."""
    return bool(language and (region(language) or not is_english(language)) and cldr(language))


def _decent(name: str, language: str | None) -> Part:
    """One fraction seeds all that it needs, so the parts inside it may take any number."""
    part = _part(name, language)

    def write(fractions: Fractions) -> str:
        own = iter(Random(int(next(fractions) * 2**53)).random, None)
        while is_offensive(text := part.write(own)) or flaw(text) or has_a_letter_for_a_digit(text):
            pass
        return text

    return part._replace(write=write, steps=1)


@cache
def _part(name: str, language: str | None) -> Part:
    definitions = _definitions(language)
    if not isinstance(own := definitions[name], str):
        return own()
    return Parser(own, {other: partial(_part, other, language) for other in definitions}).whole()


@cache
def _definitions(language: str | None) -> Definitions:
    """Each layer replaces some of those before it."""
    english, written_in = is_english(language), script(language) if language else "Latn"
    foreign_names = written_in == "Latn"

    def capitalized(name: str) -> Callable[[], Part]:
        return lambda: in_case(_part(name, language), "sentence", language)

    found: Definitions = {
        **INTERNATIONAL,
        **WITH_CHECK_DIGITS,
        **phrases.ANY_LANGUAGE,
        "date": partial(_date, english),
        "word": partial(_word, language),
        "web": r"(www\.)?<word>\.(com|com|org|net)" if english else partial(_part, "web", None),
        "marked": _MARKED + "|<owned>|<owned>|<elided>" * english,
        "term": lambda: by_weight(names.vocabulary(language)),
        "common_word": lambda: by_weight(names.vocabulary(language, "common")),
        "Term": capitalized("term"),
        "vowel_first": partial(_vowel_first, language),
        "coined": partial(names.coinage, language),
        "coinage": capitalized("coined"),
        "place": lambda: any_of(names.places(language or "en")),
        "known_name": (lambda: any_of(names.english_names())) if foreign_names else "<place>",
        "capital": partial(_capital, language),
        "clipped": lambda: _start(_part("coinage", language), 3),
        **(phrases.LATIN_SCRIPT if foreign_names else {}),
        **(phrases.ENGLISH if english else phrases.habits(primary(language), written_in)),
    }
    if language and _has_locale(language) and (locale := cldr(language)):
        found |= conventions(locale, language)
    return found


def _word(language: str | None) -> Part:
    if language and not is_english(language) and (why := why_no_words(language)):
        raise GlyphmillError(f"{why} So leave the pattern word out of --pattern, or give --pattern off.")
    return by_weight(built_in_words("everyday", language))


def _vowel_first(language: str | None) -> Part:
    words = names.vocabulary(language)
    kept = [len(word) > 1 and unicodedata.normalize("NFD", word[0])[0] in "aeiou" for word in words.texts]
    return by_weight(words.only(np.array(kept)))


def _capital(language: str | None) -> Part:
    """For codes, so none that passes for a digit."""
    part = in_case(_start(_part("coined", language), 1), "upper", language)

    def write(fractions: Fractions) -> str:
        while (letter := part.write(fractions)) in LIKE_DIGITS:
            pass
        return letter

    return part._replace(write=write)


def _start(part: Part, letters: int) -> Part:
    def write(fractions: Fractions) -> str:
        word = part.write(fractions)
        return word[: grapheme_spans(word)[:letters][-1][1]]

    return part._replace(write=write, shortest=1, longest=min(part.longest, 6 * letters))


def _date(english: bool) -> Part:
    forms, months = _NUMERIC_DATES + (_ENGLISH_DATES if english else ()), _MONTHS.split()

    def write(fractions: Fractions) -> str:
        day, form = day_at(next(fractions)), forms[int(next(fractions) * len(forms))]
        return form.format(y=day.year, yy=day.year % 100, m=day.month, d=day.day, month=months[day.month - 1])

    return Part(write, frozenset(DIGITS + "-/." + (", " + _MONTHS if english else "")), 6, 18 if english else 10, 2)
