"""Word lists, languages, random strings, patterns, and what shapes them into labels."""

import csv
import datetime
import hashlib
import io
import json
import pickle
import random
import re
import subprocess
import sys
import unicodedata
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import regex
from fontTools.unicodedata import script_extension

from glyphmill import GlyphmillError, GlyphmillWarning, Synthesizer
from glyphmill.randomness import Draws
from glyphmill.recipes.recipe import build_recipe
from glyphmill.text.sources.named.catalogue import INTERNATIONAL
from glyphmill.text.sources.recipe_texts import TextSource
from glyphmill.text.sources.words.lists import ENGLISH, english_words, load_words
from tests.text.recorded import BY_ICU

pytestmark = pytest.mark.filterwarnings("ignore::glyphmill.GlyphmillWarning")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(content, name="words.txt"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def source(**options):
    return TextSource(build_recipe(options).values)


def columns(n=2000, **options):
    return source(**options).choose_columns(Draws("key", np.arange(n)))


def texts(n=2000, **options):
    return columns(n, **options)["text"]


def counts(name):
    words = load_words(name, None)
    return dict(zip(words.texts, [1] * len(words.texts) if words.weights is None else words.weights, strict=True))


def graphemes(text):
    return len(regex.findall(r"\X", text))


def near(drawn, shares, within=0.03):
    seen = Counter(drawn)
    return seen.keys() == shares.keys() and all(abs(seen[k] / len(drawn) - shares[k]) < within for k in shares)


# Word lists


@pytest.mark.parametrize(
    "content",
    [
        "the\t1200\nNew York\t30\ncafé\t1\n",
        "the 1200\nNew York  30\ncafé 1",
        "the,1200\nNew York, 30\ncafé,1\n",
        "\ufeffthe;1200\r\n\r\nNew York;30\r\n;\r\ncafe\u0301;1\r\n",
        "word count\nthe 1200\nNew York 30\ncafé 1\n",
        'Corpus report\n\n"Rank","Frequency","Word"\n1,1200,"the"\n2,30,"New York"\n3,1,"café"\n',
        "Wort;Anzahl\nthe;1.200,0\nNew York;30,0\ncafé;1\n",
        "the\t1 200\t\nNew York\t3e1\t\ncafé\t1.0\t\nnever\t0\n",
        "word,count\nthe,1000\nNew York,30\nword,count\ncafé,1\nthe,200\nTotal,1231\n",
    ],
)
def test_counts_as_people_save_them(content):
    assert counts(write(content)) == {"the": 1200, "New York": 30, "café": 1}


@pytest.mark.parametrize(
    "words",
    [
        ["New York", "Route 66"],
        ["cat", "Route 66", "Apollo 13", "Area 51"],
        ["#tag", "NA", "null", "007", "1e3", "=1+1", "a,b", '"q"', "it's", "a\\b", "1,000", "word count"],
        ["Hello, world", "yes; no"],
        ["1,000", "2,500", "7"],
    ],
)
def test_a_plain_list_stays_whole(words):
    assert list(counts(write("\r\n".join(words)))) == words


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("the 5\nof 4\n\ncat\ndog 2\n", 4),
        ("Route 66\nApollo 13\n", 1),
        ("12,50\n3,99\n", 1),
        ("  12 cat\n   7 dog\n", 1),
        ("the\t12\nof\t1,234\n", 2),
        ("the,12\nof,-3\n", 2),
        ("the,12\nof,1e999\n", 2),
        ("the\t12\nof\tnan\n", 2),
        ("word,count,weight\nthe,1,2\n", 1),
    ],
)
def test_an_ambiguous_list_is_refused_with_its_line(content, line):
    with pytest.raises(GlyphmillError, match=rf"words\.txt, line {line}:"):
        counts(write(content))


def test_any_table_that_the_csv_module_writes_is_read_back():
    rng = random.Random(0)
    for _ in range(200):
        words = ["a" + "".join(rng.choices("bé ,;\"'7\t", k=rng.randrange(4))) + "z" for _ in range(6)]
        table = {word: rng.randrange(1, 10**6) for word in words} | {"last": 0.5}
        writer = csv.writer(file := io.StringIO(), delimiter=rng.choice("\t,;"), quoting=rng.choice([0, 1, 2]))
        writer.writerows([("word", "count"), *table.items()])
        assert counts(write(file.getvalue())) == table


