"""A firm's invoice, which is yet to be paid."""

from glyphmill.page_layout.makers._bill import bill
from glyphmill.page_layout.makers._trades import HARDWARE, SUPPLIER
from glyphmill.page_layout.records import Record
from glyphmill.page_layout.supply import Supply


def make(supply: Supply) -> Record:
    return bill(supply, supply.dice.one_of([SUPPLIER, SUPPLIER, HARDWARE]), is_paid=False)
