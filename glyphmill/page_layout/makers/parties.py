"""A firm and a person, for letters and forms."""

from glyphmill.page_layout.makers._wording import captions, days, named, numbered, party
from glyphmill.page_layout.records import Record
from glyphmill.page_layout.supply import Supply


def make(supply: Supply) -> Record:
    person = party(supply, "person")
    more = {"street": person["address"][0], "city": named(supply, "place", 1)}
    return {
        "captions": captions(supply),
        "firm": party(supply, "company") | {"web": supply.pattern("web")},
        "person": person | more | {"email": supply.pattern("[a-z]{1,2}.?[a-z]{3,7}@example.(com|org|net)")},
        "author": named(supply, "person"),
        "number": numbered(supply, r"\d{5,10}|\d{2,4}[-/]\d{3,5}"),
        "date": days(supply)[0],
    }