def test_no_list_causes_a_traceback():
    rng, read = random.Random(0), 0
    for _ in range(1500):
        content = "".join(rng.choices(["a", "word", "count", "1", "²", "%", *'\n\n\t,; ".-/e'], k=rng.randrange(12)))
        try:
            words = counts(write(content, rng.choice(["a.txt", "a.txt", "a.dic"])))
        except GlyphmillError:
            continue
        read += 1
        assert all(word and word == word.strip() and count > 0 for word, count in words.items()), content
    assert read > 500


@pytest.mark.parametrize("content", ["café".encode("latin-1"), "cat".encode("utf-16"), b"", b" \n\xe2\x80\x8b\n"])
@pytest.mark.parametrize("flag", ["--words", "--random_strings"])
def test_a_file_that_cannot_be_read_is_named(run, flag, content):
    assert "words.txt" in run.refused(f"{flag} {write(content)}")


def test_words_are_drawn_by_their_counts_and_lists_equally():
    assert near(texts(words=write("a 3\nb 1\n")), {"a": 0.75, "b": 0.25})
    assert near(texts(words=write("a\nb\na\n")), {"a": 2 / 3, "b": 1 / 3})
    assert near(texts(words=[write("a 300\nb 100\n"), write("c", "other.txt")]), {"a": 0.375, "b": 0.125, "c": 0.5})


def test_hunspell_stems():
    write("6\n\tA comment\ncat/SM\ncat/X\nand\\/or\nNew York/M po:noun\ndog\tst:dog\nwork st:work\n", "en.dic")
    assert counts("en.dic") == dict.fromkeys(["cat", "and/or", "New York", "dog", "work"], 1)
    write("2\nмир/A\nёж\n".encode("koi8-r"), "ru.dic")
    with pytest.raises(GlyphmillError, match="not UTF-8"):
        counts("ru.dic")
    write("# Словарь\r\nSET KOI8-R\r\n".encode("koi8-r"), "ru.aff")
    assert list(counts("ru.dic")) == ["мир", "ёж"]
    write("SET rot13\n", "ru.aff")
    with pytest.raises(GlyphmillError, match="unknown encoding"):
        counts("ru.dic")


def test_hunspell_stems_that_are_no_words_are_left_out():
    write("FLAG long\nNEEDAFFIX ()\nNOSUGGEST !!\nAF 2\nAF S.()\nAF T.()\nSFX S. 0 0 .\nSFX T. 0 s .\n", "fr.aff")
    assert list(counts(write("4\nchat/1\nciseau/2\nzut/!!\neau/X(\n", "fr.dic"))) == ["chat", "eau"]


def test_the_english_list():
    words = english_words()
    assert len({word.lower() for word in words}) == len(words) == 90_000 and ENGLISH.stat().st_size < 300_000
    assert all(word.isascii() and word.isalpha() for word in words)
    assert {"the", "I", "London", "spices", "homes", "assess", "Yiddish"} <= set(words)
    assert not [w for w in words if re.fullmatch("nigg(er|a)s?|faggots?|kikes?|chinks?|retard(s|ed)?|.*fuck.*", w)]
    assert "Kevin Atkinson" in ENGLISH.with_name("LICENSE-SCOWL.txt").read_text("utf-8")


def test_common_english_is_close_to_running_text():
    real, ours = pytest.importorskip("wordfreq").get_frequency_dict("en", "small"), counts("english-common")
    shares = np.array([(weight, real.get(word.lower(), 0)) for word, weight in ours.items()])
    assert (shares / shares.sum(axis=0)).min(axis=1).sum() > 0.7
    assert (
        np.mean(list(map(len, texts(words="english-common")))) < 5 < 8 < np.mean(list(map(len, texts(words="english"))))
    )


@pytest.mark.parametrize("language", [None, "de"])
def test_everyday_words_come_by_the_square_root_of_their_frequency(language):
    pytest.importorskip("wordfreq")
    common = load_words("common", language)
    roots = dict(zip(common.texts, common.weights**0.5, strict=True))
    first = set(common.texts[:300])
    expected = sum(roots[word] for word in first) / sum(roots.values())
    for given in ({"words": "everyday"}, {"pattern": "word"}):
        drawn = texts(8000, language=language, **given)
        assert set(drawn) <= roots.keys()
        assert np.mean([word in first for word in drawn]) == pytest.approx(expected, abs=0.012)


