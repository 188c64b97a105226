"""A bill whose sums add up, as a record. docs/pages.md lists its fields."""

from decimal import Decimal
from typing import Any, NamedTuple

from glyphmill.page_layout.makers._money import Money, rounded
from glyphmill.page_layout.makers._trades import Trade
from glyphmill.page_layout.makers._wording import capitalized, captions, days, named, numbered, party
from glyphmill.page_layout.records import Record
from glyphmill.page_layout.supply import Supply
from glyphmill.text.languages import is_english

_TAX_RATES = ("5", "5.5", "6", "7", "7.25", "8", "8.1", "9", "10", "10", "12", "15", "18", "19", "20", "21", "23", "25")
_TAX_CODES = ("A B", "A B", "T N", "S Z", "V E", "T1 T2", "TX NT", "STD RED")
_UNITS = "pc pcs ea unit pk box set"
_NOTES = (1, 5, 10, 20, 50, 100)  # in dollars
_NUMBERS = r"\d{4,7}|0{1,3}\d{3,5}|\d{9,14}|[A-HJ-NP-Z]{1,3}-?\d{4,8}|\d{2,4}[-/]\d{3,6}|\d{2,4}-\d\d-\d{3,5}"


class _Item(NamedTuple):
    fields: Record
    coins: int  # after its discount
    tax_class: int


def bill(supply: Supply, trade: Trade, is_paid: bool) -> Record:
    dice, money = supply.dice, Money(supply)
    rates = [Decimal(dice.one_of(_TAX_RATES)) for _ in range(dice.one_of([0, 1, 1, 1, 1, 2, 2]))]
    rates[1:] = [own for own in rates[1:] if own != rates[0]]
    codes = dice.one_of(_TAX_CODES).split()[: len(rates)] if len(rates) > 1 or dice.chance(0.5) else []
    items = _items(supply, money, trade, codes)
    date, due = days(supply, dice.one_of([7, 14, 30, 30, 60]))
    return {
        "captions": captions(supply),
        "shop": party(supply, "<company>|<company>|<shop> <company>|<shop>")
        | {"tax_id": numbered(supply, _NUMBERS), "web": supply.pattern("web")},
        "customer": party(supply, "<person>|<company>"),
        "number": numbered(supply, _NUMBERS),
        "date": date,
        "due": "" if is_paid else due,
        "time": supply.pattern("time"),
        "cashier": named(supply, "<name>|<person>", 1),
        "till": numbered(supply, "<1-9>|<01-30>|<001-120>"),
        "table": numbered(supply, "<1-40>") if trade.serves else "",
        "items": [item.fields for item in items],
        "count": money.number(len(items)),
        **_sums(supply, money, trade, items, rates, codes, is_paid),
    }


def _items(supply: Supply, money: Money, trade: Trade, tax_codes: list[str]) -> list[_Item]:
    dice, (fewest, most), (cheapest, dearest) = supply.dice, trade.items, trade.dollars
    code = dice.one_of([r"<ean:\d{12}>", r"\d{4}", r"\d{6,8}", r"[A-HJ-NP-Z]{1,3}-?\d{3,5}"])
    step, discounted = money.cent * dice.one_of([1, 1, 5, 10, 10, 50]), dice.one_of([0, 0, 0.15, 0.4])
    decimals, items = dice.one_of([0, 0, 0, 0, 0, 2]), []
    for _ in range(fewest + int((most - fewest + 1) * dice.fraction() ** 1.6)):
        price = max(rounded(Decimal(cheapest * (dearest / cheapest) ** dice.fraction() * money.dollar), step), step)
        if dice.chance(trade.weighed):
            quantity, places = Decimal(dice.between(100, 60_000 if trade.weighed == 1 else 3_000)) / 1000, 3
        else:
            quantity, places = Decimal(dice.one_of([1, 1, 1, 1, 1, 1, 2, 2, 3, 4, dice.between(5, 24)])), decimals
        amount, tax_class = rounded(quantity * price), dice.between(0, max(len(tax_codes) - 1, 0))
        off = rounded(Decimal(amount * dice.one_of([5, 10, 20, 25, 50])) / 100) * dice.chance(discounted)
        fields = {
            "code": numbered(supply, code),
            "name": _goods(supply, trade),
            "quantity": money.number(quantity, places),
            "unit": dice.one_of(_UNITS.split()) if is_english(supply.language) and places < 3 else "",
            "price": money.amount(price),
            "amount": money.amount(amount),
            "discount": money.amount(-off) if off else "",
            "tax_code": tax_codes[tax_class] if tax_codes else "",
            "is_several": quantity != 1,
            "is_discounted": bool(off),
        }
        items.append(_Item(fields, amount - off, tax_class))
    return items


