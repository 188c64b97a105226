"""Sums of money as a language writes them. A sum is a whole number of the smallest coin."""

import re
from decimal import ROUND_HALF_UP, Decimal

from glyphmill.page_layout.supply import Supply
from glyphmill.text.languages import cldr, is_english, region
from glyphmill.text.sources.named.conventions import currency, plain

_ENGLISH = ("en-US", "en-US", "en-US", "en-GB", "en-GB", "en-IE", "en-AU", "en-CA", "en-IN", "en-SG", "en-KE")
# Currencies by the power of ten that buys about what a dollar does. The rest have 0.
_POWERS = {
    1: "CNY CZK DKK EGP HKD MAD MXN NOK SEK THB TRY TWD UAH ZAR",
    2: "AFN ALL AMD BDT DZD ETB HUF INR ISK JPY KES KGS LKR MKD NPR PHP PKR RSD RUB",
    3: "ARS CLP COP IQD KHR KRW KZT MMK MNT NGN PYG RWF SOS TZS UGX XAF XOF",
    4: "IDR IRR LAK LBP SYP UZS VND",
}


def rounded(number: Decimal, step: int = 1) -> int:
    return step * int((number / step).to_integral_value(ROUND_HALF_UP))


class Money:
    def __init__(self, supply: Supply) -> None:
        from babel.core import get_global
        from babel.numbers import format_currency

        language = supply.language or "en"
        if is_english(language) and not region(language):
            language = supply.dice.one_of(_ENGLISH)
        self._supply, self._locale, self.code = supply, cldr(language) or cldr("en"), currency(language)
        fractions = get_global("currency_fractions")
        self._decimals = fractions.get(self.code, fractions["DEFAULT"])[2]  # those of cash
        power = next((own for own, codes in _POWERS.items() if self.code in codes.split()), 0)
        self.dollar: int = 10 ** (self._decimals + power)
        self.cent: int = max(self.dollar // 100, 1)  # Prices go in these steps.
        self._is_grouped = supply.dice.chance(0.8)
        seven = plain(format_currency(7, self.code, locale=self._locale))
        self._before, self._after = re.split(r"7(?:\D0+)?", seven if supply.draws(seven) else f"7 {self.code}")
        self.sign = (self._before + self._after).strip()  # or its code, where no font has the sign

    def number(self, number: Decimal | int, decimals: int = 0) -> str:
        from babel.numbers import format_decimal

        assert self._locale
        whole = self._locale.decimal_formats[None].pattern.partition(".")[0] if self._is_grouped else "0"
        form = f"{whole}.{'0' * decimals}".rstrip(".")
        return self._supply.digits(plain(format_decimal(number, form, self._locale)))

    def amount(self, coins: int) -> str:
        return self.number(Decimal(coins).scaleb(-self._decimals), self._decimals)

    def with_sign(self, coins: int) -> str:
        return self._before + self.amount(coins) + self._after

    def percent(self, rate: Decimal) -> str:
        from babel.numbers import format_percent

        return self._supply.digits(plain(format_percent(rate / 100, locale=self._locale, decimal_quantization=False)))
