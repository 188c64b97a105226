import unicodedata

import pytest

from glyphmill.text import case_rules
from tests.text.recorded import BY_ICU


def cased(text, case, language):
    return unicodedata.normalize("NFC", getattr(case_rules, case)(text, language))


def test_cases_are_those_of_icu():
    for text, case, language, expected in BY_ICU["case"]:
        assert cased(text, case, language) == expected, (text, case, language)


@pytest.mark.parametrize(
    ("text", "case", "language", "expected"),
    [
        ("Μάιος ή άυλος", "upper", "el", "ΜΑΪΟΣ Ή ΑΫΛΟΣ"),
        ("Μάιος", "upper", "", "ΜΆΙΟΣ"),
        ("ΟΔΟΣ ΩΣ", "title", "el", "Οδος Ως"),
        ("DİYARBAKIR", "lower", "tr", "diyarbakır"),
        ("ijsselmeer", "title", "nl", "IJsselmeer"),
        ("Ì", "lower", "lt", "i\u0307\u0300"),
        ("Երևան", "upper", "hy", "ԵՐԵՎԱՆ"),
        ("l'été 1st ʻokina", "title", "", "L'été 1st ʻOkina"),
        ("\ua7cb", "lower", "", "ɤ"),
    ],
)
def test_rules_of_languages(text, case, language, expected):
    assert cased(text, case, language) == expected
