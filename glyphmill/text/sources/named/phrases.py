"""What prose, forms and signs say besides common words, as patterns. Those for any language come first."""

from glyphmill.text.sources.lines import signs_of
from glyphmill.text.sources.named.parts import Definitions, listed

ANY_LANGUAGE: Definitions = {
    # Numbers. A locale replaces point, grouped, percent and quantity.
    "point": ".",
    "grouped": r"<1-99>,\d{3}|<1-9>,\d{3}|<1-99>,\d{3},\d{3}",
    "percent": "<share>%",
    "quantity": "<measure> ?<unit>|<measure> ?<unit>|<measure> ?<unit>|<1-99> ?[xX] ?<1-300>",
    "unit": listed("kg g mg ml L cl oz lb km m cm mm in ft pcs pc pk ea min h V W kW kWh GB MB mph °C"),
    "small": "<1-9>|<1-9>|<1-31>|<10-99>|<100-999>",
    "year": "<1900-2039>|<1950-2039>|<1000-1899>",
    "decimal": r"<0-99><point>\d{1,2}",
    "share": r"<1-25>|<1-100>|<0-30><point>\d{1,2}",
    "measure": r"<small>|<1-9>00|<1-9>[05]0?|<0-9><point>\d{1,3}",
    "cents": r"\d\d|\d\d|\d\d|\d0|\d[059]|00",
    "amount": "(<0-9>|<0-9>|<1-29>|<10-99>|<10-99>|<100-999>|<100-999>|<grouped>)<point><cents>",
    "code": r"\d{4,8}|\d{8,13}|0{1,4}\d{2,5}|<capital>{1,3}[-/]?\d{2,7}|\d{1,6}-?<capital>{1,2}"
    r"|\d{2,5}([-/]\d{2,5}){1,2}|(<capital>|\d){5,10}|<capital>{2,4}-(<capital>|\d){2,5}[-/]\d{1,4}|(\d{4} ){1,3}\d{4}",
    # Names
    "name": "<coinage>|<coinage>|<place>|<known_name>|<known_name>",
    "initials": r"<capital>\.|<capital>\.<capital>\.",
    "person": "<name> <name>|<name> <name>|<initials> <name>|<name>-<name>",
    "abbreviation": r"<capital>{2,4}|<capital>{2,4}|<capital>{3}|(<capital>\.){2,3}|<clipped>\.",
    "trade": "<Term>",
    "owned": "<name>",
    "shop": "<coinage>|<coinage>|<coinage>|<coinage>|<known_name>|<known_name>|<name>|<trade>|<trade>|<trade>"
    "|(<owned>|<owned>|<Term><term>|<coinage>-<Term>|<capital>&<capital>|<coinage><small>)",
    "company": "<name> <trade>|<name> <name> <trade>|<name> & <name>|<abbreviation> <trade>",
    "address": r"<small>,? <term> <name>|<name> <Term>,? <small>|\d{4,6} <place>|<name> <small>[-/]<small>, <place>",
    # Running text
    "quoted": '“<term>”|"<term>"',
    "elided": "<term>",
    "ordinal": r"<small>\.",
    "roman": "<small>",
    "loose_sign": "<term> [-–]",
    "bracketed": r"\((<term>|<term> <term>|<name>|<year>|<small>|<small>|<abbreviation>|<year>[-–]<year>)\)"
    r"|\[<small>\]",
    "compound": "<term>-<term>|<term>-<term>|<name>-<name>|<term>/<term>",
    "prose": "<name>|<name>|<name>|<name>|<name>|<person>|<person>|<year>|<year>|<small>|<small>|<number>|<date>"
    "|(<percent>|<price>|<quantity>|<time>|<code>)|(<ordinal>|<roman>|<owned>)|<abbreviation>|<bracketed>|<quoted>"
    "|<compound>|<elided>|<elided>|<elided>|<loose_sign>",
    # Forms, bills and receipts
    "sum_label": "<Term>|<Term> <term>",
    "key": "<Term>|<Term> <term>|<abbreviation>",
    "colon": ": |: |: | : |:| ",
    "signed": r"<amount>|<amount>|<amount>|<amount>|<price>|<price>|(-<amount>|\(<amount>\)|<amount> ?<capital>)",
    "field": "<key><colon>(<code>|<code>|<date>|<time>|<phone>|<person>|<small>)|<sum_label><colon><signed>",
    "goods": "<Term>|<Term>|<coinage>|<coinage>|<clipped>|<abbreviation>",
    "item": "(<small> |<code> )?<goods>( <goods>){0,2}( <quantity>)?|<goods>( <goods>)? <signed>"
    "|<goods>( <goods>){1,3}|<small> ?<times> ?<amount>",
    "times": "[×@*]",  # A Latin x would turn a line of numbers and Arabic words from left to right.
    "stop": "[.!]",
    "notice": r"<Term>( <term>){1,4}<stop>?|\*{1,3} <Term> <term> \*{1,3}",
    "contact": "<phone>",
    "form": "<signed>|<signed>|<signed>|<signed>|<signed>|<small>|<small>|<code>|<code>|<date>( <time>)?"
    "|(<time>|<percent>|<quantity>|<abbreviation>)|<field>|<field>|<field>|<item>|<item>|<item>|<item>"
    r"|<sum_label>( ?:)?|<sum_label>( ?:| \(<percent>\))?|<key>( ?:)?|<address>|<address>|<company>|<notice>|<notice>"
    "|(<contact>|<person>)",
}