def test_equal_char_takes_each_word_in_order():
    both = [write("b 9\na 1\nb 2\n"), write("a\nc\n", "more.txt")]
    assert [s.row["text"] for s in Synthesizer(words=both, equal_char=True, count=2)] == list("bbaacc")
    english = source(words="english", equal_char=True, count=100)
    assert english.count == 9_000_000
    assert english.choose_columns(Draws("", np.array([99, 100, 8_999_999])))["text"] == [
        "the",
        "of",
        english_words()[-1],
    ]
    with pytest.raises(GlyphmillError, match="--no_equal_char"):
        source(words="english", pattern="date", equal_char=True)


# Languages


@pytest.mark.parametrize(
    ("language", "scripts"),
    [("ar", {"Arab"}), ("el", {"Grek"}), ("hi", {"Deva"}), ("ja", {"Hani", "Hira", "Kana"}), ("sr_latn", {"Latn"})],
)
def test_a_language_gives_its_own_words(language, scripts):
    pytest.importorskip("wordfreq")
    characters = source(language=language).characters - set("'’·\u200c\u200d")
    assert len(characters) > 25 and all(script_extension(c) & scripts and not c.isdigit() for c in characters)


@pytest.mark.parametrize(("language", "whole"), [("fr", "à y jusqu'à"), ("it", "e è dell'anno"), ("ca", "a i se'n")])
def test_an_elided_article_is_no_word(language, whole):
    pytest.importorskip("wordfreq")
    words = set(source(language=language).sets()[f"wordfreq-{language}"])
    assert words.isdisjoint(["l", "d"]) and words.issuperset(whole.split())


def test_wordfreq_frequencies_are_kept_and_final_sigma_is_restored():
    wordfreq = pytest.importorskip("wordfreq")
    drawn = texts(20_000, language="el")
    assert drawn.count("και") / len(drawn) == pytest.approx(wordfreq.word_frequency("και", "el"), rel=0.25)
    assert "της" in drawn and not [word for word in drawn if re.search(".σ$", word)]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("--language german", "Did you mean de?"),
        ("--language xx --text a", "not a language code"),
        ("--language gl", "wordfreq has no words in gl"),
        ("--language zh-TW", "zh-Hans"),
        ("--language sr", "sr-Latn"),
        ("--words wordfreq", "needs --language"),
    ],
)
def test_no_language_stands_in_for_another(run, line, said):
    pytest.importorskip("wordfreq")
    assert said in run.refused(line)


def test_english_needs_no_wordfreq(monkeypatch):
    monkeypatch.setitem(sys.modules, "wordfreq", None)
    assert texts(language="en-GB") == texts(words="english-common") == texts(words="common")
    with pytest.raises(GlyphmillError, match="pip install wordfreq"):
        source(language="de")


