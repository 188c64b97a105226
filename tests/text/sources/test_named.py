"""The named patterns that follow the language, native digits, and signs that few fonts have."""

import datetime
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from decimal import Decimal
from string import ascii_lowercase

import numpy as np
import pytest
from babel import Locale, numbers
from fontTools.ttLib import TTFont
from fontTools.unicodedata import script_extension

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.randomness import Draws
from glyphmill.text.sources.named.catalogue import COMPOSED
from glyphmill.text.sources.words.lists import english_words, load_words
from glyphmill.text.sources.words.offensive import OFFENSIVE, is_offensive
from glyphmill.text.syllables import flaw
from tests.support import FONTS
from tests.text.sources.test_sources import near, source, texts


@pytest.mark.parametrize("language", ["de", "fr", "hi", "en-IN", "pt-BR", "ru"])
def test_amounts_are_written_as_babel_writes_them(language):
    locale = Locale.parse(language, sep="-")
    group = numbers.get_group_symbol(locale)
    long = [text for text in texts(300, pattern="amount", language=language, native_digits=0) if len(text) > 6]
    assert max(map(len, long)) > 10
    for text in long:
        value = Decimal(re.sub(r"\D", "", text)) / 100
        expected = numbers.format_decimal(value + Decimal("0.001"), locale=locale)[:-1]
        assert text.replace(" ", group) == expected


@pytest.mark.parametrize(
    ("language", "name", "expression"),
    [
        ("de", "price", r"[\d.]+,\d\d (€|EUR)"),
        ("de-CH", "amount", r"\d{1,3}(['’]\d{3})*\.\d\d"),
        ("en-GB", "price", r"£[\d,]+\.\d\d|[\d,.]+ GBP"),
        ("ja", "price", r"￥[\d,]+|[\d,]+ JPY"),
        ("fr", "percent", r"\d+(,\d+)? %"),
        ("tr", "percent", r"%\d+(,\d+)?"),
        ("de", "time", r"[012]\d(:[0-5]\d){1,2}"),
        ("de", "date", r"\d\d\.\d\d\.\d+|(\w+, )?\d+\. [A-Z]\w+ \d{4}"),
        ("ja", "date", r"\d{4}(/\d\d/\d\d|年\d+月\d+日(.曜日)?)"),
        ("ru", "quantity", r"[\d,]+ ([а-я.]+|°C)"),
    ],
)
def test_formats_follow_the_language(language, name, expression):
    drawn = texts(200, pattern=name, language=language)
    assert [text for text in drawn if not re.fullmatch(expression, text)] == [] and len(set(drawn)) > 80


def test_french_dates_are_real_days_with_their_own_weekday():

    months = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
    days = "lundi mardi mercredi jeudi vendredi samedi dimanche"
    full = [own for text in texts(300, pattern="date", language="fr") if len(own := text.split()) == 4]
    assert len(full) > 20
    for weekday, day, month, year in full:
        assert days.split()[datetime.date(int(year), months.split().index(month) + 1, int(day)).weekday()] == weekday


def test_plain_english_keeps_the_texts_of_stored_recipes():
    given = {"pattern": ["number", "price", "time", "date", "phone", "plate", "word", "web"]}
    assert source(**given).sha256 == source(**given, language="en").sha256
    assert source(**given).sha256.startswith("bc8047a1376a")
    assert texts(6, **given) == ["824,781", "£247.99", "stater", "440,898", "2009-04-21", "www.biography.com"]


@pytest.mark.parametrize("language", [None, "ar", "fr", "he", "hi", "ja", "ml", "th", "tr"])
def test_every_text_is_a_clean_label_of_known_characters(language):
    pytest.importorskip("wordfreq")
    made = source(pattern=["form", "prose", "shop", "marked"], language=language, case=["keep", "upper"])
    drawn = made.choose_columns(Draws("key", np.arange(600)))["text"]
    used = set("".join(drawn))
    assert used <= made.characters and len(set(drawn)) > 500
    assert not [c for c in used if unicodedata.category(c) in ("Cf", "Zs") and c not in " \u200c\u200d"]
    assert all(text == text.strip() and "  " not in text and not flaw(text) for text in drawn)
    assert made.choose_columns(Draws("key", np.array([599, 3])))["text"] == [drawn[599], drawn[3]]


