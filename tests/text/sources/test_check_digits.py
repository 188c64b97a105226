import datetime
import re

import numpy as np
import pytest
from stdnum import ean, iban, isbn, luhn

from glyphmill.randomness import Draws
from glyphmill.text.sources.patterns import Pattern


def texts(pattern, count=300):
    source = Pattern(pattern, None)
    made = source.choose(Draws("test", np.arange(count)))["text"]
    assert set("".join(made)) <= source.characters
    assert max(map(len, made)) <= source.code_points[1]
    return made


@pytest.mark.parametrize(
    ("pattern", "is_valid"),
    [
        ("card", lambda text: len(text) == 19 and luhn.is_valid(text.replace(" ", ""))),
        (r"<luhn:\d{1,20}>", luhn.is_valid),
        (r"<luhn:[٠-٩]{9}>", lambda text: luhn.is_valid(text, "٠١٢٣٤٥٦٧٨٩")),
        (r"<ean:\d{7}|\d{11,13}>", ean.is_valid),
        ("isbn", isbn.is_valid),
        ("iban", iban.is_valid),
        (r"<iban:FR[0-9A-Z]{23}>", lambda text: text[2:4] == iban.calc_check_digits(text)),
    ],
)
def test_stdnum_accepts_the_numbers(pattern, is_valid):
    made = texts(pattern)
    assert len(set(made)) > 250
    assert all(map(is_valid, made))


@pytest.mark.parametrize(
    ("pattern", "specimen"),
    [
        (
            "<mrz:<mrz:L898902C3><unchecked:UTO><mrz:740812><unchecked:F><mrz:120415><mrz:<field14:ZE184226B>>>",
            "L898902C36UTO7408122F1204159ZE184226B<<<<<10",
        ),
        (
            "I<UTO<mrz:<mrz:D23145890><{15}<unchecked:\n><mrz:740812><unchecked:F><mrz:120415><unchecked:UTO><{11}>",
            "I<UTOD231458907<<<<<<<<<<<<<<<\n7408122F1204159UTO<<<<<<<<<<<6",
        ),
        ("P<UTO<field39:Eriksson  Anna-María>", "P<UTOERIKSSON<<ANNA<MARIA<<<<<<<<<<<<<<<<<<<"),
    ],
)
def test_the_specimens_of_icao_9303(pattern, specimen):
    assert texts(pattern, 1) == [specimen]


def test_a_passport_has_its_five_check_digits():
    def digit(field):
        return str(sum(int(own.replace("<", "0"), 36) * (7, 3, 1)[at % 3] for at, own in enumerate(field)) % 10)

    for line in texts("passport_numbers"):
        assert re.fullmatch(r"[A-Z0-9<]{9}\d[A-Z]{3}\d{7}[MF<]\d{7}[A-Z0-9<]{14}\d\d", line)
        fields = line[:9], line[13:19], line[21:27], line[28:42], line[:10] + line[13:20] + line[21:43]
        assert [line[at] for at in (9, 19, 27, 42, 43)] == list(map(digit, fields))
        assert all(datetime.datetime.strptime(day, "%y%m%d") for day in fields[1:3])
    for line in texts("passport_names"):
        assert re.fullmatch(r"(?=.{44}$)P<[A-Z]{3}[A-Z]+<<[A-Z]+(<[A-Z]+)?<*", line)


def test_signs_outside_a_check_stay_themselves():
    assert texts("<luhn:7992739871> > <Tel:[7]>", 1) == ["79927398713 > <Tel:7>"]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        (r"<luhn:\d{4}", "never closed"),
        (r"<luhn:A\d>", "takes digits"),
        (r"<mrz:[a-z]{4}>", "A to Z"),
        (r"<iban:\d{12}>", "country code"),
        (r"<lunh:\d{4}>", "Did you mean luhn"),
        (r"<unchecked:A>", "inside a check"),
        (r"<luhn:(\d{999})\d>", "1,000 characters"),
        ("<luhn:" * 12 + "1" + ">" * 12, "10 deep"),
    ],
)
def test_a_mistake_is_named(run, pattern, cause):
    assert cause in run.refused(f"--pattern '{pattern}'")
