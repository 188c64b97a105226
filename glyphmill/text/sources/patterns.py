"""--pattern: dates, prices, plates and the user's own."""

import datetime
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from glyphmill.errors import GlyphmillError, suggestion, warn
from glyphmill.randomness import Draws
from glyphmill.text.invisibles import invisible_in
from glyphmill.text.labeller import Labeller
from glyphmill.text.labels import checked_label, normal_form
from glyphmill.text.languages import is_english
from glyphmill.text.sources.check_digits import WITH_CHECK_DIGITS
from glyphmill.text.sources.common import Bounds, Columns, place_among
from glyphmill.text.sources.pattern_syntax import DIGITS, Fractions, Parser, Part
from glyphmill.text.sources.words.lists import built_in_words
from glyphmill.text.sources.words.other_languages import why_no_words
from glyphmill.text.syllables import flaw, is_sign

NAMED = {
    "number": r"\d|<10-99>|<10-99>|<100-999>|<100-999>|<1900-2039>|[1-9]\d{3,5}|<1-999>,\d{3}|<0-99>\.\d{1,2}|<1-100>%",
    "price": r"[$$$€£](<0-9>|<1-99>|<10-999>|<1-9>,\d{3})(\.(\d\d|99|00|50))?|<0-99>\.\d\d|<0-199>,\d\d ?€",
    "time": r"<00-23>:<00-59>|<0-23>:<00-59>|<00-23>:<00-59>:<00-59>|<1-12>:<00-59> ?(AM|PM|am|pm)",
    "phone": r"\([2-9]\d\d\) [2-9]\d\d-\d{4}|([2-9]\d\d-){1,2}\d{4}|0\d{2,4} \d{6}|\+<1-99> \d{2,3} \d{3} \d{4}",
    "plate": r"[A-Z]{3}[- ]?\d{3,4}|[A-Z]{2}\d\d [A-Z]{3}|[A-Z]{2}-\d{3}-[A-Z]{2}|[1-9][A-Z]{3}\d{3}|\d{4} [A-Z]{3}",
}
_EXAMPLES = 256
_WEB = r"(www\.)?<word>\.(com|com|org|net)"
_MARKED = r'["“]<word>|<word>["”]|"<word>"|“<word>”|\(<word>\)|<word>-<word>|<word>-|<word>\.\.\.|<word>!'
_POSSESSIVE = r"|<word>['’]s" * 4
_NUMERIC_DATES = ("{y}-{m:02}-{d:02}", "{d:02}/{m:02}/{y}", "{m:02}/{d:02}/{y}", "{d:02}.{m:02}.{y}", "{m}/{d}/{yy:02}")
_ENGLISH_DATES = ("{d} {month} {y}", "{month} {d}, {y}", "{d} {month:.3} {y}")
_MONTHS = "January February March April May June July August September October November December"
_FIRST_DAY, _LAST_DAY = datetime.date(1950, 1, 1).toordinal(), datetime.date(2049, 12, 31).toordinal()


class Pattern:
    def __init__(self, pattern: str, language: str | None) -> None:
        self._language = None if is_english(language) else language
        names = _named(self._language)
        if pattern.isalpha() and pattern not in names and (hint := suggestion(pattern, names)):
            raise GlyphmillError(f"There is no pattern {pattern}.{hint} For the word itself, write ({pattern}).")
        self.name = pattern if pattern in names else "pattern"
        self.pattern = f"<{pattern}>" if pattern in names else "".join(checked_label(c, "--pattern") for c in pattern)
        part = _parsed(self.pattern, self._language)
        self.characters = set(part.characters)
        self.code_points: Bounds = part.shortest, part.longest
        self.content = f"{self.pattern} {not self._language and 'date' in part.names}"
        if self._language and part.names & {"word", "marked"}:
            self.content += built_in_words("everyday", self._language).content  # It varies with wordfreq's version.

    def look_over(self, labeller: Labeller) -> None:
        """Report what its labels lose, and what is drawn again."""
        if not any(is_sign(character) or invisible_in(character) for character in self.characters):
            return
        texts = self.choose(Draws("examples", np.arange(_EXAMPLES)))["text"]
        labels = list(map(labeller.shown, texts))
        labeller.count("".join(sorted({c for c in self.pattern if not any(c in label for label in labels)})), "")
        self.characters |= set("".join(labels))
        if ill := [(label, why) for label in labels if (why := flaw(label))]:
            example = f"such as {ill[0][0][:40]!r}: {ill[0][1]}"
            if len(ill) == len(labels):
                raise GlyphmillError(f"The texts of --pattern {self.pattern[:40]} are ill-formed, {example}.")
            warn(f"Skipped about {len(ill) / len(labels):.1%} of the texts of --pattern as ill-formed, {example}.")

    def choose(self, draws: Draws) -> Columns:
        part = _parsed(self.pattern, self._language)
        texts = [normal_form(part.write(iter(own.tolist()))) for own in draws.uniform("pattern", part.steps)]
        return {"text": texts, "text_set": [self.name] * len(texts)}


@cache
def _parsed(pattern: str, language: str | None) -> Part:
    """Kept out of the Pattern, as functions made here would not pickle. English is None."""
    return Parser(pattern, _named(language)).whole()


def _named(language: str | None) -> dict[str, Callable[[], Part]]:
    return {
        "date": partial(_date, english=not language),
        "word": partial(_word, language),
        "marked": partial(_parsed, _MARKED + ("" if language else _POSSESSIVE), language),
        "web": partial(_parsed, _WEB, None),
        **{name: partial(_parsed, own, language) for name, own in (NAMED | WITH_CHECK_DIGITS).items()},
    }


def _word(language: str | None) -> Part:
    if language and (why := why_no_words(language)):
        raise GlyphmillError(f"{why} So leave the patterns word and marked out of --pattern, or give --pattern off.")
    words = built_in_words("everyday", language)

    def write(fractions: Fractions) -> str:
        return words.texts[place_among(words.running_total, next(fractions))]

    return Part(write, frozenset(words.characters), *words.code_points, 1)


def _date(english: bool) -> Part:
    forms, months = _NUMERIC_DATES + (_ENGLISH_DATES if english else ()), _MONTHS.split()

    def write(fractions: Fractions) -> str:
        day = datetime.date.fromordinal(_FIRST_DAY + int(next(fractions) * (_LAST_DAY - _FIRST_DAY + 1)))
        form = forms[int(next(fractions) * len(forms))]
        return form.format(y=day.year, yy=day.year % 100, m=day.month, d=day.day, month=months[day.month - 1])

    return Part(write, frozenset(DIGITS + "-/." + ("," + _MONTHS if english else "")), 6, 18 if english else 10, 2)
