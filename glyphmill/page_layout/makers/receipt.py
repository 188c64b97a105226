"""A shop's receipt, paid in cash or by card."""

from glyphmill.page_layout.makers._bill import bill
from glyphmill.page_layout.makers._trades import SHOPS
from glyphmill.page_layout.records import Record
from glyphmill.page_layout.supply import Supply


def make(supply: Supply) -> Record:
    return bill(supply, supply.dice.one_of(SHOPS), is_paid=True)