def test_english_lines_load_no_slow_library():
    code = (
        "import sys, numpy; from glyphmill.randomness import Draws; from glyphmill.recipes.recipe import build_recipe\n"
        "from glyphmill.text.sources.recipe_texts import TextSource\n"
        "options = dict(words='common', words_per_line=3, punctuation=0.3, case=['title', 'sentence'], length=15)\n"
        "TextSource(build_recipe(options).values).choose_columns(Draws('', numpy.arange(99)))\n"
        "print({'babel', 'bidi', 'fontTools', 'icu4py', 'regex', 'wordfreq'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


# Case and length


@pytest.mark.parametrize(
    ("text", "case", "language", "label"),
    [
        ("iı", "upper", "tr", "\u0130I"),
        ("iı", "upper", None, "II"),
        ("\u0130", "lower", "tr", "i"),
        ("straße", "upper", None, "STRASSE"),
        ("ß", "upper", None, "SS"),
        ("ΟΔΟΣ", "lower", None, "οδο\u03c2"),
        ("οδός", "upper", "el", "ΟΔΟΣ"),
        ("ijssel", "title", "nl", "IJssel"),
        ("it's a DOG", "title", None, "It's A Dog"),
        ("ǆep", "title", None, "ǅep"),
        ("so I left. and London, too", "sentence", None, "So I left. And London, too"),
        ("STOP. GO ON", "sentence", None, "Stop. Go on"),
        ("iyi.\nişte", "sentence", "tr", "İyi.\nİşte"),
    ],
)
def test_case(text, case, language, label):
    assert Synthesizer(text=text, case=case, language=language)[0].row["text"] == label


def test_a_repeated_case_weighs_more():
    assert near(texts(text="aB", case=["upper", "keep", "upper", "title"]), {"AB": 0.5, "aB": 0.25, "Ab": 0.25})


def test_length_is_checked_after_casing():
    words = write("straße\nstreet\nstreets\n")
    assert set(texts(words=words, case="upper", length=7)) == {"STRASSE", "STREETS"}
    assert set(texts(words=words, case=["upper", "keep"], length=6)) == {"straße", "street", "STREET"}
    assert source(text="straße", case="upper").characters == set("STRASSE")


def test_length_counts_graphemes_and_cuts_nothing(run):
    assert texts(1, text="स्थितियाँ", length=(1, 3)) == ["स्थितियाँ"]
    assert texts(2, text=["Vie\u0323\u0302t", "Viet!"], length=4) == ["Vi\u1ec7t"] * 2
    assert "--length 1 2" in run.refused("--text स्थितियाँ --length 1 2")
    assert set(run(f"--textfile {write('ab' + chr(10) + 'abc')} --length 2").column("text")) == {"ab"}
    assert "Skipped 1 of 2" in run.err and "'abc'" in run.err


def test_a_rare_length_is_found_and_an_impossible_one_is_refused(run):
    assert {len(text) for text in texts(words="common", length=20)} == {20}
    assert {len(text) for text in texts(300, words="common", words_per_line=(3, 9), length=30)} == {30}
    assert "--length 4 with --words_per_line 5" in run.refused("--words english --words_per_line 5 --length 4")


# Random strings and patterns


@pytest.mark.parametrize("alphabet", ["AB01", "[AB0-1]", ["AB", "01"], "words.txt", "line"])
def test_random_strings(alphabet):
    write("\ufeffA\r\nB \r\n\r\n0\r\n1")
    write("AB 01\n", "line.txt")
    drawn = texts(random_strings=alphabet, length=10)
    assert {len(text) for text in drawn} == {10} and len(set(drawn)) > 1990
    assert near("".join(drawn), dict.fromkeys("AB01", 0.25))


def test_random_strings_put_marks_on_letters():
    drawn = texts(random_strings="[क-घा-ू्]", length=5)
    assert set(map(graphemes, drawn)) == {5} and all(text[0] in "कखगघ" for text in drawn)
    assert "्" in "".join(drawn)


def test_letters_follow_the_language():
    assert source(random_strings="letters").characters == set("abcdefghijklmnopqrstuvwxyz")
    assert source(random_strings="letters", language="ru").characters == {*map(chr, range(0x430, 0x450)), "ё"}


@pytest.mark.parametrize("name", ["hiragan", "my_letters", "missing.txt", "A-Z"])
def test_a_mistyped_alphabet_is_not_taken_for_characters(run, name):
    assert f"[{name}]" in run.refused(f"--random_strings {name}")


def random_pattern(rng, depth=0):
    atoms = ["a", "é", r"\d", "[x-z0]", r"[\]\-]", r"\.", r"\(", " "]
    parts = []
    for _ in range(rng.randint(1, 3)):
        group = depth < 2 and rng.random() < 0.3
        atom = f"({random_pattern(rng, depth + 1)}|{random_pattern(rng, depth + 1)})" if group else rng.choice(atoms)
        parts.append(atom + rng.choice(["", "", "?", "{2}", "{0,2}"]))
    return "".join(parts)


def test_patterns_mean_what_regular_expressions_do():
    rng = random.Random(0)
    for pattern in [f"#{random_pattern(rng)}#" for _ in range(60)]:
        assert all(re.fullmatch(pattern, text) for text in texts(40, pattern=pattern)), pattern
    assert set(texts(pattern="(a|bc)[xy]{1,2}")) == {
        a + b for a in ("a", "bc") for b in ["x", "y", "xx", "xy", "yx", "yy"]
    }
    assert set(texts(pattern="<08-11>/<9-10>")) == {f"{a:02}/{b}" for a in range(8, 12) for b in (9, 10)}
    assert set(texts(pattern="a?")) == {"a"}


def is_a(text, forms):
    for form in forms:
        try:
            return bool(datetime.datetime.strptime(text, form))
        except ValueError:
            continue
    return False


def test_dates_and_times_are_real():
    numeric = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m/%d/%y"]
    assert all(is_a(text, [*numeric, "%d %B %Y", "%B %d, %Y", "%d %b %Y"]) for text in texts(600, pattern="date"))
    assert all(is_a(text[4:], numeric) for text in texts(200, pattern="Ab: <date>", language="grc"))
    assert all(is_a(text, ["%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M%p"]) for text in texts(300, pattern="time"))


def test_marked_words_follow_the_language_and_web_addresses_do_not():
    pytest.importorskip("wordfreq")
    english, russian = texts(pattern="marked"), texts(pattern="marked", language="ru")
    assert not any(text.isalpha() for text in english + russian)
    plain = [text for text in english if not re.search("['’]", text)]
    assert {part for text in plain for part in re.findall(r"\w+", text)} <= set(english_words())
    assert any(text.endswith("’s") for text in english) and not any(re.search("[A-Za-z]", text) for text in russian)
    assert all(re.fullmatch(r"(www\.)?[A-Za-z]+\.(com|org|net)", text) for text in texts(pattern="web", language="ru"))
    assert set("".join(russian)) <= source(pattern="marked", language="ru").characters
    assert len({source(pattern="<word>!", language=own).sha256 for own in ("en", "de", "ru")}) == 3


@pytest.mark.parametrize("name", ["date", "word", "marked", "web", *INTERNATIONAL])
def test_named_patterns_are_drawn(run, name):
    dataset = run(f"--pattern {name} --count 12 -rsd 0")
    assert set(dataset.column("text_set")) == {name} and len(set(dataset.column("text"))) > 9 and "warn" not in run.err


@pytest.mark.parametrize(
    "pattern",
    [
        *["(a", "a)", "[a", "[]", "[z-a]", "[^a]", "a*", "a+", "a{3,1}", "a{", "\\", r"\w", "<9-1>", "<dat>", "dates"],
        *["a{1001}", "((a{999}){999}){999}", "(((){999}){999}){999}", "(" * 2000, "[ -\U0010ffff]", "", " ", "\udce9"],
    ],
    ids=lambda pattern: ascii(pattern[:20]),
)
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(GlyphmillError):
        source(pattern=pattern)


# Mixtures and layers


def test_sources_are_mixed_by_weight():
    given = {"words": "english", "pattern": ["date", "time"], "random_strings": "AB"}
    shares = {"english": 0.8, "date": 0.05, "time": 0.05, "random_strings": 0.1}
    assert near(columns(**given, mix={"words": 8, "dict": 3})["text_set"], shares)
    assert near(columns(**given, mix=["words=0"])["text_set"], {"date": 0.25, "time": 0.25, "random_strings": 0.5})
    # A limit leaves the shares as they are, and drops what can never fit.
    assert near(columns(**given, length=4)["text_set"], {"english": 0.4, "time": 0.2, "random_strings": 0.4})
    drawn = columns(**given, dict="meta")
    assert {own for own, split in zip(drawn["text_set"], drawn["split"], strict=True) if not split} == set(shares)


def test_text_in_a_later_layer_replaces_the_sources():
    recipe = write(
        'words = "common"\npattern = "date"\nmix = {words = 4, pattern = 1}\n'
        'case = "upper"\nlength = [3, 40]\nwords_per_line = 2\npunctuation = 0.1\nbalance = true\n',
        "base.toml",
    )
    assert set(texts(config=recipe, text="a")) == set(texts(config=recipe, textfile=write("a"))) == {"a"}
    assert texts(config=recipe, dict="ascii_digits") == texts(dict="ascii_digits")
    assert set(texts(config=recipe, text="a", case="upper")) == {"A"}
    assert set(texts(config=recipe, words=write("cat"), punctuation="off")) == {"CAT CAT"}
    pytest.importorskip("wordfreq")
    assert set(columns(config=recipe, language="ar", pattern="off")["text_set"]) == {"wordfreq-ar"}


def test_the_hash_follows_the_content_and_what_shapes_it():
    plain = write("cat\ndog\n")
    assert source(dict=plain).sha256 == source(text=["cat", "dog"]).sha256 == hashlib.sha256(b"cat\ndog").hexdigest()
    assert source(dict=plain, language="tr", label_order="visual", case="keep").sha256 == source(dict=plain).sha256
    assert source(words=write("cat 2\ndog 1", "a.txt")).sha256 == source(words=write("cat;2\r\ndog;1", "b.csv")).sha256
    changes = [
        *[{}, {"words": "a.txt"}, {"case": "upper"}, {"case": "upper", "language": "tr"}, {"balance": True}],
        *[{"words_per_line": 2}, {"words_per_line": 2, "length": 7}, {"punctuation": 0.1}, {"pattern": "date"}],
        *[{"pattern": "date", "language": "de"}, {"pattern": "date", "mix": {"words": 2}}, {"random_strings": "AB"}],
    ]
    assert len({source(**{"words": plain} | change).sha256 for change in changes}) == len(changes)


# Lines


def test_words_of_a_line_come_from_all_sources():
    drawn = columns(words=write("cat"), pattern="number", words_per_line=(2, 4))
    assert near([len(text.split(" ")) for text in drawn["text"]], {2: 1 / 3, 3: 1 / 3, 4: 1 / 3})
    for text, text_set in zip(drawn["text"], drawn["text_set"], strict=True):
        assert text_set.split("+") == sorted({"words" if word == "cat" else "number" for word in text.split()})


def test_given_lines_are_filtered_and_never_joined():
    drawn = texts(textfile=write("a b\nc\n", "lines.txt"), words=write("cat"), words_per_line=2)
    assert set(drawn) == {"a b", "cat cat"}


@pytest.mark.parametrize(
    ("word", "language", "expression"),
    [
        ("cat", None, "cat[,.?!:;]? cat[,.?!:;]?"),
        ("باب", None, "باب[،.؟!:؛]? باب[،.؟!:؛]?"),
        ("घर", None, "घर[,।?!:;]? घर[,।?!:;]?"),
        ("水", None, "水[，。？！：；]?水[，。？！：；]?"),
        ("水", "ja", "水[、。？！：]?水[、。？！：]?"),
        ("น้ำ", None, "น้ำ ?น้ำ"),
        ("물", None, "물[,.?!:;]? 물[,.?!:;]?"),
    ],
)
def test_spaces_and_punctuation_suit_the_script(word, language, expression):
    drawn = texts(words=write(word), language=language, words_per_line=2, punctuation=0.3)
    assert all(re.fullmatch(expression, text) for text in drawn)
    assert near(
        [text[len(word) :].removeprefix(" " * (word != "น้ำ"))[0] == word[0] for text in drawn], {1: 0.7, 0: 0.3}
    )


def test_balance_shows_every_character():
    words = write("tee 1000\nten 1000\nnet 1000\nzen 1\nqi 1\n")
    rarest = [min(sum(c in text for text in texts(words=words, balance=on)) for c in "tenzqi") for on in (False, True)]
    assert rarest[0] < 5 and rarest[1] > 0.9 * 2000 / 6


# Labels


def test_visual_order_changes_the_label_and_not_the_picture(run):
    logical, visual = run("--text 'אב 12' -rsd 0"), run("--text 'אב 12' -rsd 0 --label_order visual")
    assert set(visual.column("text")) == {"12 בא"} and visual.column("logical_text") == logical.column("text")
    assert visual.image_bytes() == logical.image_bytes() == run("render out/set2").image_bytes()
    assert json.loads((visual.folder / "manifest.json").read_text("utf-8"))["recipe"]["label_order"] == "visual"
    assert "--wrap" in run.refused("--text ab --label_order visual --wrap 5")


@pytest.mark.parametrize("direction", ["auto", "ltr", "rtl"])
def test_visual_order_is_that_of_icu(direction):
    given, expected = zip(*((text, shown) for text, own, shown in BY_ICU["visual"] if own == direction), strict=True)
    assert texts(len(given), text=list(given), label_order="visual", direction=direction) == list(expected)


def test_lone_marks_get_one_warning():
    with pytest.warns(GlyphmillWarning, match=r"U\+093F") as caught:
        source(dict=write("\u093f\nक\n\u0940\n"), words="words.txt")
    assert len(caught) == 1
    with warnings.catch_warnings(action="error"):
        assert len(source(dict="meta").characters) > 1000


def test_labels_of_any_recipe_keep_their_promises():
    rng = random.Random(0)
    alphabet = [*"aeiIjJßŉǆİıÍΣσάιΐևﬁक़ि가水", "\u0301", "\u0323", "\u0307", "\u1100", "\u1161", "\u11a8", "\u0f43"]
    checked = 0
    for _ in range(150):
        own = ["a", *rng.sample(alphabet, 5)]
        write("\n".join("".join(rng.choices(own, k=rng.randint(1, 4))) for _ in range(20)))
        sources = {"words": "words.txt", "dict": "words.txt", "random_strings": f"[{''.join(own)}]"}
        sources["pattern"] = f"[{''.join(own)}]{{1,3}}"
        shaping = {
            "case": rng.sample(["keep", "lower", "upper", "title", "sentence"], rng.randint(1, 2)),
            "language": rng.choice(["tr", "el", "lt", "nl", "hy", "fr"]),
            "length": (rng.randint(1, 3), rng.randint(3, 9)),
            "words_per_line": (1, 3),
            "punctuation": 0.4,
        }
        options = dict(rng.sample(list(sources.items()), rng.randint(1, 2)) + rng.sample(list(shaping.items()), 3))
        made = source(**options)
        drawn = made.choose_columns(Draws("key", np.arange(200)))
        low, high = options.get("length", (1, 1000))
        for text in drawn["text"] + made.longest_columns()["text"]:
            assert set(text) <= made.characters and low <= graphemes(text) <= high, options
            assert made.has_single_characters if len(text) == 1 else made.has_words
            assert len(text) == 1 or unicodedata.is_normalized("NFC", text)
            checked += 1
        few = pickle.loads(pickle.dumps(made)).choose_columns(Draws("key", np.array([150, 7])))
        assert few == {name: [cells[150], cells[7]] for name, cells in drawn.items()}
    assert checked == 150 * 201


# Fonts


def test_undrawable_words_are_skipped_and_the_count_is_kept(run):
    dataset = run(f"--words {write('cat 1' + chr(10) + '中文 900')} --font notosans.ttf --count 100")
    assert dataset.column("text") == ["cat"] * 100 and "Skipped 1 of 2" in run.err and "U+4E2D" in run.err
    for line in (f"--words {write('中文')}", "--random_strings 中文", "--pattern '中[0-9]'"):
        assert "U+4E2D" in run.refused(f"{line} --font notosans.ttf")


def test_undrawable_characters_are_left_out_of_random_strings(run):
    assert set(run("--random_strings A中 --length 9 --font notosans.ttf").column("text")) == {"A" * 9}
    assert "U+4E2D" in run.err


def test_a_long_list_is_not_checked_word_by_word():
    asked = []
    words = source(words=write("\n".join([*english_words()[:2000], "\u0301", "辻\U000e0100"])))
    words.keep_drawable(lambda text, shaped: asked.append(text) or "a mark", True)
    assert asked == ["\u0301", "辻\U000e0100"]


def test_a_file_in_order_offers_another_line_when_asked_again():
    lines, draw = source(textfile=write("\n".join(english_words()[200:300]))), Draws("key+", np.arange(50))
    assert (
        lines.choose_columns(draw)["text"] == english_words()[200:250] != lines.choose_columns(draw, again=True)["text"]
    )


def test_lists_as_people_paste_and_save_them():
    write("\u200fكتاب\u200e \r\n\u202bشارع\u202c\r\nمی\u200cروم\r\n")
    assert list(load_words("words.txt", None).texts) == ["كتاب", "شارع", "می\u200cروم"]
    write('Word\r\ncat\r\n"yes, no"\r\n', "one.csv")
    assert list(load_words("one.csv", None).texts) == ["cat", "yes, no"]
    write("a b c d e f g\n")
    for source in ("words", "dict"):
        with pytest.warns(GlyphmillWarning, match="on a line of its own"):
            TextSource(build_recipe({source: "words.txt"}).values)
    with pytest.raises(GlyphmillError, match="not commas: greek hebrew"):
        Synthesizer(dict="greek,hebrew")
