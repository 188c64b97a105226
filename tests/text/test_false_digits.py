"""No sign or letter that glyphmill puts beside a number reads as one of its digits."""

import re

import pytest

from tests.text.sources.test_sources import texts

pytestmark = pytest.mark.filterwarnings("ignore::glyphmill.GlyphmillWarning")


@pytest.mark.parametrize(
    ("word", "number", "language", "stop"),
    [
        ("कमल", "12", "hi", "।"),
        ("কলম", "১২", "bn", "।"),
        ("ကလေး", "12", "my", "။"),
        ("ཀ", "༡༢", "bo", "།"),
        ("ការ", "១២", "km", "។"),
        ("قلم", "١٢", "ar", "."),
        ("قلم", "۱۲", "ur", "۔"),
    ],
)
def test_a_stop_that_looks_like_a_digit_follows_words_only(tmp_path, word, number, language, stop):
    (words := tmp_path / "words.txt").write_text(f"{word}\n{number}\n", "utf-8")
    drawn = "\n".join(texts(dict=str(words), language=language, words_per_line=3, punctuation=1))
    assert word + stop in drawn and number + stop not in drawn and stop + number not in drawn


def test_a_full_stop_follows_digits_whose_zero_is_no_dot():
    assert "12." in texts(text=["قلم", "12"], language="ar", punctuation=1)


def test_the_users_own_danda_stays():
    assert all(text.startswith("१२।") for text in texts(text="१२।", punctuation=0.5))


@pytest.mark.parametrize(
    ("language", "pattern", "false_digit"),
    [("my", "date", r"\d[၊။]"), ("ar", "prose", r"[٠-٩]\."), ("ar", "shop", r"[اه]\d"), ("en", "shop", r"[IOilo]\d")],
)
def test_named_patterns_put_nothing_like_a_digit_beside_a_number(language, pattern, false_digit):
    drawn = "\n".join(texts(pattern=pattern, language=language, native_digits=float(language != "en")))
    assert re.search(r"\d", drawn) and not re.search(false_digit, drawn)
