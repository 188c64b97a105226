"""How a language writes numbers, prices, dates and units, from Unicode's CLDR as Babel holds it."""

import datetime
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from glyphmill.text.digits import without_false_digits
from glyphmill.text.invisibles import DIRECTION_MARKS
from glyphmill.text.languages import likely_region
from glyphmill.text.sources.named.parts import Definitions, escaped
from glyphmill.text.sources.pattern_syntax import DIGITS, Fractions, Part

if TYPE_CHECKING:
    from babel import Locale

_FIRST_DAY, _LAST_DAY = datetime.date(1950, 1, 1).toordinal(), datetime.date(2049, 12, 31).toordinal()
_CURRENCIES_OF = datetime.date(2025, 1, 1)  # Not today's, so that a recipe keeps its texts.
_UNITS = (
    "mass-kilogram", "mass-gram", "length-kilometer", "length-meter", "length-centimeter", "length-millimeter",
    "volume-liter", "volume-milliliter", "duration-hour", "duration-minute", "temperature-celsius",
)  # fmt: skip
# Few fonts have the narrow spaces, and a picture does not show which space it was.
_PLAIN = str.maketrans("\xa0\u2009\u202f", "   ", DIRECTION_MARKS + "\u200b")


def conventions(locale: "Locale", language: str) -> Definitions:
    from babel import numbers

    point, group = (own(locale).translate(_PLAIN) for own in (numbers.get_decimal_symbol, numbers.get_group_symbol))
    in_lakhs = locale.decimal_formats[None].grouping == (3, 2)
    return {
        "point": point,
        "grouped": rf"<1-99>{group}\d{{3}}|<1-9>{group}\d{{3}}|<1-99>{group}\d{{{3 - in_lakhs}}}{group}\d{{3}}",
        "percent": _around("<share>", numbers.format_percent(0.07, locale=locale)),
        "number": r"\d|<10-99>|<10-99>|<100-999>|<100-999>|<year>|[1-9]\d{3,5}|<grouped>|<decimal>|<percent>",
        "price": _prices(locale, language),
        "quantity": "|".join(_quantities(locale)),
        "date": partial(_dates, locale),
        "time": partial(_times, locale),
    }


def currency(language: str) -> str:
    """Its code in ISO 4217."""
    from babel import numbers

    code, *_ = *numbers.get_territory_currencies(likely_region(language), _CURRENCIES_OF), "USD"
    return code


def plain(text: str) -> str:
    """CLDR's spelling, with only what a picture shows."""
    return " ".join(without_false_digits(text.translate(_PLAIN)).split())


def day_at(fraction: float) -> datetime.date:
    return datetime.date.fromordinal(_FIRST_DAY + int(fraction * (_LAST_DAY - _FIRST_DAY + 1)))


def _around(name: str, seven: str) -> str:
    """From Babel's spelling of the number 7, a pattern with the name in its place."""
    return re.sub(r"7(?:\D0+)?", name, escaped(plain(seven)), count=1)


def _prices(locale: "Locale", language: str) -> str:
    from babel import numbers

    code = currency(language)
    amount = "<amount>" if numbers.get_currency_precision(code) else "(<1-99>0|<100-999>|<grouped>|<grouped>)"
    signed = _around(amount, numbers.format_currency(7, code, locale=locale))
    return f"{signed}|{signed}|{signed}|{amount} {code}"


def _quantities(locale: "Locale") -> Iterable[str]:
    from babel import units

    spelled = (units.format_unit(7, unit, "short", locale=locale) for unit in _UNITS)
    return (_around("<measure>", own) for own in spelled)


def _dates(locale: "Locale") -> Part:
    from babel import dates

    short, medium, long, full = (locale.date_formats[own].pattern for own in ("short", "medium", "long", "full"))
    padded = re.sub(r"([yMd])\1*", lambda field: "y" if field[1] == "y" else field[1] * 2, short)
    forms = [short, padded, padded, medium, long, long, full]
    # Between them, these have every month and every day of the week.
    days = [datetime.date(2024, month, 28) for month in range(1, 13)]
    return _spelled(lambda own, form: dates.format_date(own, form, locale), forms, day_at, days)


def _times(locale: "Locale") -> Part:
    from babel import dates

    def at(fraction: float) -> datetime.time:
        return (datetime.datetime.min + datetime.timedelta(seconds=int(fraction * 86_400))).time()

    forms = [locale.time_formats[own].pattern for own in ("short", "short", "medium")] + ["HH:mm"]
    hours = [datetime.time(hour, minute) for hour in range(24) for minute in (0, 30)]
    return _spelled(lambda own, form: dates.format_time(own, form, locale=locale), forms, at, hours)


def _spelled(
    spell: Callable[[Any, str], str], forms: list[str], at: Callable[[float], Any], examples: list[Any]
) -> Part:
    """The examples must bring out every word that the forms can hold."""

    def write(fractions: Fractions) -> str:
        return plain(spell(at(next(fractions)), forms[int(next(fractions) * len(forms))]))

    texts = [plain(spell(example, form)) for form in set(forms) for example in examples]
    return Part(write, frozenset(DIGITS).union(*texts), 4, 2 * max(map(len, texts)), 2)
