"""Tables given where a list is expected."""

import csv
import io
import random
import re
from pathlib import Path

import pytest

from glyphmill import GlyphmillError, GlyphmillWarning
from glyphmill.recipes.recipe import build_recipe
from glyphmill.text.sources.recipe_texts import TextSource
from glyphmill.text.sources.words.lists import load_words

pytestmark = pytest.mark.filterwarnings("ignore::glyphmill.GlyphmillWarning")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(content, name="table.txt"):
    Path(name).write_bytes(content.encode())
    return name


def entries(**options):
    return [text for own in TextSource(build_recipe(options).values).sets().values() for text in own]


@pytest.mark.parametrize(
    "content",
    [
        "word,rank\nthe,1\nof,2\ngnu,9000\n",
        "Rank;Word\r\n1;the\r\n2;of\r\n9000;gnu\r\n",
        "word rank\nthe 1\nof 2\ngnu 9000\n",
        "Top words\n\nWort\tRang\tJahr\nthe\t1\t1990\nof\t2\t1991\ngnu\t3\t1980\n",
        "word,rank,part\nthe,1,det\nof,2,prep\ngnu,40,noun\nTotal,43\n",
        "the,1\nof,2\ngnu,3\n",
        "the 0\nof 1\ngnu 2\n",
    ],
)
def test_a_column_that_is_no_count_does_not_weigh(content):
    with pytest.warns(GlyphmillWarning, match="not taken for a count"):
        words = load_words(write(content), None)
    assert words.texts == ["the", "of", "gnu"] and words.weights is None


@pytest.mark.parametrize("column", [None, "word", "2"])
def test_the_count_weighs_beside_a_rank(column):
    words = load_words(write("rank,word,count\n1,the,50\n2,of,20\n"), None, column=column)
    assert dict(zip(words.texts, words.weights, strict=True)) == {"the": 50, "of": 20}


@pytest.mark.parametrize(
    ("flag", "content", "name"),
    [
        ("--words", "first,last\nAnna,Smith\nBo,Li\n", "names.txt"),
        ("--words", "first,last\nAnna,Smith\n", "names.csv"),
        ("--words", "first,last,age\nAnna,Smith,31\nBo,Li,4\n", "names.txt"),
        ("--words", "first\tlast\nAnna\tSmith\n", "names.txt"),
        ("--dict", 'Staff\r\n\r\n"first";"last"\r\n"Anna";"Smith"\r\n', "names.csv"),
        ("--dict", "first, last\nAnna, Smith\n", "names.csv"),
        ("--textfile", "first\tlast\nAnna\tSmith\n", "names.txt"),
    ],
)
def test_a_table_is_refused_with_its_columns_and_a_way_to_choose(run, flag, content, name):
    message = run.refused(f"{flag} {write(content, name)}")
    assert "1 'first', 2 'last'" in message and "--text_column TITLE" in message
    drawn = set(run(f"{flag} {name} --text_column Last --count 6 --size 16").column("text"))
    assert drawn <= {"Smith", "Li"}
    assert "1 'first', 2 'last'" in run.refused(f"{flag} {name} --text_column surname")


def test_dict_takes_a_column_by_title_or_number_or_whole_lines(run):
    table = write("word,count\napple,1200\npear,3\n")
    assert "1 'word', 2 'count'" in run.refused(f"--dict {table}")
    assert entries(dict=table, text_column="word") == entries(dict=table, text_column=1) == ["apple", "pear"]
    assert "no column 3" in run.refused(f"--dict {table} --text_column 3")
    assert "1 'word', 2 'count'" in run.refused(f"--dict {write('word count' + chr(10) + 'apple 1200', 'spaced.txt')}")
    assert entries(dict="spaced.txt", text_column=1) == entries(dict="spaced.txt", text_column="word") == ["apple"]
    pairs = write("Anna,Smith\nBo,Li\n")
    assert entries(dict=pairs, text_column=2) == entries(words=pairs, text_column=2) == ["Smith", "Li"]
    assert entries(dict=pairs, text_column=0) == entries(words=pairs, text_column=0) == ["Anna,Smith", "Bo,Li"]
    assert entries(dict=[table, "ascii_digits"], text_column=1)[-10:] == list("0123456789")


@pytest.mark.parametrize("content", ["Route 66\nApollo 13\n", "12,50\n3,99\n", "12 cats\n7 dogs\n"])
def test_the_advice_for_an_ambiguous_list_works(run, content):
    advice = re.search(r"add (--text_column 0)\.", run.refused(f"--words {write(content)}"))[1]
    assert set(run(f"--words table.txt {advice} --count 30 --size 16").column("text")) == set(content.splitlines())


@pytest.mark.parametrize("flag", ["dict", "textfile"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Smith, John", "Doe, Jane"],
        ["1,000", "2,500"],
        [",", ";", '"', "a", "word"],
        ["cat", "dog", "gnu", "a,b", "c,d"],
        ["Well, yes.", "name, as in a list", "No", "So be it", "Hello, world, again"],
    ],
)
def test_a_list_with_commas_is_no_table(flag, lines):
    assert entries(**{flag: write("\n".join(lines))}) == lines


def test_one_column_from_a_spreadsheet():
    assert entries(dict=write('Word,,\r\ncat,,\r\n"yes, no",,\r\n,,\r\n', "one.csv")) == ["cat", "yes, no"]
    assert entries(dict=write("city\nOslo\nRome\n", "one.csv"), text_column="city") == ["Oslo", "Rome"]


@pytest.mark.parametrize("row", ['"two\nlines",b', "Smith, John,b"])
def test_a_row_that_would_shift_the_column_is_refused(row):
    with pytest.raises(GlyphmillError, match="line 3"):
        entries(dict=write(f"one,two\na,b\n{row}\nc,d\n", "t.csv"), text_column="two")


def test_any_column_that_the_csv_module_writes_is_read_back():
    rng = random.Random(0)
    for _ in range(150):
        rows = [["a" + "".join(rng.choices("bé ,;\"'7", k=rng.randrange(4))) + "z" for _ in "xyz"] for _ in range(5)]
        writer = csv.writer(file := io.StringIO(), delimiter=rng.choice("\t,;"), quoting=rng.choice([0, 1]))
        writer.writerows([list("xyz"), *rows])
        at = rng.randrange(3)
        assert entries(dict=write(file.getvalue()), text_column="xyz"[at]) == [row[at] for row in rows]


def test_upright_bars_part_a_table_but_not_a_line_that_ends_in_one():
    table = write("word|count\napple|1200\npear|3\n")
    assert entries(dict=table, text_column="word") == ["apple", "pear"]
    with pytest.raises(GlyphmillError, match="1 'word', 2 'count'"):
        entries(dict=table)
    lines = ["यह घर है|", "वह गया | मैं आया|", "Home | About"]
    assert entries(dict=write("\n".join(lines))) == lines


def test_a_column_of_thousands_of_digits_is_refused():
    with pytest.raises(GlyphmillError, match="has no column 999"):
        entries(dict=write("one,two\na,b\nc,d\n", "t.csv"), text_column="9" * 5000)


def test_a_list_may_name_its_separator_as_a_table_may():
    assert entries(dict=write("sep=;\none;two\na;b\nc;d\n", "t.csv"), text_column="2") == ["two", "b", "d"]
