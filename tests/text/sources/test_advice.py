"""Ordinary recipes are read as they were meant, and the advice in a refusal works when it is followed."""

import os
import re
import sys
import threading
import warnings
from pathlib import Path

import numpy as np
import pytest

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.randomness import Draws
from glyphmill.recipes.core_options import PRESET_NAMES
from glyphmill.recipes.recipe import build_recipe
from glyphmill.system.text_files import read_text
from glyphmill.text.languages import language_tag
from glyphmill.text.sources.recipe_texts import TextSource
from glyphmill.text.sources.words.other_languages import LISTS, why_no_words

needs_pipes = pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(content, name="words.txt"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(content, "utf-8")
    return name


def columns(n=600, **options):
    return TextSource(build_recipe(options).values).choose_columns(Draws("key", np.arange(n)))


def texts(n=600, **options):
    return columns(n, **options)["text"]


def pipe(name, pieces):
    """Returns a list to which the size of each piece is added once it has been taken."""
    os.mkfifo(name)
    taken = []

    def feed():
        try:
            with open(name, "wb", buffering=0) as file:
                taken.extend(map(file.write, pieces))
        except BrokenPipeError:
            pass

    threading.Thread(target=feed, daemon=True).start()
    return taken


def test_a_presets_names_mean_the_bundled_lists():
    recipes = [{"preset": "scene"}, {"preset": "digits"}, {"language": "en"}, {}]
    recipes += [{"config": write('words = "common"\nrandom_strings = "letters"', "recipes/mine.toml")}]
    before = [texts(**recipe) for recipe in recipes]
    for name in ("common", "everyday.txt", "ascii_digits.txt", "letters", "basic_latin_lowercase"):
        write("zzz", name)
    assert [texts(**recipe) for recipe in recipes] == before
    assert set(texts(preset="scene", words="common", case="keep", punctuation=0)) == {"zzz"}
    assert set(texts(config=write('words = "common"', "beside.toml"))) == {"zzz"}


def test_the_users_own_pattern_is_drawn_as_written():
    assert all(re.fullmatch("P<UTO[A-Z]{6}", text) for text in texts(preset="document", pattern=r"P\<UTO[A-Z]{6}"))
    assert texts(preset="scene", pattern="plate") == texts(pattern="plate")
    assert set(texts(preset="scene", pattern="Ab-a-long-pattern", case="upper")) == {"AB-A-LONG-PATTERN"}
    assert any(text.endswith(".COM") for text in texts(3000, preset="scene"))


def test_a_mix_that_names_a_source_keeps_it():
    recipe = write('preset = "document"\npattern = "Id-x[0-9]"\nmix = { words = 75, pattern = 25 }', "mixed.toml")
    lines = texts(config=recipe)
    words = " ".join(lines).split()
    own = [word for word in words if "id-x" in word.lower()]
    assert len(own) / len(words) == pytest.approx(0.25, abs=0.03)
    # The preset's case and punctuation are for its words alone.
    assert all(re.fullmatch(r"Id-x\d", word) for word in own)
    assert "THE" in words and "the" in words and any(word.endswith(",") for word in words)
    assert set(texts(preset="digits", text="x", mix={"dict": 1})) == set("x0123456789")


def test_a_source_that_is_ignored_gets_a_warning(run):
    run(f"--dict greek --textfile {write('one line')}")
    assert "--textfile is ignored" in run.err
    mix = re.search(r"add (--mix .*)\.", run.err)[1]
    assert set(run(f"--dict greek --textfile words.txt {mix} --count 40").column("text_set")) == {"greek", "words"}
    assert not run.err
    run("--pattern date --mix words=3")
    assert "no --words" in run.err
    with warnings.catch_warnings(action="error"):
        assert all(build_recipe({"preset": name}).values for name in PRESET_NAMES)


def test_a_range_in_the_digits_of_any_script():
    persian = str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")
    assert set(texts(pattern="<۱-۳۱>")) == {str(day).translate(persian) for day in range(1, 32)}
    assert set(texts(pattern="<०८-१०>")) == {"०८", "०९", "१०"}
    assert set(texts(pattern=r"P<<A\<1–3>")) == {"P<<A<1–3>"}


@pytest.mark.parametrize("pattern", ["<1-۳۱>", "<1–31>", "<1..31>", "<1 - 31>", "<-5-5>", "<a-z>"])
def test_what_only_looks_like_a_range_is_refused(pattern):
    with pytest.raises(GlyphmillError, match=re.escape(pattern)):
        texts(pattern=pattern)


@pytest.mark.parametrize("text", [object(), ["a", None], [["a", "b"]], [b"x"]])
def test_an_object_is_not_drawn_as_its_description(text):
    with pytest.raises(GlyphmillError, match="--text: it takes a value"):
        Synthesizer(text=text)


@needs_pipes
def test_a_read_from_a_pipe_stops_at_the_limit(run):
    taken = pipe("endless", [b"#" * 2**16] * 2**10)
    assert "limit of 1 MB" in run.refused("--config endless") and sum(taken) < 3 * 2**20
    with pytest.raises(GlyphmillError, match="limit of 2 MB"):
        read_text(Path("/dev/zero"), 2 * 2**20)


@needs_pipes
def test_a_recipe_and_a_list_can_come_from_pipes(run):
    pipe("recipe", [b"count = 3\n"])
    pipe("list", [b"\xef\xbb\xbfcat\r\n"])
    assert run("--config recipe --words list").column("text") == ["cat"] * 3


def test_a_language_without_words_is_not_sent_to_wordfreq(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "wordfreq", None)
    for recipe in ("--language am", "--language am --preset scene"):
        message = run.refused(recipe)
        assert "pip install" not in message and "--words FILE" in message and "--random_strings letters" in message
        for advice in (f"--words {write('ሰላም')}", "--random_strings letters"):
            assert all(re.match("[ሀ-፼]", text) for text in run(f"{recipe} {advice} --count 3").column("text"))
    assert "--words" not in run.refused("--language am --words words.txt --pattern word")


def test_the_languages_that_are_offered_are_those_of_wordfreq():
    assert sorted(pytest.importorskip("wordfreq").available_languages("small")) == list(LISTS)
    offered = re.search(r"it has (.*)\.", why_no_words("am"))[1].split(", ")
    assert len(offered) > 40 and not any(why_no_words(language_tag(tag)) for tag in offered)


def test_no_font_is_advised_for_a_tab(run):
    message = run.refused("--text 'a\tb'")
    assert "U+0009" in message and "put a space" in message and "--font" not in message
    assert run("--text 'a b' --count 1").column("text") == ["a b"]


@pytest.mark.parametrize("flags", ["--count 40", "--equal_char --count 1"])
def test_one_undrawable_entry_comes_with_the_way_on(run, flags):
    line = f"--dict {write(chr(10).join('ab,;中'))} greek --font notosans --size 8 {flags}"
    advice = re.search(r"the other 53 of 54, add (--\w+)\.", run.refused(line))[1]
    drawn = run(f"{line} {advice}").column("text")
    assert len(drawn) in (40, 53) and "中" not in drawn and "Skipped 1 of 54" in run.err


def test_an_alphabet_on_one_line_needs_no_warning():
    han = "".join(map(chr, range(0x4E00, 0x4E00 + 3000)))
    with warnings.catch_warnings(action="error"):
        for line in ("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", han):
            assert TextSource(build_recipe({"random_strings": write(line)}).values).characters == set(line)