def test_each_is_drawn_with_the_bundled_fonts(run):
    dataset = run(f"--pattern {' '.join(COMPOSED)} --count 150 -rsd 0")
    assert set(dataset.column("text_set")) == set(COMPOSED) and "warn" not in run.err


def test_english_ones_load_no_slow_library():
    code = (
        "import sys; from glyphmill.text.sources.patterns import Pattern\n"
        "[Pattern(name, None) for name in ('shop', 'form', 'prose')]\n"
        "print({'babel', 'wordfreq'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


# Names


def test_coinages_are_new_short_pronounceable_and_spread_over_the_alphabet():
    drawn = [text.lower() for text in texts(4000, pattern="coinage")]
    real = {word.lower() for word in english_words()}
    triples = {word[at : at + 3] for word in real for at in range(len(word))}
    assert all(word[at : at + 3] in triples for word in drawn for at in range(len(word) - 2))
    assert np.mean([word in real for word in drawn]) < 0.2 and 4 < np.mean(list(map(len, drawn))) < 7.5
    ours, prose = Counter("".join(drawn)), Counter("".join(texts(4000, words="common")))
    assert ours.keys() == set(ascii_lowercase)
    assert all(ours[c] / ours.total() > 1.5 * prose[c] / prose.total() for c in "jqxz")


def test_made_up_texts_are_decent():
    drawn = texts(30_000, pattern=["coinage", "abbreviation"])
    assert not {text.lower() for text in drawn} & set(OFFENSIVE.split())
    assert not [text for text in drawn if re.search("fuck|shit|cunt|nigg|fagg|whore", text.lower())]
    assert is_offensive("Big TITS Ltd") and not is_offensive("Assess the title")


@pytest.mark.parametrize(("language", "script"), [("ru", "Cyrl"), ("ar", "Arab"), ("th", "Thai"), ("am", "Ethi")])
def test_names_are_in_the_script_of_the_language(language, script):
    pytest.importorskip("wordfreq")
    drawn = texts(500, pattern="name", language=language)
    assert len(set(drawn)) > 350 and all(script in script_extension(c) for c in "".join(drawn) if c.isalpha())


def test_a_language_without_names_is_refused():
    with pytest.raises(GlyphmillError, match="No names are known in grc"):
        source(pattern="name", language="grc")


def test_only_names_own_things():
    owners = re.findall(r"(\w+)['’]s\b", " ".join(texts(pattern=["shop", "marked", "prose", "form"])))
    assert len(owners) > 50 and {own for own in owners if own.islower()} <= {"it", "that", "he", "there"}


def test_headwords_lack_rare_inflections():
    words = set(load_words("headwords", None).texts)
    assert {"was", "things", "business", "giraffe", "Toronto"} <= words and len(words) > 40_000
    assert not {"lowness", "giraffes", "outbidding", "murkiest"} & words


def test_forms_and_prose_bring_digits_and_capitals():
    for name, digits in (("form", 0.25), ("prose", 0.12)):
        held = "".join(texts(pattern=name))
        assert sum(map(str.isdigit, held)) > digits * len(held) and set(ascii_lowercase.upper()) <= set(held)


# Digits


@pytest.mark.parametrize(
    ("language", "text", "label"),
    [
        ("ar", "1,250.75 45% 1.5.2020 A4 12:30.", "١٬٢٥٠٫٧٥ ٤٥٪ ١.٥.٢٠٢٠ A4 ١٢:٣٠."),
        ("fa", "456", "۴۵۶"),
        ("hi", "3.5%", "३.५%"),
        ("th", "(20)", "(๒๐)"),
        *[(language, "20", "20") for language in ("zh", "de", "he", "grc", None)],
    ],
)
def test_native_digits(language, text, label):
    assert texts(1, text=text, language=language, native_digits=1) == [label]


@pytest.mark.parametrize(
    ("language", "given", "share"),
    [("ar", None, 0.5), ("ar-EG", None, 1), ("ar-MA", None, 0), ("bn", None, 1), ("hi", None, 0.2), ("bn", 0.3, 0.3)],
)
def test_a_line_has_one_kind_of_digits(language, given, share):
    lines = texts(pattern="year", language=language, words_per_line=3, native_digits=given)
    kinds = [{digit.isascii() for digit in line.replace(" ", "")} for line in lines]
    assert all(len(own) == 1 for own in kinds)
    assert np.mean([own == {False} for own in kinds]) == pytest.approx(share, abs=0.03)


def test_unasked_only_named_patterns_get_native_digits():
    drawn = texts(pattern=["year", r"\d", "plate"], language="fa")
    assert near([text.isascii() for text in drawn], {True: 2 / 3, False: 1 / 3})
    assert len({source(pattern="year", language="fa", native_digits=own).sha256 for own in (None, 0, 0.5)}) == 3


# Scarce signs


@pytest.mark.parametrize(("fonts_with_it", "kept"), [(0, 0), (0.2, 0.4), (0.5, 1)])
def test_a_sign_is_rarer_where_few_fonts_have_it(fonts_with_it, kept):
    made = source(pattern=["price", "€7"], language="de")
    made.heed_fonts(lambda _, sign: fonts_with_it if sign == "€" else 1)
    drawn = made.choose_columns(Draws("key", np.arange(3000)))["text"]
    prices = [text for text in drawn if text != "€7"]
    assert all(re.fullmatch(r"[\d.]+,\d\d( €| EUR)?", text) for text in prices)
    assert np.mean(["€" in text for text in prices]) == pytest.approx(0.75 * kept, abs=0.04)


def test_a_sign_that_the_user_spells_stays():
    made = source(pattern="<amount> ₹")
    made.heed_fonts(lambda _, sign: 0.01)
    assert all(text.endswith(" ₹") for text in made.choose_columns(Draws("key", np.arange(50)))["text"])


def test_a_sign_that_the_font_lacks_is_left_out_without_a_warning(run):
    assert ord("₪") not in TTFont(FONTS / "crimsontext-italic.ttf").getBestCmap()
    drawn = run("--pattern price --language he --font crimsontext-italic.ttf --count 20 -rsd 0").column("text")
    assert all(re.fullmatch(r"[\d,.]+( ILS)?", text) for text in drawn) and "warn" not in run.err


@pytest.mark.parametrize(("language", "like_digits"), [("ar", "اه"), ("ru", "ОЗ"), ("el", "ΟΙ")])
def test_a_code_holds_no_letter_that_passes_for_a_digit(language, like_digits):
    letters = set(filter(str.isalpha, "".join(texts(600, pattern="code", language=language))))
    assert len(letters) > 15 and letters.isdisjoint(like_digits)


def test_two_numbers_stay_apart_in_a_script_without_spaces():
    assert set(texts(20, pattern="12日本34", words_per_line=2)) == {"12日本34 12日本34"}
    assert set(texts(20, pattern="12日本", words_per_line=2)) == {"12日本12日本"}


def test_a_guess_at_the_name_of_a_pattern_is_not_drawn_in_silence(run):
    assert "Did you mean passport_names" in run.refused("--pattern passport_name")
    run("--pattern mrz -c 1")
    assert "no pattern mrz" in run.err and "passport_numbers" in run.err


def test_native_digits_need_a_language(run):
    run("--text 12 --native_digits 1 -c 1")
    assert "--native_digits does nothing without --language" in run.err


@pytest.mark.parametrize("language", ["ar", "he"])
def test_no_latin_letter_turns_the_line_of_a_receipt_from_left_to_right(language):
    rows = Synthesizer(pattern="item", language=language, size=48, random_seed=0).source.sampler.rows(range(300))
    texts = [row["text"] for row in rows]
    assert any("@" in text for text in texts) and not [text for text in texts if re.match(r"[\d ]*[A-Za-z]", text)]