LATIN_SCRIPT: Definitions = {
    "capital": "[A-HJ-NP-Z]",  # Among digits, I and O could not be told from 1 and 0.
    "times": "[xX@*]",
    "roman": "X{0,2}(I{1,3}|IV|VI{0,3}|IX|X)",
    "contact": r"<phone>|<phone>|<web>|<coined>@<coined>\.(com|org|net)",
}

ENGLISH: Definitions = {
    "name": "<coinage>|<coinage>|<known_name>|<known_name>|<known_name>",
    "owned": "<known_name>['’]s",
    "ordinal": "[2-9]?(1st|2nd|3rd|[4-9]th)|<10-20>th",
    "elided": listed(
        "it's don't I'm can't that's didn't you're we'll isn't I've he’s won’t there’s doesn’t they’d o’clock"
    ),
    "abbreviation": r"[A-Z]{2,4}|[A-Z]{2,4}|[A-Z]{3}|([A-Z]\.){2,3}|<clipped>\.|<usual_abbreviation>",
    "usual_abbreviation": listed(
        "Mr. Mrs. Ms. Dr. Prof. St. No. Fig. Vol. pp. etc. e.g. i.e. cf. vs. approx. Jr. c/o N/A"
    ),
    "trade": listed(
        "Academy Agency Antiques Arcade Auto Bakery Bank Bar Barber Bazaar Beauty Bistro Books Boutique Brewery "
        "Builders Burgers Butcher Cafe Catering Cellar Centre Chemist Cinema Cleaners Clinic Club Coffee Cycles Dairy "
        "Deli Dental Design Diner Electric Estates Express Fabrics Fashion Fitness Flowers Foods Furniture Gallery "
        "Garage Gifts Grill Grocery Gym Hair Hardware Hostel Hotel Inn Insurance Jewelry Juice Kebab Kiosk Kitchen "
        "Laundry Library Liquor Lodge Lounge Market Mart Medical Mobile Motel Motors Museum Music Nails Noodles "
        "Office Optics Outlet Parking Pets Pharmacy Photo Pizza Plaza Plumbing Print Pub Realty Rentals Repairs "
        "Restaurant Salon School Seafood Service Shoes Shop Spa Sports Square Station Store Studio Supply Sushi "
        "Tailor Tavern Taxi Tea Theatre Toys Travel Tyres Video Wines Works Yoga"
    ),
    "company": "(<name>|<name> <name>|<name> & <name>|<abbreviation>|<owned>) <trade>( <legal_form>)?",
    "legal_form": listed("Ltd Ltd. Inc. LLC Co. Corp. PLC Group &_Co. &_Sons Bros."),
    "street": listed("Street St St. Road Rd Avenue Ave Lane Drive Way Blvd Square Place Court Park Hill Highway Quay"),
    "postcode": r"\d{5}|\d{5}|\d{4,6}|<capital>{1,2}<1-20> \d<capital>{2}",
    "address": r"<small>[A-D]?,? <name> <street>,?|<1-9999> <name> <street>, <name>|<name>,( [A-Z]{2})? <postcode>"
    r"|<postcode> <name>, <name>\.?"
    r"|(Unit|Suite|Flat|Floor|Block|No\.|P\.O\. Box) <small>([-/]<small>)?, <name>( <street>)?",
    "sum_label": listed(
        "Total Total Subtotal Grand_Total Amount Amount_Due Balance Balance_Due Price Unit_Price Net Gross Tax VAT "
        "Sales_Tax Discount Savings Cash Card Credit Debit Change Paid Payment Deposit Refund Fee Tip Shipping Postage "
        "Service_Charge Interest Rate Cost Value Fare Duty"
    ),
    "key": listed(
        "Name Surname Address City Country Zip Date Time Due_Date Date_of_Birth Phone Tel Fax Mobile Email Invoice "
        "Invoice_No. Receipt Order Order_# Ref Reference Account Acct_No. Customer Member Cashier Clerk Server Table "
        "Terminal Branch Item Qty Quantity Description Code Serial_No. Batch ID Page Signature Subject From To Weight "
        "Size Type Status Expiry Valid_Until Issued_By Remarks"
    ),
}