def _goods(supply: Supply, trade: Trade) -> str:
    dice = supply.dice
    words = [capitalized(supply.words(dice.one_of([1, 1, 2])))]
    if dice.chance(0.3):
        words.insert(0, named(supply, "<coinage>|<abbreviation>", 1))
    if is_english(supply.language) and dice.chance(0.7):
        words = [*words[: dice.between(0, 2)], dice.one_of(trade.goods.split()).replace("_", " ")]
    if dice.chance(trade.sized) and supply.draws(size := supply.pattern("quantity")):
        words.append(size)
    return " ".join(words)


def _sums(
    supply: Supply,
    money: Money,
    trade: Trade,
    items: list[_Item],
    rates: list[Decimal],
    codes: list[str],
    is_paid: bool,
) -> Record:
    """All from the subtotal down. A discount or a charge on the whole bill comes only with one rate of tax."""
    dice, subtotal = supply.dice, sum(item.coins for item in items)
    shares = {
        "discount": -dice.one_of([2, 5, 10, 10, 15, 20]) * dice.chance(0.2),
        "service": dice.one_of([5, 10, 10, 12, 15]) * (trade.serves and dice.chance(0.5)),
    }
    added = {name: rounded(Decimal(subtotal * own) / 100) for name, own in shares.items() if own and len(rates) < 2}
    is_included, taxes, tax = dice.chance(0.55 if is_paid else 0.15), [], 0
    for at, rate in enumerate(rates):
        if taxed := sum(item.coins for item in items if item.tax_class == at) + sum(added.values()):
            own = rounded(taxed * rate / (100 + rate * is_included))
            net, tax = taxed - own * is_included, tax + own
            figures = {"rate": money.percent(rate), "net": money.amount(net), "tax": money.amount(own)}
            taxes.append({"code": codes[at] if codes else "", **figures})
    added |= {"tax": tax} if taxes and not is_included else {}
    total, is_cash = subtotal + sum(added.values()), is_paid and dice.chance(0.6)
    if is_cash and dice.chance(0.4):
        added["rounding"] = rounded(Decimal(total), money.cent * dice.one_of([5, 5, 10])) - total
        total += added["rounding"]
    payment = {"card": total} if is_paid else {}
    if is_cash:
        note = money.dollar * dice.one_of(_NOTES)
        given = total if dice.chance(0.2) else -(-total // note) * note
        payment = {"cash": given, "change": given - total}
    signed = dice.one_of(["none", "none", "none", "total", "all"])
    write = money.with_sign if signed == "all" else money.amount
    sums = {"subtotal": subtotal, **added, **({"tax_included": tax} if taxes and is_included else {}), **payment}
    found: dict[str, Any] = {name: (write if coins >= 0 else money.amount)(coins) for name, coins in sums.items()}
    return found | {
        "total": (money.amount if signed == "none" else money.with_sign)(total),
        "currency": dice.one_of([money.code, money.sign]) if signed == "none" else "",
        "taxes": taxes,
        "tax_rate": taxes[0]["rate"] if len(taxes) == 1 else "",
        "card_number": "" if is_cash or not is_paid else numbered(supply, r"(\*{12}|(\*{4} ){3}|\*{4,6})\d{4}"),
    }
