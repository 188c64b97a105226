"""The sums are read back from the texts of the laid-out pages, by Babel's parser and exact arithmetic."""

import re
import unicodedata
from collections import defaultdict
from datetime import timedelta
from decimal import Decimal

import pytest
from babel.dates import parse_date
from babel.numbers import parse_decimal

from glyphmill.dataset.sources.synthesis import synthesis_of
from glyphmill.page import page_of
from glyphmill.page_layout.dice import Dice
from glyphmill.page_layout.makers import _wording
from glyphmill.page_layout.phrases import Patterns
from glyphmill.page_layout.supply import Supply
from glyphmill.recipes.recipe import build_recipe
from glyphmill.text.languages import exemplars
from glyphmill.text.unicode import script_of
from tests.page_layout.support import pages

ADDED = ("subtotal", "discount", "service", "tax", "rounding")


def printed_fields(page):
    """By the field's name, and for an item's by its position too."""
    found = defaultdict(str)
    for at, block in enumerate(page.blocks):
        if block.field and (text := " ".join(own.text for own in page.texts if own.block == at)):
            inner = block
            while inner.row is None and inner.parent is not None:
                inner = page.blocks[inner.parent]
            found[(block.field, inner.row) if inner.row is not None else block.field] = block.value or text
    return found


def number(text, locale):
    text = "".join(str(unicodedata.digit(own)) if own.isdigit() else own for own in text)
    text = re.search(r"[-−]?\d([\d.,٫٬ ]*\d)?", text)[0].translate(str.maketrans("٫٬−", ".,-", " "))
    return parse_decimal(text, locale)


@pytest.mark.parametrize(("language", "count"), [("en", 40), ("de", 6), ("ar-EG", 6), ("th", 4)])
def test_the_printed_sums_add_up(language, count):
    options = {"preset": "receipt", "language": language, "random_seed": 1, "kind_shares": {"thermal": 3, "invoice": 1}}
    seen = set()
    for row in synthesis_of(build_recipe(options)).sampler.rows(range(count)):
        texts = printed_fields(page_of(row))
        sums = (*ADDED, "total", "cash", "change", "card", "items.amount", "items.discount")
        sums += ("items.price", "items.quantity", "taxes.rate", "taxes.net", "taxes.tax")
        read = {
            key: number(text, language.replace("-", "_"))
            for key, text in texts.items()
            if (key if isinstance(key, str) else key[0]) in sums
        }
        coin = Decimal(1).scaleb(read["total"].as_tuple().exponent)
        of_items = [own for key, own in read.items() if key[0] in ("items.amount", "items.discount")]
        assert sum(of_items) == read["subtotal"]
        assert sum(read.get(name, 0) for name in ADDED) == read["total"] > 0
        if "cash" in read:
            assert read["cash"] - read["total"] == read["change"] >= 0
        assert read.get("card", read["total"]) == read["total"]
        for name, at in (key for key in read if isinstance(key, tuple)):
            if name == "items.price" and ("items.quantity", at) in read:
                assert abs(read[name, at] * read["items.quantity", at] - read["items.amount", at]) <= coin / 2
            if name == "taxes.tax":
                assert abs(read["taxes.net", at] * read["taxes.rate", at] / 100 - read[name, at]) <= coin
        seen |= {key if isinstance(key, str) else key[0] for key in read}
    assert language != "en" or seen == set(sums)


def supply(language, key="key"):
    return Supply(
        language, "", Dice(key), lambda count: " ".join(["word"] * count), bool, Patterns({"language": language})
    )


def test_an_invoice_is_due_after_its_date():
    both = [_wording.days(supply("de", key), 30) for key in "abcdefgh"]
    in_figures = [[parse_date(day, "de") for day in own] for own in both if re.fullmatch(r"[\d.]+", own[0])]
    assert {later - first for first, later in in_figures} == {timedelta(30)}


@pytest.mark.parametrize("tag", _wording.caption_table())
def test_captions_are_spelled_in_their_language(tag):
    known = exemplars(tag)
    letters = {c for own in _wording.caption_table()[tag].values() for c in "".join(own).lower() if c.isalpha()}
    assert all(map(all, _wording.caption_table()[tag].values()))
    assert {script_of(own) for own in letters} <= {*map(script_of, known), "Latn", "Zyyy"}
    if not tag.startswith("zh"):  # CLDR lists only the commonest characters.
        assert {own for own in letters if not own.isascii()} <= {*known, "º"}


def test_captions_follow_the_language_and_else_are_its_words():
    assert _wording.captions(supply("de-CH"))["date"] == "Datum"
    assert _wording.captions(supply("zh-TW"))["time"] == "時間"
    assert _wording.captions(supply("sw"))["date"] == "Word"


def test_a_field_beside_its_caption_is_given_alone():
    template = '[page]\nblocks = [{ field = "a", text = "Date: {a}", border = 0.1 }, { field = "b" }]'
    (page,) = pages(template, [{"a": "9 May", "b": "x"}])
    assert [(own.field, own.value) for own in page.blocks if own.field] == [("a", "9 May"), ("b", "")]
