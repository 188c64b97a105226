"""Tables with titles, as spreadsheets and programs save them."""

import csv
import random
import re

import pytest

from glyphmill import GlyphmillError, GlyphmillWarning
from glyphmill.text.titled_tables import as_truth, read_table, table_of, write_table

KNOWN = ["text", "rotation", "shear_x"]
CLEAN = {"text": ["007", "NA"], "shear_x": ["1", ""], "My note": ["a", "b"]}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "rows.csv").write_bytes(content.encode())
        return read_table(tmp_path / "rows.csv", KNOWN)

    return read


@pytest.mark.parametrize(
    ("content", "numbers"),
    [
        ("text,shear_x,My note\n007,1,a\nNA,,b", [2, 3]),
        ("\ufefftext;shear_x;My note\r\n007;1;a\r\n\r\nNA;;b\r\n;;\r\n", [2, 4]),
        ("Text \tShear X\tMy note\t\t\n007\t1\ta\t\t\nNA\t\tb\n", [2, 3]),
        ("sep=;\ntext;shear-x;My note\n007;1;a\nNA;;b\n", [2, 3]),
        ("My rows, second try;;\n;;\ntext;shear_x;My note\n007;1;a\nNA;;b\n", [4, 5]),
        ('"My rows,\nsecond try",,\ntext,shear_x,My note\n007,1,a\nNA,,b\n', [3, 4]),
        ("Rotation,,\n,,\ntext,shear_x,My note\n007,1,a\nNA,,b\n", [4, 5]),
        (",Unnamed: 0,text,shear_x,My note\n0,5,007,1,a\n1,6,NA,,b\n", [2, 3]),
        ('"","text","shear_x","My note"\n"1","007",1,"a"\n"2","NA",,"b"\n', [2, 3]),
        ("text, shear_x, My note\n007, 1, a\nNA, , b\n", [2, 3]),
        ("text,shear_x,My note\n007,1,a\n\ufefftext,shear_x,My note\nNA,,b\n", [2, 4]),
    ],
)
def test_each_way_of_saving_gives_the_same_cells(read, content, numbers):
    table = read(content)
    assert (table.columns, table.numbers) == (CLEAN, numbers)


def test_a_title_may_have_two_lines(read):
    assert read('"My\nnote",text\nx,a\ny,b\n').columns == {"My\nnote": ["x", "y"], "text": ["a", "b"]}


def test_one_column_keeps_its_commas(read):
    assert read('text\na,b\n"c, d"\n"e"\ntext\n1;5').columns == {"text": ["a,b", "c, d", "e", "text", "1;5"]}


def test_a_row_of_totals_is_left_out_aloud(read):
    with pytest.warns(GlyphmillWarning, match="row 4, holds totals"):
        assert read("text,rotation\na,-1.5\nb,4\nTotal,2.5\n").columns["text"] == ["a", "b"]
    assert read("text,rotation\na,-1.5\nb,4\nTotal,3\n").columns["text"] == ["a", "b", "Total"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("a\nb\n", "no row of titles"),
        ("rotaton,note\n1,2\n", "Did you mean rotation"),
        ("text,rotation\na,1,5\n", "row 2, has more cells"),
        ("text,rotation,\na,1,5\n", "row 2: '5' is in column 3, which has no title"),
        ("text,Text\na,b\n", "two columns called text"),
        ('text,rotation\n"a\nb,1\n', "row 2, has a quoted cell that does not end"),
        ("text" + ",a" * 1000, "the limit is 1,000"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(GlyphmillError, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("content", "numbers"),
    [
        ("rotation;text\n12,5;a\n\u22121,250;b", ["12.5", "-1.250"]),
        ("rotation;text\n1,250;a", ["1.250"]),
        ("rotation\n1.250\n2", ["1.250", "2"]),
        ("rotation\n0,5\n1,250", ["0.5", "1.250"]),
        ('rotation,text\n"1,250",a', None),
        ("rotation;text\n12,5;a\n1.250;b", None),
    ],
)
def test_decimal_commas(read, content, numbers):
    table = read(content)
    if numbers:
        assert list(map(table.as_number, table.columns["rotation"])) == numbers
    else:
        with pytest.raises(ValueError, match="decimals or thousands"):
            list(map(table.as_number, table.columns["rotation"]))


def test_truth_values():
    assert list(map(as_truth, ["TRUE", "FALSCH", " 1", "maybe"])) == ["true", "false", "true", "maybe"]


def test_rows_from_python():
    table = table_of([{"Text": "a"}, {"Text": "b", "note": 1}], KNOWN)
    assert table.columns == {"text": ["a", "b"], "note": [None, 1]}
    assert table.where(1, "note") == "The table, row 1, column note"
    with pytest.raises(GlyphmillError, match="row 1: a row is a dict"):
        table_of([{}, "b"], KNOWN)


@pytest.mark.parametrize("separator", ",\t")
def test_a_written_table_holds_no_formula_and_comes_back(tmp_path, separator):
    spoiled = ["=1+1", "+a", "-a", "@a", "007", "1.50", "1/2", "1e5", "TRUE", "Mar 3", "'a", "12:30", " =1", 2**47]
    kept = ["7", "-7", "a", "a=b", 'say "hi"', '"', "a\nb", "a,b", "NA", 5, -0.5]
    cells = random.Random(0).sample(spoiled + kept, len(spoiled + kept))
    with open(tmp_path / "rows.csv", "w", newline="", encoding="utf-8") as file:
        write_table(file, ["text", "=my note"], [{"text": cell, "=my note": "'b"} for cell in cells], separator)
    with open(tmp_path / "rows.csv", newline="", encoding="utf-8-sig") as file:
        written = [row[0] for row in csv.reader(file, delimiter=separator)]
    assert written[1:] == ["\\'a" if cell == "'a" else f"'{cell}" if cell in spoiled else str(cell) for cell in cells]
    wanted = {"text": list(map(str, cells)), "=my note": ["'b"] * len(cells)}
    assert read_table(tmp_path / "rows.csv", KNOWN).columns == wanted
    # Gnumeric takes a first apostrophe for its own mark, and saves the cell without it.
    (tmp_path / "rows.csv").write_text(re.sub("(?m)^'", "", (tmp_path / "rows.csv").read_text("utf-8")), "utf-8")
    assert read_table(tmp_path / "rows.csv", KNOWN).columns == wanted