_ELIDED = {
    "fr": "[lld]['’]<vowel_first>|[lld]['’]<vowel_first>"
    "|(qu['’](il|elle|on|un)|[cns]['’](est|était)|j['’]ai|jusqu['’]à)",
    "it": "(l|l|d|un|dell|all|nell)['’]<vowel_first>",
    "ca": "[lld]['’]<vowel_first>",
}
_ORDINALS = {"fr": "1er|<2-20>e|<roman>e", "es": r"<1-20>\.[ºª]", "pt": "<1-20>[ºª]", "it": "<1-20>°", "nl": "<1-20>e"}
# The marks that open and close a quotation, by language or script, where they are not the English ones.
_QUOTES = {
    ("«", "»"): "am ar be ca el es fa hy it kk ky nb nn no ru sq uk",
    ("« ", " »"): "fr",
    ("„", "“"): "bg cs de et is ka lt mk sk sl",
    ("„", "”"): "bs hr hu pl ro sr",
    ("”", "”"): "fi sv",
    ("「", "」"): "ja Hant",
    ('"', '"'): "he",
}


def habits(code: str, script: str) -> Definitions:
    """What CLDR does not say of a language, or Babel does not hold."""
    has_han = script in ("Hans", "Hant", "Jpan")
    found: Definitions = {"stop": signs_of(code, "Hani" if has_han else script)[1].strip()}
    for (opening, closing), languages in _QUOTES.items():
        if code in languages.split() or script in languages.split():
            found["quoted"] = f'{opening}<term>{closing}|{opening}<name>{closing}|"<term>"'
    if code in _ELIDED:
        found["elided"] = _ELIDED[code]
    if code in _ORDINALS:
        found["ordinal"] = _ORDINALS[code]
    if code == "es":
        found["loose_sign"] = r"¿<term>\?|¡<term>!|<term> [-–]"
    if script == "Arab":  # Many books set a space before a sign.
        found["loose_sign"] = found["elided"] = "<term> ([،،،،:؛-]|<stop>)"
        found["ordinal"] = "<small>-"  # A full stop would be the zero of Arabic digits.
    if has_han:
        found |= {
            "colon": "：|：|: ",
            "bracketed": "（(<term>|<name>|<year>|<small>)）|【<term>】",
            "loose_sign": "<term>…",
        }
    return found
